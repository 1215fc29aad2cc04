/* SPDX-License-Identifier: BSD-3-Clause */
/* rtss_observe() and the table of pauses, on recorders of this process. */
#include <rtsstats/record.h>
#include <rtsstats/table.h>

#include "check.h"

#define MS INT64_C(1000000)

static rtss_source *open_recorder(const char *name, uint32_t flags, rtss_recorder **recorder)
{
    rtss_recorder_options recorder_options = RTSS_RECORDER_OPTIONS_INIT;
    recorder_options.flags = flags;
    CHECK(rtss_recorder_create(name, &recorder_options, recorder, NULL) == RTSS_OK);
    rtss_options options = RTSS_OPTIONS_INIT;
    options.recorder = name;
    rtss_source *source;
    CHECK(rtss_open_self(&options, &source, NULL) == RTSS_OK);
    return source;
}

static void record_pause(rtss_recorder *recorder, int64_t ns)
{
    rtss_gc_details gc = {.elapsed_ns = ns};
    gc.present = UINT64_C(1) << offsetof(rtss_gc_details, elapsed_ns) / 8;
    CHECK(rtss_record_gc(recorder, &gc) == RTSS_OK);
}

int main(void)
{
    rtss_recorder *timed;
    rtss_recorder *untimed;
    rtss_source *sources[] = {open_recorder("timed", RTSS_RECORDER_TIMING, &timed),
                              open_recorder("untimed", 0, &untimed), NULL};
    CHECK(rtss_observe(sources, 3, 0, 100, NULL) == RTSS_ERR_INVALID);
    CHECK(rtss_observe(sources, 2, -1, 100, NULL) == RTSS_ERR_INVALID);
    CHECK(rtss_observe(sources, 2, 0, 10001, NULL) == RTSS_ERR_INVALID);
    CHECK(rtss_observe(NULL, 0, MS, 100, NULL) == RTSS_OK);

    rtss_stats stats = RTSS_STATS_INIT;
    CHECK(rtss_observe(sources, 2, MS, 0, NULL) == RTSS_OK);
    CHECK(rtss_read(sources[0], &stats, NULL) == RTSS_OK && !RTSS_HAS(&stats, observed_ns));

    record_pause(timed, 90 * MS); /* It is before the first look, so it does not count. */
    CHECK(rtss_observe(sources, 2, 0, 100, NULL) == RTSS_OK);
    CHECK(rtss_observe(sources, 2, 20 * MS, 1000, NULL) == RTSS_OK);
    record_pause(timed, 7 * MS);
    record_pause(timed, 2 * MS);
    CHECK(rtss_observe(sources, 2, 0, 100, NULL) == RTSS_OK);
    CHECK(rtss_read(sources[0], &stats, NULL) == RTSS_OK && stats.observed_ns >= 20 * MS);
    CHECK(stats.observed_gc_ns == 9 * MS && stats.observed_max_pause_ns == 7 * MS);

    CHECK(rtss_read(sources[1], &stats, NULL) == RTSS_OK && !RTSS_HAS(&stats, observed_ns));
    rtss_table *table;
    CHECK(rtss_read_table(sources[1], "pauses", NULL, &table, NULL) == RTSS_ERR_NO_STATS);

    rtss_close(sources[0]);
    rtss_close(sources[1]);
    rtss_recorder_destroy(timed);
    rtss_recorder_destroy(untimed);
    return 0;
}
