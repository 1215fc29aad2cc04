/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/derive.h"

static bool widen(uint64_t *count, uint64_t previous)
{
    uint32_t rise = (uint32_t)(*count - previous);
    *count = previous + rise;
    return rise <= INT32_MAX;
}

bool rtssi_ghc_widen_counts(rtss_stats *stats, const rtss_stats *previous)
{
    if (!RTSS_HAS(previous, gcs))
        return true;
    bool all_rose = widen(&stats->gcs, previous->gcs);
    return widen(&stats->major_gcs, previous->major_gcs) && all_rose;
}

void rtssi_ghc_derive_times(const rtssi_ghc_layout *layout, uint64_t times_at, rtss_stats *s)
{
    /* GHC writes its own mutator times only for its report at exit, which leaves out shutdown. */
    bool has_exit_report = times_at == RTSS_TIMES_AT_LAST_GC && s->mutator_elapsed_ns > 0;
    if (!has_exit_report) {
        RTSSI_CLEAR(s, mutator_cpu_ns);
        RTSSI_CLEAR(s, mutator_elapsed_ns);
    }
    /* A forkProcess child forgets its start-up, and books its parent's allocation at its first GC.
     */
    bool forked = layout->init_elapsed_ns && !RTSS_HAS(s, init_elapsed_ns);
    if (forked && s->gcs == 1)
        RTSSI_CLEAR(s, gc.allocated_bytes);
    if (!RTSS_HAS(s, elapsed_ns))
        return;
    RTSSI_SET(s, times_at, times_at);
    if (!has_exit_report && RTSS_HAS(s, cpu_ns) && RTSS_HAS(s, gc_cpu_ns))
        RTSSI_SET(s, mutator_cpu_ns,
                  rtssi_less(rtssi_mutator_cpu_ns(s, s->cpu_ns), s->nonmoving_gc_cpu_ns));

    if (forked) { /* It counts from the machine's boot. */
        RTSSI_CLEAR(s, elapsed_ns);
        RTSSI_CLEAR(s, mutator_elapsed_ns);
        return;
    }
    if (times_at == RTSS_TIMES_AT_LAST_GC)
        RTSSI_SET(s, gc.end_ns, s->elapsed_ns);
    if (!has_exit_report && RTSS_HAS(s, gc_elapsed_ns))
        RTSSI_SET(s, mutator_elapsed_ns, rtssi_mutator_elapsed_ns(s, s->elapsed_ns));
}

static void derive_major(rtssi_ghc_flags flags, rtss_stats *s)
{
    if (s->gc.gen < flags.generations)
        RTSSI_SET(s, gc.major, s->gc.gen == flags.generations - 1);
    else if (s->major_gcs == s->gcs)
        RTSSI_SET(s, gc.major, 1);
    else if (s->major_gcs == 0 || s->gc.gen == 0)
        RTSSI_SET(s, gc.major, 0);
}

/*
 * Each major GC adds its live data to cumulative_live_bytes. So that figure is known when the last
 * GC was major, and also when exactly one major GC has run since the previous sample or the start.
 */
static void derive_major_live(rtss_stats *s, const rtss_stats *previous)
{
    uint64_t majors = s->major_gcs - previous->major_gcs;
    uint64_t rise = s->cumulative_live_bytes - previous->cumulative_live_bytes;
    if (majors == 0 && rise == 0 && RTSS_HAS(previous, major_live_bytes))
        RTSSI_SET(s, major_live_bytes, previous->major_live_bytes);
    else if (majors == 1 && rise > 0 && rise <= s->max_live_bytes)
        RTSSI_SET(s, major_live_bytes, rise);
    else if (s->gc.major && s->gc.live_bytes <= s->max_live_bytes)
        RTSSI_SET(s, major_live_bytes, s->gc.live_bytes);
}

void rtssi_ghc_derive(rtssi_ghc_program *program, rtssi_ghc_flags flags,
                      const rtssi_ghc_storage_copy *storage, rtss_stats *stats,
                      rtss_stats *previous)
{
    if (stats->gcs > 0) {
        RTSSI_SET(stats, gc.number, stats->gcs);
        RTSSI_SET(stats, heap_bytes, stats->gc.mem_in_use_bytes);
        derive_major(flags, stats);
        /* The nonmoving collector's figure lags by a cycle, and misses compact and pinned data. */
        if (flags.generations != 0 && !flags.nonmoving)
            derive_major_live(stats, previous);
    }
    rtssi_ghc_add_storage(program, &flags, storage, previous, stats);
    rtssi_stats_hold(stats, previous);
    *previous = *stats;
}
