/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Export every GC of a Haskell program through a recorder named "ghc". Compile this with the
 * program's own GHC, whose structs change between releases, and link with --wrap=hs_main.
 */
#include <Rts.h>
#include <ghcversion.h>

#include <stdio.h>
#include <unistd.h>

#include <rtsstats/record.h>

#define GHC_SINCE(series, patch)                                                                   \
    (__GLASGOW_HASKELL__ * 100 + __GLASGOW_HASKELL_PATCHLEVEL1__ >= (series)*100 + (patch))

/* Some releases subtract the clocks of GC threads that sat a collection out. */
#define SET_TIME(gc, field, time) ((time) >= 0 ? RTSS_GC_SET(gc, field, time) : (void)0)

static rtss_recorder *recorder;
static void (*next_hook)(const GCDetails *);
static pid_t first_pid;
static StgWord64 started_ns;
/* As of the GC before. The runtime calls the hook from one thread at a time. */
static RTSStats previous;

static void describe_heap(const RTSStats *stats, rtss_gc_details *gc)
{
    const GCDetails *from = &stats->gc;
    RTSS_GC_SET(gc, gen, from->gen);
    RTSS_GC_SET(gc, major, from->gen == RtsFlags.GcFlags.generations - 1);
    RTSS_GC_SET(gc, threads, from->threads);
    /* GHC's own figure for a forkProcess child's first GC is all that the parent ever allocated. */
    RTSS_GC_SET(gc, allocated_bytes, stats->allocated_bytes - previous.allocated_bytes);
    RTSS_GC_SET(gc, large_objects_bytes, from->large_objects_bytes);
    RTSS_GC_SET(gc, compact_bytes, from->compact_bytes);
    RTSS_GC_SET(gc, slop_bytes, from->slop_bytes);
    RTSS_GC_SET(gc, mem_in_use_bytes, from->mem_in_use_bytes);
    RTSS_GC_SET(gc, copied_bytes, from->copied_bytes);
    RTSS_GC_SET(gc, par_max_copied_bytes, from->par_max_copied_bytes);
#if GHC_SINCE(804, 0)
    RTSS_GC_SET(gc, par_balanced_copied_bytes, from->par_balanced_copied_bytes);
#endif
#if GHC_SINCE(906, 0)
    RTSS_GC_SET(gc, block_fragmentation_bytes, from->block_fragmentation_bytes);
#endif
#if GHC_SINCE(810, 0)
    /* The nonmoving collector's figure lags by a cycle, so it must not become major_live_bytes. */
    if (RtsFlags.GcFlags.useNonmoving && gc->major)
        return;
#endif
    RTSS_GC_SET(gc, live_bytes, from->live_bytes);
}

static void describe_times(const RTSStats *stats, rtss_gc_details *gc)
{
    SET_TIME(gc, cpu_ns, stats->gc.cpu_ns);
    SET_TIME(gc, elapsed_ns, stats->gc.elapsed_ns);
    /* Without -threaded it is the machine's uptime. */
    if (rtsSupportsBoundThreads())
        SET_TIME(gc, sync_elapsed_ns, stats->gc.sync_elapsed_ns);
    /* So is a forkProcess child's elapsed_ns. */
    Time end_ns =
        getpid() == first_pid ? stats->elapsed_ns : (Time)(getMonotonicNSec() - started_ns);
    SET_TIME(gc, end_ns, end_ns);
}

#if GHC_SINCE(810, 2)
/* A forkProcess child's totals start again, but its recorder's carry on. */
#define ADD_RISE(field)                                                                            \
    rtss_record_add(recorder, RTSS_OFFSET(field),                                                  \
                    stats->field - (stats->gcs == 1 ? 0 : previous.field))

/* nonmoving_gc_sync_cpu_ns is never written, and up to 9.0 a cycle's elapsed time is CPU time. */
static void record_nonmoving(const RTSStats *stats, rtss_gc_details *gc)
{
    SET_TIME(gc, nonmoving_gc_sync_elapsed_ns, stats->gc.nonmoving_gc_sync_elapsed_ns);
    SET_TIME(gc, nonmoving_gc_cpu_ns, stats->gc.nonmoving_gc_cpu_ns);
    ADD_RISE(nonmoving_gc_sync_elapsed_ns);
    ADD_RISE(nonmoving_gc_cpu_ns);
    rtss_record_set(recorder, RTSS_OFFSET(nonmoving_gc_sync_max_elapsed_ns),
                    stats->nonmoving_gc_sync_max_elapsed_ns);
#if GHC_SINCE(902, 0)
    SET_TIME(gc, nonmoving_gc_elapsed_ns, stats->gc.nonmoving_gc_elapsed_ns);
    ADD_RISE(nonmoving_gc_elapsed_ns);
    rtss_record_set(recorder, RTSS_OFFSET(nonmoving_gc_max_elapsed_ns),
                    stats->nonmoving_gc_max_elapsed_ns);
#endif
}
#endif

static void on_gc(const GCDetails *details)
{
    /* getRTSStats() would deadlock here, but the argument is a member of the runtime's totals. */
    const RTSStats *stats = (const RTSStats *)((const char *)details - offsetof(RTSStats, gc));
#if GHC_SINCE(806, 0)
    if (previous.gcs == 0 && stats->init_elapsed_ns > 0)
        rtss_record_init_done(recorder, stats->init_cpu_ns, stats->init_elapsed_ns);
#endif
    rtss_gc_details gc = {0};
    describe_heap(stats, &gc);
    describe_times(stats, &gc);
#if GHC_SINCE(810, 2)
    record_nonmoving(stats, &gc);
#endif
    /* The peak comes in mid-GC, so it is above every mem_in_use_bytes. */
    rtss_record_set(recorder, RTSS_OFFSET(max_mem_in_use_bytes),
                    (int64_t)stats->max_mem_in_use_bytes);
    rtss_record_gc(recorder, &gc);
    rtss_record_update(recorder, -1); /* For the total CPU time, which no GC's details hold. */
    previous = *stats;

    if (next_hook)
        next_hook(details);
}

static bool start_recorder(rtss_error *error)
{
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", __GLASGOW_HASKELL__ / 100,
             __GLASGOW_HASKELL__ % 100, __GLASGOW_HASKELL_PATCHLEVEL1__);
    rtss_recorder_options options = RTSS_RECORDER_OPTIONS_INIT;
    options.flags = RTSS_RECORDER_TIMING;
    options.version = version;
    first_pid = getpid();
    started_ns = getMonotonicNSec();
    return rtss_recorder_create("ghc", &options, &recorder, error) == RTSS_OK &&
           rtss_recorder_export(recorder, error) == RTSS_OK;
}

int __real_hs_main(int argc, char *argv[], StgClosure *main_closure, RtsConfig config);
int __wrap_hs_main(int argc, char *argv[], StgClosure *main_closure, RtsConfig config);

int __wrap_hs_main(int argc, char *argv[], StgClosure *main_closure, RtsConfig config)
{
    rtss_error error = RTSS_ERROR_INIT;
    if (!start_recorder(&error))
        fprintf(stderr, "rtsstats: %s\n", error.message);
    if (recorder) {
        next_hook = config.gcDoneHook;
        config.gcDoneHook = on_gc;
    }
    return __real_hs_main(argc, argv, main_closure, config);
}
