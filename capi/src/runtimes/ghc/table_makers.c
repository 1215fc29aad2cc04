/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/table_makers.h"

#include "runtimes/ghc/heap/census.h"
#include "runtimes/ghc/heap/live.h"
#include "runtimes/ghc/heap/retainers.h"
#include "runtimes/ghc/profile/allocation.h"
#include "runtimes/ghc/profile/cpu.h"
#include "runtimes/ghc/read.h"
#include "runtimes/ghc/threads/stacks.h"
#include "runtimes/ghc/threads/threads.h"
#include "source/source.h"
#include "table/table.h"

#define GARBAGE_REMEDY "--live counts only live data, and --after-major-gc waits for the next one."

typedef rtss_status filler(rtssi_ghc_heap *heap, rtss_table *table, rtss_error *error);

static rtss_status make_with(filler *fill, rtss_source *source, const rtss_table_options *options,
                             rtss_table *table, rtss_error *error)
{
    rtssi_ghc_remote *remote = source->state;
    rtssi_ghc_heap heap;
    rtss_status status = rtssi_ghc_heap_open(&heap, &remote->program, &remote->names,
                                             &remote->series, options, error);
    if (status == RTSS_OK)
        status = fill(&heap, table, error);
    rtssi_ghc_heap_close(&heap);
    return status;
}

/* What the last major GC left, as the runtime or we have it. False if neither knows. */
static bool find_major_live(const rtss_stats *stats, uint64_t *bytes)
{
    *bytes = RTSS_HAS(stats, major_live_bytes)            ? stats->major_live_bytes
             : RTSS_HAS(stats, major_live_estimate_bytes) ? stats->major_live_estimate_bytes
                                                          : 0;
    return *bytes > 0 || stats->major_gcs == 0;
}

/* `stats` is from the same interval between major GCs as the census, or NULL. */
static void describe_garbage(const rtss_stats *stats, rtss_table *table)
{
    rtss_value total;
    uint64_t major_live;
    rtss_table_get(table, "total_bytes", 0, &total);
    if (!stats || !find_major_live(stats, &major_live)) {
        rtssi_table_note(table, "This includes what has died since the last major GC, which can be "
                                "most of it. " GARBAGE_REMEDY);
        return;
    }
    uint64_t promoted = total.integer - RTSSI_MIN(total.integer, major_live);
    rtssi_table_set(table, "promoted_bytes", promoted);
    if (stats->major_gcs == 0)
        rtssi_table_note(table, "There has been no major GC yet, so any of this may be garbage. "
                                "--live counts only live data.");
    else
        rtssi_table_note(table,
                         "This includes what has died since the last major GC. About %.0f%% of it "
                         "was promoted after that GC. " GARBAGE_REMEDY,
                         100.0 * (double)promoted / (double)RTSSI_MAX(total.integer, 1));
}

static rtss_status make_heap(rtss_source *source, const rtss_table_options *options,
                             rtss_table *table, rtss_error *error)
{
    bool is_live = options->flags & RTSS_TABLE_LIVE;
    rtss_stats before = RTSS_STATS_INIT;
    rtss_stats after = RTSS_STATS_INIT;
    rtss_status status = rtss_read(source, &before, error);
    if (status == RTSS_OK)
        status = make_with(is_live ? rtssi_ghc_count_live : rtssi_ghc_take_census, source, options,
                           table, error);
    if (status != RTSS_OK)
        return status;
    bool is_same_interval =
        rtss_read(source, &after, NULL) == RTSS_OK && after.major_gcs == before.major_gcs;
    if (is_same_interval || is_live)
        rtssi_table_set(table, "major_gcs", before.major_gcs);
    if (!is_live)
        describe_garbage(is_same_interval ? &after : NULL, table);
    return RTSS_OK;
}

static rtss_status make_threads(rtss_source *source, const rtss_table_options *options,
                                rtss_table *table, rtss_error *error)
{
    return make_with(rtssi_ghc_count_threads, source, options, table, error);
}

static rtss_status make_stacks(rtss_source *source, const rtss_table_options *options,
                               rtss_table *table, rtss_error *error)
{
    return make_with(rtssi_ghc_take_stacks, source, options, table, error);
}

static rtss_status make_retainers(rtss_source *source, const rtss_table_options *options,
                                  rtss_table *table, rtss_error *error)
{
    return make_with(rtssi_ghc_find_retainers, source, options, table, error);
}

typedef rtss_status profiler(rtssi_ghc_session *session, rtss_table *table, rtss_error *error);

static rtss_status profile_with(profiler *fill, rtss_source *source,
                                const rtss_table_options *options, rtss_table *table,
                                rtss_error *error)
{
    rtssi_ghc_remote *remote = source->state;
    rtssi_ghc_heap heap;
    rtssi_ghc_session session = {0};
    /* A profile takes samples, and a search by one of those would free the map that it uses. */
    unsigned searches_left = remote->searches_left;
    remote->searches_left = 0;
    rtss_status status = rtssi_ghc_heap_open(&heap, &remote->program, &remote->names,
                                             &remote->series, options, error);
    if (status == RTSS_OK)
        status = rtssi_ghc_session_begin(&session, source, &heap, error);
    if (status == RTSS_OK)
        status = fill(&session, table, error);
    rtssi_ghc_session_release(&session);
    remote->searches_left = searches_left;
    rtssi_ghc_heap_close(&heap);
    return status;
}

static rtss_status make_cpu_profile(rtss_source *source, const rtss_table_options *options,
                                    rtss_table *table, rtss_error *error)
{
    return profile_with(rtssi_ghc_profile_cpu, source, options, table, error);
}

static rtss_status make_allocation_profile(rtss_source *source, const rtss_table_options *options,
                                           rtss_table *table, rtss_error *error)
{
    return profile_with(rtssi_ghc_profile_allocation, source, options, table, error);
}

const rtssi_table_maker rtssi_ghc_tables[] = {
    {.name = "heap",
     .flags = RTSS_TABLE_EXACT | RTSS_TABLE_LIVE | RTSS_TABLE_AFTER_MAJOR_GC,
     .make = make_heap},
    {.name = "threads", .make = make_threads},
    {.name = "stacks",
     .flags = RTSS_TABLE_RUNNING | RTSS_TABLE_RUNTIME_FRAMES,
     .takes_thread = true,
     .make = make_stacks},
    {.name = "retainers", .flags = RTSS_TABLE_VALUES, .takes_of = true, .make = make_retainers},
    {.name = "cpu_profile", .takes_span = true, .make = make_cpu_profile},
    {.name = "allocation_profile", .takes_span = true, .make = make_allocation_profile},
    {0},
};
