/* SPDX-License-Identifier: BSD-3-Clause */
/* Writing and reading a recorder, beside the least that each could cost. */
#include <stdatomic.h>
#include <unistd.h>

#include <rtsstats/record.h>

#include "../c_programs/check.h"
#include "timing.h"

static rtss_recorder *timed, *untimed;
static rtss_source *own, *exported;
static rtss_gc_details details;

static void read_from(rtss_source *source, int calls)
{
    rtss_stats stats = RTSS_STATS_INIT;
    while (calls-- > 0)
        CHECK(rtss_read(source, &stats, NULL) == RTSS_OK);
}

static void read_own(int calls)
{
    read_from(own, calls);
}

static void read_exported(int calls)
{
    read_from(exported, calls);
}

static void copy_and_clock(int calls)
{
    static rtss_stats from, to;
    struct timespec now;
    while (calls-- > 0) {
        to = from;
        __asm__ volatile("" : : "r"(&from), "r"(&to) : "memory");
        clock_gettime(CLOCK_MONOTONIC, &now);
    }
}

static void record_timed(int calls)
{
    while (calls-- > 0) {
        rtss_record_gc_start(timed);
        CHECK(rtss_record_gc_end(timed, &details) == RTSS_OK);
    }
}

static void clocks(int calls)
{
    struct timespec now;
    for (calls *= 2; calls > 0; calls--) {
        clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
        clock_gettime(CLOCK_MONOTONIC, &now);
    }
}

static void record_untimed(int calls)
{
    while (calls-- > 0)
        CHECK(rtss_record_gc(untimed, &details) == RTSS_OK);
}

static void counter(int calls)
{
    while (calls-- > 0)
        rtss_record_add(timed, RTSS_USER_COUNTER(0), 1);
}

static void atomic_add(int calls)
{
    static _Atomic uint64_t word;
    while (calls-- > 0)
        atomic_fetch_add_explicit(&word, 1, memory_order_relaxed);
}

int main(void)
{
    rtss_recorder_options options = {.size = sizeof options, .flags = RTSS_RECORDER_TIMING};
    CHECK(rtss_recorder_create("timed", &options, &timed, NULL) == RTSS_OK);
    CHECK(rtss_recorder_create("untimed", NULL, &untimed, NULL) == RTSS_OK);
    CHECK(rtss_recorder_export(timed, NULL) == RTSS_OK);
    CHECK(rtss_open_self(NULL, &own, NULL) == RTSS_OK);
    CHECK(rtss_open_pid(getpid(), NULL, &exported, NULL) == RTSS_OK);
    RTSS_GC_SET(&details, major, 1);
    RTSS_GC_SET(&details, gen, 1);
    RTSS_GC_SET(&details, threads, 1);
    RTSS_GC_SET(&details, allocated_bytes, 4096);
    RTSS_GC_SET(&details, copied_bytes, 512);
    RTSS_GC_SET(&details, live_bytes, 1024);
    RTSS_GC_SET(&details, mem_in_use_bytes, 8192);
    record_timed(1);

    const subject subjects[] = {
        {"read_own", read_own},
        {"read_exported", read_exported},
        {"copy_and_clock", copy_and_clock},
        {"record_timed", record_timed},
        {"clocks", clocks},
        {"record_untimed", record_untimed},
        {"counter", counter},
        {"atomic_add", atomic_add},
    };
    compare(subjects, sizeof subjects, 10000);
    return 0;
}
