/* SPDX-License-Identifier: BSD-3-Clause */
/* What a recording shows about memory, before any of it is put into words. */
#ifndef RTSSI_REPORT_GROWTH_H
#define RTSSI_REPORT_GROWTH_H

#include "report/trend.h"

/* A measure of live data is off by no more than a few blocks and chunks of stack. */
#define RTSSI_LIVE_RESOLUTION (64.0 * 1024)

typedef struct rtssi_growth {
    rtssi_trend live;    /* From marks, major GCs and old data together. */
    size_t measurements; /* Of live data. */
    rtssi_point latest;  /* The last of them. */
    double spike;        /* The peak of one that was freed, and is left out of `live`. */
    /* The path of retainers that grows most surely, or NULL. It lives as long as its table. */
    const char *holder;
    rtssi_trend old; /* Over the longest stretch with no major GC. It counts garbage. */
    double old_now;
    rtssi_trend heap, stacks, metadata, outside;
} rtssi_growth;

/* False if memory ran out. */
bool rtssi_measure_growth(const rtssi_recording *r, rtssi_growth *growth);

/* The trend of one field. */
rtssi_trend rtssi_trend_of_field(const rtssi_recording *r, size_t offset, double least_swing);

#endif
