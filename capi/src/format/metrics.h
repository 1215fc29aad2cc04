/* SPDX-License-Identifier: BSD-3-Clause */
/* The Prometheus metrics of each set of names, for `get` and for the Python package's `serve`. */
#ifndef RTSSI_METRICS_H
#define RTSSI_METRICS_H

#include <rtsstats/rtsstats.h>

typedef struct rtssi_metric {
    const char *names, *name, *type, *field, *help;
    enum {
        TO_NONE,
        TO_SECONDS,
        TO_MILLISECONDS,
        TO_MEBIBYTES,
        TO_RATIO,
    } conversion; /* abi/metrics.toml explains these. */
} rtssi_metric;

/* From index 0; NULL past the last. */
const rtssi_metric *rtssi_metric_at(size_t index);

/* `field` is the one that the metric names. NaN if the sample lacks it. */
double rtssi_metric_value(const rtssi_metric *metric, const rtss_field *field,
                          const rtss_stats *stats);

#endif
