/* SPDX-License-Identifier: BSD-3-Clause */
#include "core/stats.h"

#include <inttypes.h>

static bool is_identified(const rtss_stats *stats)
{
    return RTSS_HAS(stats, pid) && RTSS_HAS(stats, process_start_ns) && RTSS_HAS(stats, sampled_ns);
}

static rtss_status check_pair(const rtss_stats *before, const rtss_stats *after, rtss_error *error)
{
    if (!is_identified(before) || !is_identified(after))
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "a sample does not say which process it is from, or when: "
                          "take both from a live source");
    if (before->pid != after->pid || before->process_start_ns != after->process_start_ns)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "the samples are of two processes (%" PRIu64 " and %" PRIu64 "): "
                          "take both from one source",
                          before->pid, after->pid);
    if (before->runtime != after->runtime || before->recorder_serial != after->recorder_serial)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "the samples are of two runtimes: take both from one source");
    if (before->sampled_ns > after->sampled_ns)
        return RTSSI_FAIL(
            error, RTSS_ERR_INVALID,
            "the samples are in the wrong order: subtract the earlier from the later");
    return RTSS_OK;
}

rtss_status rtss_delta(const rtss_stats *before, const rtss_stats *after, rtss_stats *delta,
                       rtss_error *error)
{
    if (rtssi_stats_check(before, error) != RTSS_OK || rtssi_stats_check(after, error) != RTSS_OK ||
        rtssi_stats_check(delta, error) != RTSS_OK)
        return RTSS_ERR_INVALID;
    rtss_stats earlier;
    rtss_stats result;
    rtssi_stats_import(before, &earlier);
    rtssi_stats_import(after, &result);
    rtss_status status = check_pair(&earlier, &result, error);
    if (status != RTSS_OK)
        return status;

    const rtss_field *field;
    for (size_t i = 0; (field = rtss_field_at(i)); i++) {
        if (field->kind != RTSS_KIND_COUNTER)
            continue;
        uint64_t from = rtssi_get(&earlier, field->offset);
        uint64_t to = rtssi_get(&result, field->offset);
        bool fell = field->type == RTSS_TYPE_INT64 ? (int64_t)to < (int64_t)from : to < from;
        if (fell || !rtssi_has(&earlier, field->offset) || !rtssi_has(&result, field->offset))
            rtssi_clear(&result, field->offset);
        else
            rtssi_set(&result, field->offset, to - from);
    }
    RTSSI_CLEAR(&result, process_start_ns);
    rtssi_stats_export(&result, delta);
    return RTSS_OK;
}

rtss_status rtss_rate(const rtss_stats *delta, const rtss_field *field, double *per_second)
{
    if (rtssi_stats_check(delta, NULL) != RTSS_OK || !field || !per_second ||
        field->kind != RTSS_KIND_COUNTER)
        return RTSS_ERR_INVALID;
    rtss_stats ours;
    rtssi_stats_import(delta, &ours);
    *per_second = 0;
    if (RTSS_HAS(&ours, process_start_ns))
        return RTSS_ERR_INVALID;
    if (!rtssi_has(&ours, field->offset) || ours.sampled_ns <= 0)
        return RTSS_ERR_ABSENT;
    double seconds = (double)ours.sampled_ns / RTSS_TIME_RESOLUTION;
    *per_second = (double)rtssi_get(&ours, field->offset) / seconds;
    return RTSS_OK;
}
