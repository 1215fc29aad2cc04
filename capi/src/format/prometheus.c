/* SPDX-License-Identifier: BSD-3-Clause */
/* Prometheus's text format. An absent field is left out. */
#include <inttypes.h>
#include <math.h>
#include <strings.h>

#include "format/format.h"
#include "format/metrics.h"

#include "metrics.inc"

const char *rtssi_find_metric_names(const char *names)
{
    for (size_t i = 0; i < RTSSI_COUNT(metrics); i++)
        if (strcasecmp(metrics[i].names, names) == 0)
            return metrics[i].names;
    return NULL;
}

const rtssi_metric *rtssi_metric_at(size_t index)
{
    return index < RTSSI_COUNT(metrics) ? &metrics[index] : NULL;
}

/* The conversions that give a whole number. */
static uint64_t rounded(const rtssi_metric *metric, uint64_t value)
{
    if (metric->conversion == TO_MILLISECONDS)
        return (value + RTSSI_MS / 2) / RTSSI_MS;
    return metric->conversion == TO_MEBIBYTES ? value / RTSSI_MIB : value;
}

double rtssi_metric_value(const rtssi_metric *metric, const rtss_field *field,
                          const rtss_stats *stats)
{
    uint64_t bits;
    if (rtss_peek(stats, stats->size, field, &bits) != RTSS_OK)
        return NAN;
    bits = rounded(metric, bits);
    double value = field->type == RTSS_TYPE_INT64 ? (double)(int64_t)bits : (double)bits;
    if (metric->conversion == TO_SECONDS)
        return value / (double)RTSSI_SECOND;
    return metric->conversion == TO_RATIO ? value / 100 : value;
}

static void add_value(rtssi_text *text, const rtssi_metric *metric, bool is_signed, uint64_t value)
{
    value = rounded(metric, value);
    if (metric->conversion == TO_SECONDS)
        rtssi_text_add(text, "%" PRIu64 ".%09" PRIu64, value / RTSSI_SECOND, value % RTSSI_SECOND);
    else if (metric->conversion == TO_RATIO)
        rtssi_text_add(text, "%" PRIu64 ".%02" PRIu64, value / 100, value % 100);
    else if (is_signed)
        rtssi_text_add(text, "%" PRId64, (int64_t)value);
    else
        rtssi_text_add(text, "%" PRIu64, value);
}

void rtssi_format_prometheus(rtssi_text *text, const rtssi_sample *sample)
{
    const rtss_stats *stats = sample->stats;
    const char *names = sample->metric_names ? sample->metric_names : "rtsstats";
    for (const rtssi_metric *m = metrics; m < metrics + RTSSI_COUNT(metrics); m++) {
        if (strcmp(m->names, names) != 0)
            continue;
        const rtss_field *field = rtss_field_find(m->field);
        uint64_t value;
        if (rtss_peek(stats, stats->size, field, &value) != RTSS_OK)
            continue;
        rtssi_text_add(text, "# HELP %s %s\n# TYPE %s %s\n%s", m->name, m->help, m->name, m->type,
                       m->name);
        if (RTSS_HAS(stats, pid))
            rtssi_text_add(text, "{pid=\"%" PRIu64 "\"}", stats->pid);
        rtssi_text_add(text, " ");
        add_value(text, m, field->type == RTSS_TYPE_INT64, value);
        rtssi_text_add(text, "\n");
    }
}
