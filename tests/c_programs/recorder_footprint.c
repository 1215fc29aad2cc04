/* SPDX-License-Identifier: BSD-3-Clause */
/* What a recorder costs in memory. This replaces malloc, so it cannot run under a sanitizer. */
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "recording.h"

static size_t allocated;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);

void *malloc(size_t size)
{
    allocated += size;
    return __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    allocated += count * size;
    return __libc_calloc(count, size);
}

void *realloc(void *old, size_t size)
{
    allocated += size;
    return __libc_realloc(old, size);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static long mapped_bytes(void)
{
    char text[128] = "";
    int file = open("/proc/self/statm", O_RDONLY);
    CHECK(read(file, text, sizeof text - 1) > 0 && close(file) == 0);
    return strtol(text, NULL, 10) * sysconf(_SC_PAGESIZE);
}

static long page_faults(void)
{
    struct rusage usage;
    CHECK(getrusage(RUSAGE_SELF, &usage) == 0);
    return usage.ru_minflt;
}

static void an_exported_recorder_takes_under_512_kib(void)
{
    void *volatile heap = malloc(1); /* The heap's first growth is not the recorder's. */
    free(heap);
    long before = mapped_bytes();
    allocated = 0;
    record_series(create_exported("test"), 1, 3000);
    long growth = mapped_bytes() - before;
    CHECK(growth > 0 && growth + (long)allocated < 512L * 1024);
}

static void the_segment_is_touched_before_it_is_needed(void)
{
    rtss_recorder *recorder = create_exported("test");
    record_series(recorder, 1, 1);
    long before = page_faults();
    record_series(recorder, 2, RING_SIZE);
    CHECK(page_faults() - before < 10); /* The ring has 96 pages of 4 KiB. */
}

static void nothing_is_allocated_after_start_up(void)
{
    rtss_recorder *recorder = create_exported("test");
    rtss_source *sources[] = {open_own(NULL), open_process(getpid())};
    CHECK(allocated > 0);
    allocated = 0;
    long before = mapped_bytes();
    for (uint64_t n = 1; n < 3000; n++) {
        rtss_gc_details gc = nth_gc(n);
        OK(rtss_record_gc_start(recorder));
        OK(rtss_record_gc_synced(recorder));
        OK(rtss_record_gc_end(recorder, &gc));
        OK(rtss_record_add(recorder, RTSS_USER_COUNTER(0), 1));
        OK(rtss_record_update(recorder, 0));
        CHECK(sample(sources[n % 2]).gcs == n);
        OK(rtss_read_gc(sources[n % 2], &gc, NULL, NULL));
    }
    CHECK(allocated == 0 && mapped_bytes() == before);
}

int main(int argc, char **argv)
{
    static const test_case cases[] = {
        TEST_CASE(an_exported_recorder_takes_under_512_kib),
        TEST_CASE(the_segment_is_touched_before_it_is_needed),
        TEST_CASE(nothing_is_allocated_after_start_up),
    };
    return run_case(cases, sizeof cases, argc, argv);
}
