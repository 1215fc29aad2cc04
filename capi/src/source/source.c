/* SPDX-License-Identifier: BSD-3-Clause */
/* Reading a source that is open. */
#include "source/source.h"

#include "core/pace.h"
#include "linux/fork.h"
#include "source/model.h"
#include "target/live.h"

void rtssi_source_adopt_target(rtss_source *source)
{
    source->identity = *rtssi_target_identity(source->target);
    if (source->os_fields)
        rtssi_target_prepare_usage(source->target);
    else if (source->subject == RTSSI_THIS_PROCESS)
        rtssi_target_let_go(source->target);
}

static void follow_fork(rtss_source *source)
{
    if (source->subject != RTSSI_THIS_PROCESS || source->fork_count == rtssi_fork_count)
        return;
    source->fork_count = rtssi_fork_count;
    source->observer = (rtssi_observer){0};
    rtssi_target_reopen_self(source->target);
    rtssi_source_adopt_target(source);
}

/* Say whose sample it is and when it was taken, once sure that the process is still the same. */
static rtss_status stamp(rtss_source *source, rtss_stats *sample, rtss_error *error)
{
    bool is_self = source->subject == RTSSI_THIS_PROCESS;
    int64_t now = rtssi_clock(CLOCK_MONOTONIC);
    if (source->os_fields)
        rtssi_target_add_usage(source->target, now, sample);
    if (source->os_fields || now >= source->trusted_until_ns) {
        source->unix_offset_ns = rtssi_clock(CLOCK_REALTIME) - rtssi_clock(CLOCK_MONOTONIC);
        rtss_status status = is_self ? RTSS_OK : rtssi_target_check(source->target, error);
        source->trusted_until_ns = status == RTSS_OK ? now + source->reader->trust_ns : 0;
        if (status != RTSS_OK)
            return status;
    }
    rtssi_observer_fill(&source->observer, sample);
    RTSSI_SET(sample, pid, source->identity.pid);
    if (source->identity.start_ns >= 0)
        RTSSI_SET(sample, process_start_ns, source->identity.start_ns);
    RTSSI_SET(sample, sampled_ns, now);
    RTSSI_SET(sample, sampled_unix_ns, now + source->unix_offset_ns);
    return RTSS_OK;
}

rtss_status rtss_read(rtss_source *source, rtss_stats *stats, rtss_error *error)
{
    if (!source)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "the source is NULL: open one first");
    if (rtssi_stats_check(stats, error) != RTSS_OK)
        return RTSS_ERR_INVALID;
    /* A caller of our own age needs no conversion, which is a quarter of a recorder's read. */
    rtss_stats ours;
    rtss_stats *sample = rtssi_load32(stats) == sizeof ours ? stats : &ours;
    follow_fork(source);
    rtss_status status = source->reader->read(source->state, sample, error);
    if (status == RTSS_OK && source->subject == RTSSI_CORE_FILE)
        RTSSI_SET(sample, pid, source->identity.pid);
    else if (status == RTSS_OK && source->subject != RTSSI_SAVED_FILE)
        status = stamp(source, sample, error);
    if (status == RTSS_OK)
        RTSSI_SET(sample, runtime, source->runtime->code);
    else
        rtssi_stats_reset(sample);
    if (sample->heap_limit_bytes || sample->process_memory_limit_bytes)
        rtssi_add_headroom(sample, rtss_runtime_version(source));
    sample->abi_version = RTSS_ABI_VERSION;
    if (sample == &ours)
        rtssi_stats_export(sample, stats);
    return status;
}

static bool next_in_ring(rtss_source *source, rtss_gc_details *gc)
{
    return source->reader->read_gc && source->reader->read_gc(source->state, source->last_gc, gc);
}

static rtss_status next_gc(rtss_source *source, rtss_gc_details *gc, rtss_error *error)
{
    if (next_in_ring(source, gc))
        return RTSS_OK;
    rtss_stats stats = RTSS_STATS_INIT;
    rtss_error cause = RTSS_ERROR_INIT;
    rtss_status status = rtss_read(source, &stats, &cause);
    /* The writer may have recorded more just before it ended. */
    if (next_in_ring(source, gc))
        return RTSS_OK;
    if (status != RTSS_OK)
        return RTSSI_FAIL_AS(error, status, &cause);
    if (!source->reader->describes_gcs)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "this runtime describes no single collection: take samples instead");
    if (source->reader->read_gc || stats.gc.number <= source->last_gc)
        return RTSSI_FAIL(error, RTSS_ERR_ABSENT, "there is no new collection: ask again later");
    *gc = stats.gc;
    return RTSS_OK;
}

rtss_status rtss_read_gc(rtss_source *source, rtss_gc_details *gc, uint64_t *missed,
                         rtss_error *error)
{
    if (!source || !gc)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "the source or the details are NULL: pass both");
    rtss_gc_details next;
    rtss_status status = next_gc(source, &next, error);
    if (status != RTSS_OK)
        return status;
    if (missed)
        *missed = next.number - source->last_gc - 1;
    source->last_gc = next.number;
    *gc = next;
    return RTSS_OK;
}

bool rtssi_source_look(rtss_source *source)
{
    follow_fork(source);
    return source->identity.is_running &&
           rtssi_observer_look(&source->observer, source->reader, source->state);
}

struct round {
    rtss_source *const *sources;
    size_t count;
};

static bool look_at_all(void *context)
{
    const struct round *round = context;
    for (size_t i = 0; i < round->count; i++)
        rtssi_source_look(round->sources[i]);
    return true;
}

rtss_status rtss_observe(rtss_source *const *sources, size_t count, int64_t duration_ns,
                         uint32_t sample_hz, rtss_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!sources || !sources[i])
            return RTSSI_FAIL(error, RTSS_ERR_INVALID, "source %zu is NULL: open it first", i);
    if (duration_ns < 0 || sample_hz > RTSSI_MAX_SAMPLE_HZ)
        return RTSSI_FAIL(
            error, RTSS_ERR_INVALID,
            "the time is negative or the rate too high: use from 0 to %d looks a second",
            RTSSI_MAX_SAMPLE_HZ);
    struct round round = {sources, count};
    if (duration_ns > 0)
        rtssi_pace(duration_ns, sample_hz ? rtssi_pace_period(sample_hz, count) : 0, look_at_all,
                   &round);
    else if (sample_hz > 0)
        look_at_all(&round);
    return RTSS_OK;
}

rtss_status rtss_timing_enabled(rtss_source *source, int *enabled, rtss_error *error)
{
    if (!enabled)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "the place for the answer is NULL: pass one");
    rtss_stats stats = RTSS_STATS_INIT;
    rtss_status status = rtss_read(source, &stats, error);
    if (status != RTSS_OK)
        return status;
    if (!source->reader->timing && !RTSS_HAS(&stats, times_at) && stats.gcs == 0)
        return RTSSI_FAIL(
            error, RTSS_ERR_ABSENT,
            "cannot tell yet whether process %d keeps times (+RTS -T), as that shows only "
            "after its first GC: ask again later",
            source->identity.pid);
    *enabled =
        source->reader->timing ? source->reader->timing(source->state) : RTSS_HAS(&stats, times_at);
    return RTSS_OK;
}

bool rtssi_source_has_shut_down(rtss_source *source, bool exits_in_order)
{
    return source->reader->has_shut_down ? source->reader->has_shut_down(source->state)
                                         : exits_in_order;
}

const char *rtss_runtime_version(const rtss_source *source)
{
    return source && source->version[0] ? source->version : NULL;
}
