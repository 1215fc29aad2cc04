/* SPDX-License-Identifier: BSD-3-Clause */
/* The deprecated layer on a recorder. */
#define RTSS_NO_DEPRECATION_WARNINGS
#include <rtsstats/gcstats.h>
#include <rtsstats/record.h>

#include "check.h"

#define MIB (UINT64_C(1) << 20)

static rtss_recorder *recorder_with_one_gc(uint32_t flags, uint64_t live_bytes)
{
    rtss_recorder *recorder;
    rtss_recorder_options options = {.size = sizeof options, .flags = flags};
    CHECK(rtss_recorder_create("old", &options, &recorder, NULL) == RTSS_OK);
    rtss_gc_details gc = {0};
    RTSS_GC_SET(&gc, major, 1);
    RTSS_GC_SET(&gc, live_bytes, live_bytes);
    RTSS_GC_SET(&gc, mem_in_use_bytes, 4 * MIB - 1);
    RTSS_GC_SET(&gc, cpu_ns, 1500000000);
    CHECK(rtss_record_gc(recorder, &gc) == RTSS_OK);
    return recorder;
}

static void units_are_converted_and_absence_is_reported(void)
{
    rtss_recorder *recorder = recorder_with_one_gc(RTSS_RECORDER_TIMING, 800);
    rtss_source *source;
    rtss_stats stats = RTSS_STATS_INIT;
    rtss_gcstats old;
    CHECK(rtss_open_self(NULL, &source, NULL) == RTSS_OK &&
          rtss_read(source, &stats, NULL) == RTSS_OK);
    CHECK(rtss_gcstats_derive(&stats, &old) == RTSS_OK);
    CHECK(old.peak_megabytes_allocated == 3 && old.mblocks_allocated == 3);
    CHECK(old.gc_cpu_seconds == 1.5 && RTSS_GCSTATS_HAS(&old, gc_cpu_seconds));
    CHECK(old.bytes_copied == 0 && !RTSS_GCSTATS_HAS(&old, bytes_copied));

    stats.size = offsetof(rtss_stats, major_gcs);
    CHECK(rtss_gcstats_derive(&stats, &old) == RTSS_OK);
    CHECK(old.present == UINT64_C(1) << offsetof(rtss_gcstats, num_gcs) / 8);
    CHECK(rtss_gcstats_derive(NULL, &old) == RTSS_ERR_INVALID);
    rtss_close(source);
    rtss_recorder_destroy(recorder);
}

static void the_old_calls_follow_the_runtime_that_is_there(void)
{
    GCStats old;
    memset(&old, 0xAA, sizeof old);
    getGCStats(&old);
    CHECK(!getGCStatsEnabled() && old.num_gcs == 0 && old.wall_seconds == 0);

    rtss_recorder *recorder = recorder_with_one_gc(0, 800);
    getGCStats(&old);
    CHECK(!getGCStatsEnabled() && old.current_bytes_used == 800 && old.gc_cpu_seconds == 0);
    rtss_recorder_destroy(recorder);

    recorder = recorder_with_one_gc(RTSS_RECORDER_TIMING, 1600);
    getGCStats(&old);
    CHECK(getGCStatsEnabled() && old.max_bytes_used == 1600 && old.gc_cpu_seconds == 1.5);
    CHECK(sizeof(GCStats) == 144 && sizeof(ParGCStats) == 16);
    rtss_recorder_destroy(recorder);
}

int main(int argc, char **argv)
{
    static const test_case cases[] = {
        TEST_CASE(units_are_converted_and_absence_is_reported),
        TEST_CASE(the_old_calls_follow_the_runtime_that_is_there),
    };
    return run_case(cases, sizeof cases, argc, argv);
}
