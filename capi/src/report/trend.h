/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The lasting growth of something that swings, with bounds.
 *
 * The measurements are taken to lie in a band around a straight line. The narrowest band that holds
 * them shows how far they swing, and the true swing is larger by a factor that falls with their
 * number. The bounds are the least and the greatest slope of a band that wide.
 */
#ifndef RTSSI_REPORT_TREND_H
#define RTSSI_REPORT_TREND_H

#include "report/recording.h"

typedef struct rtssi_point {
    double seconds, value;
} rtssi_point;

/* Start it as zeros. */
typedef struct rtssi_series {
    rtssi_point *points;
    size_t count, capacity;
    bool lacks_memory;
} rtssi_series;

/* A value that is not known is left out. The points may come in any order. */
void rtssi_series_add(rtssi_series *series, double seconds, double value);
void rtssi_series_release(rtssi_series *series);

/* Replace the points by the median of each of a few stretches of time, which drops brief blips. */
void rtssi_series_smooth(rtssi_series *series);

/* Remove a single short excursion that is far above all the rest, and return its peak. */
double rtssi_series_cut_spike(rtssi_series *series);

typedef struct rtssi_trend {
    double rate, at_least, at_most; /* In a second. The bounds are never below 0. */
    rtssi_point first, last;
    double fall;     /* The largest that was seen. */
    bool has_slowed; /* It changed faster at first, so the rates are those of the later half. */
} rtssi_trend;

#define RTSSI_NO_TREND ((rtssi_trend){NAN, NAN, NAN, {NAN, NAN}, {NAN, NAN}, NAN, false})

/* `least_swing` is how far the values may be off even if they lie on a line. */
rtssi_trend rtssi_trend_of(rtssi_series *series, double least_swing);

static inline bool rtssi_grows(rtssi_trend trend)
{
    return trend.at_least > 0;
}

#endif
