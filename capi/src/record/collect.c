/* SPDX-License-Identifier: BSD-3-Clause */
/* Recording collections. One thread at a time comes here. */
#include "record/recorder.h"

#define NOT_MEASURED (-1)

static rtssi_phase phase_of(rtss_recorder *recorder)
{
    return atomic_load_explicit(&recorder->phase, memory_order_relaxed);
}

static void enter(rtss_recorder *recorder, rtssi_phase phase)
{
    atomic_store_explicit(&recorder->phase, phase, memory_order_release);
}

static bool is_idle(rtss_recorder *recorder)
{
    return rtssi_writable(recorder) && phase_of(recorder) <= RTSSI_RUNNING;
}

rtss_status rtss_record_init_done(rtss_recorder *recorder, int64_t cpu_ns, int64_t elapsed_ns)
{
    if (!rtssi_writable(recorder) || phase_of(recorder) != RTSSI_STARTING || recorder->updated ||
        cpu_ns < NOT_MEASURED || elapsed_ns < NOT_MEASURED)
        return RTSS_ERR_INVALID;
    enter(recorder, RTSSI_RUNNING);
    if (!recorder->timing)
        return RTSS_OK;

    rtssi_times now = {0};
    if (cpu_ns == NOT_MEASURED || elapsed_ns == NOT_MEASURED)
        now = rtssi_times_since(&recorder->origin);
    rtss_stats *totals = &recorder->totals.stats;
    RTSSI_SET(totals, init_cpu_ns, cpu_ns == NOT_MEASURED ? now.cpu_ns : cpu_ns);
    RTSSI_SET(totals, init_elapsed_ns, elapsed_ns == NOT_MEASURED ? now.elapsed_ns : elapsed_ns);
    rtssi_publish_totals(rtssi_writable(recorder), totals);
    return RTSS_OK;
}

static bool is_valid(const rtss_gc_details *gc)
{
    if (!gc || (RTSS_GC_HAS(gc, major) && gc->major > 1))
        return false;
    for (uint64_t mask = gc->present & rtssi_gc_time_mask; mask; mask &= mask - 1)
        if ((int64_t)rtssi_load64((const char *)gc + 8 * (size_t)__builtin_ctzll(mask)) < 0)
            return false;
    return true;
}

/* Make the caller's details the last GC, less the fields that this release does not know. */
static rtss_gc_details *take_details(rtss_recorder *recorder, const rtss_gc_details *theirs)
{
    rtss_gc_details *ours = &recorder->totals.stats.gc;
    uint64_t given = theirs->present & rtssi_gc_mask & ~(recorder->timing ? 0 : rtssi_gc_time_mask);
    for (uint64_t mask = given | ours->present; mask; mask &= mask - 1) {
        size_t index = (size_t)__builtin_ctzll(mask);
        *rtssi_word(&recorder->totals.stats, RTSS_GC_OFFSET + 8 * index) =
            given >> index & 1 ? rtssi_load64((const char *)theirs + 8 * index) : 0;
    }
    ours->present = given;
    return ours;
}

/* `cpu_ns` is the process's time at the end of the GC, which the details have no field for. */
static void finish(rtss_recorder *recorder, int64_t cpu_ns)
{
    rtssi_segment *segment = rtssi_writable(recorder);
    rtss_stats *s = &recorder->totals.stats;
    rtssi_totals_add_gc(&recorder->totals);
    if (cpu_ns != NOT_MEASURED) {
        int64_t concurrent = (int64_t)segment->live[RTSS_OFFSET(nonmoving_gc_cpu_ns) / 8];
        int64_t mutator = rtssi_less(rtssi_mutator_cpu_ns(s, cpu_ns), concurrent);
        RTSSI_SET(s, mutator_cpu_ns, RTSSI_MAX(s->mutator_cpu_ns, mutator));
    }
    if (RTSS_GC_HAS(&s->gc, end_ns)) {
        int64_t mutator = rtssi_mutator_elapsed_ns(s, s->gc.end_ns);
        RTSSI_SET(s, mutator_elapsed_ns, RTSSI_MAX(s->mutator_elapsed_ns, mutator));
    }
    rtssi_publish_gc(segment, &s->gc);
    rtssi_publish_totals(segment, s);

    if (recorder->callback) {
        enter(recorder, RTSSI_CALLING_BACK);
        recorder->callback(&s->gc, recorder->context);
    }
    enter(recorder, RTSSI_RUNNING);
}

rtss_status rtss_record_gc(rtss_recorder *recorder, const rtss_gc_details *gc)
{
    if (!is_idle(recorder) || !is_valid(gc))
        return RTSS_ERR_INVALID;
    take_details(recorder, gc);
    finish(recorder, NOT_MEASURED);
    return RTSS_OK;
}

rtss_status rtss_record_gc_start(rtss_recorder *recorder)
{
    if (!is_idle(recorder))
        return RTSS_ERR_INVALID;
    enter(recorder, RTSSI_SYNCING);
    recorder->sync_elapsed_ns = NOT_MEASURED;
    if (recorder->timing)
        recorder->gc_start = rtssi_times_since(&recorder->origin);
    return RTSS_OK;
}

rtss_status rtss_record_gc_synced(rtss_recorder *recorder)
{
    if (!rtssi_writable(recorder) || phase_of(recorder) != RTSSI_SYNCING)
        return RTSS_ERR_INVALID;
    enter(recorder, RTSSI_COLLECTING);
    if (recorder->timing) {
        rtssi_times now = rtssi_times_since(&recorder->origin);
        recorder->sync_elapsed_ns = now.elapsed_ns - recorder->gc_start.elapsed_ns;
        recorder->gc_start = now;
    }
    return RTSS_OK;
}

rtss_status rtss_record_gc_end(rtss_recorder *recorder, const rtss_gc_details *gc)
{
    if (!rtssi_writable(recorder) || !is_valid(gc) ||
        (phase_of(recorder) != RTSSI_SYNCING && phase_of(recorder) != RTSSI_COLLECTING))
        return RTSS_ERR_INVALID;
    rtss_gc_details *ours = take_details(recorder, gc);
    rtssi_times now = {.cpu_ns = NOT_MEASURED};
    if (recorder->timing) {
        now = rtssi_times_since(&recorder->origin);
        if (!RTSS_GC_HAS(ours, cpu_ns))
            RTSS_GC_SET(ours, cpu_ns, rtssi_less(now.cpu_ns, recorder->gc_start.cpu_ns));
        if (!RTSS_GC_HAS(ours, elapsed_ns))
            RTSS_GC_SET(ours, elapsed_ns, now.elapsed_ns - recorder->gc_start.elapsed_ns);
        if (!RTSS_GC_HAS(ours, end_ns))
            RTSS_GC_SET(ours, end_ns, now.elapsed_ns);
        if (!RTSS_GC_HAS(ours, sync_elapsed_ns) && recorder->sync_elapsed_ns != NOT_MEASURED)
            RTSS_GC_SET(ours, sync_elapsed_ns, recorder->sync_elapsed_ns);
    }
    finish(recorder, now.cpu_ns);
    return RTSS_OK;
}
