/* SPDX-License-Identifier: BSD-3-Clause */
/* For tests of the recorder: calls that must succeed, and a series of GCs that shows any tear. */
#ifndef RECORDING_H
#define RECORDING_H

#include <rtsstats/record.h>

#include "check.h"

#define OK(call) CHECK((call) == RTSS_OK)
#define REFUSED(call) CHECK((call) == RTSS_ERR_INVALID)
#define RING_SIZE 1024

static inline rtss_recorder *create(const char *name, uint32_t flags)
{
    rtss_recorder *recorder;
    rtss_recorder_options options = RTSS_RECORDER_OPTIONS_INIT;
    options.flags = flags;
    OK(rtss_recorder_create(name, &options, &recorder, NULL));
    return recorder;
}

static inline rtss_recorder *create_exported(const char *name)
{
    rtss_recorder *recorder = create(name, RTSS_RECORDER_TIMING);
    OK(rtss_recorder_export(recorder, NULL));
    return recorder;
}

static inline rtss_source *open_own(const char *name)
{
    rtss_source *source;
    rtss_options options = RTSS_OPTIONS_INIT;
    options.recorder = name;
    OK(rtss_open_self(&options, &source, NULL));
    return source;
}

static inline rtss_source *open_process(int64_t pid)
{
    rtss_source *source;
    OK(rtss_open_pid(pid, NULL, &source, NULL));
    return source;
}

static inline rtss_stats sample(rtss_source *source)
{
    rtss_stats stats = RTSS_STATS_INIT;
    OK(rtss_read(source, &stats, NULL));
    return stats;
}

/* The nth GC of the series. Every value differs from its neighbours'. */
static inline rtss_gc_details nth_gc(uint64_t n)
{
    rtss_gc_details gc = {0};
    RTSS_GC_SET(&gc, number, n);
    RTSS_GC_SET(&gc, major, 1);
    RTSS_GC_SET(&gc, threads, 1 + n);
    RTSS_GC_SET(&gc, allocated_bytes, 2 * n);
    RTSS_GC_SET(&gc, live_bytes, 3 * n);
    RTSS_GC_SET(&gc, mem_in_use_bytes, 5 * n);
    RTSS_GC_SET(&gc, copied_bytes, 7 * n);
    RTSS_GC_SET(&gc, elapsed_ns, (int64_t)(n % 1000));
    RTSS_GC_SET(&gc, end_ns, (int64_t)(1000 * n));
    RTSS_GC_SET(&gc, nonmoving_gc_elapsed_ns, (int64_t)n);
    return gc;
}

static inline void record_series(rtss_recorder *recorder, uint64_t first, uint64_t last)
{
    for (uint64_t n = first; n <= last; n++) {
        rtss_gc_details gc = nth_gc(n);
        OK(rtss_record_gc(recorder, &gc));
    }
}

static inline void check_gc_is_whole(const rtss_gc_details *gc)
{
    rtss_gc_details expected = nth_gc(gc->number);
    CHECK(memcmp(gc, &expected, sizeof expected) == 0);
}

/* For a sample taken after the first GC. */
static inline void check_sample_is_whole(const rtss_stats *s)
{
    uint64_t n = s->gcs;
    uint64_t sum = n * (n + 1) / 2;
    CHECK(s->consistency == RTSS_CONSISTENCY_EXACT);
    CHECK(s->gc.number == n && s->major_gcs == n && s->elapsed_ns == s->gc.end_ns);
    CHECK(s->allocated_bytes == 2 * sum && s->cumulative_live_bytes == 3 * sum);
    CHECK(s->copied_bytes == 7 * sum && s->par_copied_bytes == 7 * sum);
    CHECK(s->max_live_bytes == 3 * n && s->major_live_bytes == 3 * n);
    CHECK(s->max_mem_in_use_bytes == 5 * n);
    CHECK(s->mutator_elapsed_ns + s->gc_elapsed_ns == s->elapsed_ns);
    check_gc_is_whole(&s->gc);
}

/* Take the next GC of the series, if there is one, and account for all since number `*last`. */
static inline rtss_status next_whole_gc(rtss_source *source, uint64_t *last)
{
    rtss_gc_details gc;
    uint64_t missed;
    rtss_status status = rtss_read_gc(source, &gc, &missed, NULL);
    if (status == RTSS_OK) {
        check_gc_is_whole(&gc);
        CHECK(gc.number > *last && missed == gc.number - *last - 1);
        *last = gc.number;
    }
    return status;
}

#endif
