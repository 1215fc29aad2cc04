/* SPDX-License-Identifier: BSD-3-Clause */
#include "source/source.h"

#include <stdlib.h>

#define TRIES_WITHOUT_SLEEP 16
#define RETRY_SLEEP_NS (100 * RTSSI_US)

bool rtssi_try_again(rtssi_patience *patience)
{
    if (++patience->tries < TRIES_WITHOUT_SLEEP)
        return true;
    int64_t now = rtssi_clock(CLOCK_MONOTONIC);
    if (patience->tries == TRIES_WITHOUT_SLEEP)
        patience->deadline_ns = now + RTSSI_PATIENCE_NS;
    if (now >= patience->deadline_ns)
        return false;
    /* The writer may be waiting for this very processor. */
    rtssi_nap(RETRY_SLEEP_NS);
    return true;
}

/* Say whose sample it is and when it was taken, once sure that the process is still the same. */
static rtss_status stamp(rtss_source *source, rtss_stats *sample, rtss_error *error)
{
    int64_t now = rtssi_clock(CLOCK_MONOTONIC);
    if (source->os_fields)
        rtssi_usage_fill(&source->usage, &source->process, now, sample);
    if (source->os_fields || now >= source->trusted_until_ns) {
        source->unix_offset_ns = rtssi_clock(CLOCK_REALTIME) - rtssi_clock(CLOCK_MONOTONIC);
        rtss_status status = rtssi_process_check(&source->process, error);
        source->trusted_until_ns = status == RTSS_OK ? now + source->reader->trust_ns : 0;
        if (status != RTSS_OK)
            return status;
    }
    RTSSI_SET(sample, pid, source->process.pid);
    RTSSI_SET(sample, process_start_ns, source->process.start_ns);
    RTSSI_SET(sample, sampled_ns, now);
    RTSSI_SET(sample, sampled_unix_ns, now + source->unix_offset_ns);
    return RTSS_OK;
}

rtss_status rtss_read(rtss_source *source, rtss_stats *stats, rtss_error *error)
{
    if (!source)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "the source is NULL: open one first");
    rtss_stats sample;
    rtss_status status = rtssi_stats_check(stats, error);
    if (status == RTSS_OK)
        status = source->reader->read(source->state, &sample, error);
    if (status == RTSS_OK)
        status = stamp(source, &sample, error);
    if (status != RTSS_OK)
        return status;
    RTSSI_SET(&sample, runtime, source->reader->runtime);
    rtssi_stats_export(&sample, stats);
    return RTSS_OK;
}

const char *rtss_runtime_version(const rtss_source *source)
{
    return source && source->version[0] ? source->version : NULL;
}

void rtss_close(rtss_source *source)
{
    if (!source)
        return;
    if (source->state)
        source->reader->close(source->state);
    rtssi_process_close(&source->process);
    free(source);
}
