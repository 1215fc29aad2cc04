/* SPDX-License-Identifier: BSD-3-Clause */
#include "report/trend.h"

#include <stdlib.h>

#include "core/array.h"
#include "core/util.h"

#define HALVINGS 44
#define STRETCHES 10
#define FLOORS 6
/* A measurement is dated by the sample after it, and a busy program does its work in bursts. */
#define JITTER_SECONDS 0.3
#define MOST_PHASES 60
#define LEAST_POINTS 3
#define LEAST_SPIKE (8.0 * RTSSI_MIB)

/* Some consecutive points of a series. */
typedef struct run {
    const rtssi_point *points;
    size_t count;
} run;

void rtssi_series_add(rtssi_series *series, double seconds, double value)
{
    if (!isfinite(seconds + value))
        return;
    if (!RTSSI_RESERVE(series->points, series->capacity, series->count + 1)) {
        series->lacks_memory = true;
        return;
    }
    size_t at = series->count++;
    for (; at > 0 && series->points[at - 1].seconds > seconds; at--)
        series->points[at] = series->points[at - 1];
    series->points[at] = (rtssi_point){seconds, value};
}

void rtssi_series_release(rtssi_series *series)
{
    free(series->points);
    *series = (rtssi_series){0};
}

static double duration(run r)
{
    return r.count > 0 ? r.points[r.count - 1].seconds - r.points[0].seconds : 0;
}

/* The points in one of `parts` equal stretches of time. */
static run stretch(run whole, size_t index, size_t parts)
{
    double step = duration(whole) / (double)parts;
    run part = {whole.points, 0};
    for (size_t i = 0; i < whole.count; i++) {
        double place = (whole.points[i].seconds - whole.points[0].seconds) / step;
        part.points += place < (double)index;
        part.count += place >= (double)index && (place < (double)index + 1 || index + 1 == parts);
    }
    return part;
}

static int by_value(const void *left, const void *right)
{
    const rtssi_point *a = left;
    const rtssi_point *b = right;
    return (a->value > b->value) - (a->value < b->value);
}

void rtssi_series_smooth(rtssi_series *series)
{
    run whole = {series->points, series->count};
    if (whole.count <= STRETCHES || duration(whole) <= 0)
        return;
    run parts[STRETCHES];
    for (size_t i = 0; i < STRETCHES; i++)
        parts[i] = stretch(whole, i, STRETCHES);
    series->count = 0;
    for (const run *part = parts; part < parts + STRETCHES; part++) {
        if (part->count == 0)
            continue;
        double middle = part->points[part->count / 2].seconds;
        qsort(series->points + (part->points - whole.points), part->count, sizeof(rtssi_point),
              by_value);
        series->points[series->count++] =
            (rtssi_point){middle, part->points[part->count / 2].value};
    }
}

/* The band with this slope that just holds the points. */
typedef struct band {
    double width;
    bool is_too_steep;
} band;

static band band_at(run r, double slope)
{
    rtssi_point low = {0, INFINITY};
    rtssi_point high = {0, -INFINITY};
    for (const rtssi_point *p = r.points; p < r.points + r.count; p++) {
        rtssi_point level = {p->seconds, p->value - slope * p->seconds};
        low = level.value < low.value ? level : low;
        high = level.value > high.value ? level : high;
    }
    return (band){high.value - low.value, high.seconds < low.seconds};
}

/* Between a slope whose band is at most so wide and one whose band is wider, the last that fits. */
static double last_that_fits(run r, double fits, double does_not, double width)
{
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (fits + does_not) / 2;
        *(band_at(r, middle).width <= width ? &fits : &does_not) = middle;
    }
    return does_not;
}

static double narrowest_slope(run r)
{
    double high = 2 * band_at(r, 0).width / duration(r);
    double low = -high;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(band_at(r, middle).is_too_steep ? &high : &low) = middle;
    }
    return (low + high) / 2;
}

/* How much larger than it looks a swing can be. A few points may lie near a line by chance. */
static double doubt(run r)
{
    /* Points that are close together show one phase of a swing, so they count as one. */
    double spare = -1;
    double counted = r.points[0].seconds;
    for (size_t i = 1; i < r.count; i++) {
        if (r.points[i].seconds - counted >= duration(r) / MOST_PHASES) {
            counted = r.points[i].seconds;
            spare++;
        }
    }
    if (spare < 1)
        return NAN;
    return 1.25 + 4 / spare + 40 / (spare * spare);
}

typedef struct slopes {
    double least, most;
} slopes;

static slopes slopes_of(run r, double least_swing)
{
    if (duration(r) <= 0 || isnan(doubt(r)))
        return (slopes){NAN, NAN};
    double best = narrowest_slope(r);
    double seen = band_at(r, best).width;
    double width = RTSSI_MAX(doubt(r) * seen, seen + least_swing + fabs(best) * JITTER_SECONDS);
    double reach = (width + seen) / duration(r);
    return (slopes){last_that_fits(r, best, best - reach, width),
                    last_that_fits(r, best, best + reach, width)};
}

/* What comes and goes, such as a request, only adds. So the lowest values bound the growth too. */
static slopes slopes_of_floors(run r, double least_swing)
{
    rtssi_point floors[FLOORS] = {0};
    size_t count = 0;
    for (size_t i = 0; i < FLOORS && r.count >= (size_t)2 * FLOORS && duration(r) > 0; i++) {
        run part = stretch(r, i, FLOORS);
        for (size_t j = 0; j < part.count; j++)
            if (j == 0 || part.points[j].value < floors[count].value)
                floors[count] = part.points[j];
        count += part.count > 0;
    }
    return slopes_of((run){floors, count}, least_swing);
}

/* Data that is still draining away could hide a leak, so a fall widens the bound as a rise does. */
static double upper_bound(run r, double least_swing)
{
    slopes all = slopes_of(r, least_swing);
    slopes floors = slopes_of_floors(r, least_swing);
    double bound =
        rtssi_least(rtssi_most(all.most, -all.least), rtssi_most(floors.most, -floors.least));
    if (isnan(bound))
        return bound;
    /* The lowest values are slow to show a leak that has just begun. */
    double earlier = -INFINITY;
    for (size_t i = 0; r.points[i].seconds < r.points[0].seconds + 0.75 * duration(r); i++)
        earlier = RTSSI_MAX(earlier, r.points[i].value);
    double latest = RTSSI_MIN(r.points[r.count - 1].value, r.points[r.count - 2].value);
    return RTSSI_MAX(bound, RTSSI_MIN((latest - earlier) / (duration(r) / 4), all.most));
}

static double largest_fall(run r)
{
    double peak = -INFINITY;
    double fall = 0;
    for (size_t i = 0; i < r.count; i++) {
        peak = RTSSI_MAX(peak, r.points[i].value);
        fall = RTSSI_MAX(fall, peak - r.points[i].value);
    }
    return fall;
}

rtssi_trend rtssi_trend_of(rtssi_series *series, double least_swing)
{
    run whole = {series->points, series->count};
    rtssi_trend trend = RTSSI_NO_TREND;
    if (series->lacks_memory || duration(whole) <= 0)
        return trend;
    trend.first = whole.points[0];
    trend.last = whole.points[whole.count - 1];
    trend.fall = largest_fall(whole);
    slopes all = slopes_of(whole, least_swing);
    trend.at_most = upper_bound(whole, least_swing);

    /* A program may have been warming up. The later half may be one slope of a swing, though. */
    run later = stretch(whole, 1, 2);
    slopes late = slopes_of(later, RTSSI_MAX(least_swing, 1.25 * trend.fall));
    double late_at_most = upper_bound(later, least_swing);
    double early = (later.points[0].value - trend.first.value) /
                   (later.points[0].seconds - trend.first.seconds);
    trend.has_slowed = late_at_most < fabs(early) / 1.25 && duration(later) > duration(whole) / 3;
    if (trend.has_slowed || late.least > trend.at_most) {
        all = late;
        trend.at_most = late_at_most;
    }
    /* Growth that has stopped by the end does not last. */
    double at_the_end = upper_bound(stretch(whole, 3, 4), least_swing);
    if (at_the_end < all.least)
        all.least = at_the_end < all.least / 4 ? 0 : at_the_end / 1.25;
    if (isnan(all.least))
        return trend;
    trend.at_least = RTSSI_MIN(RTSSI_MAX(all.least, 0), trend.at_most);
    trend.rate = RTSSI_MIN(RTSSI_MAX((all.least + all.most) / 2, trend.at_least), trend.at_most);
    return trend;
}

double rtssi_series_cut_spike(rtssi_series *series)
{
    rtssi_point *points = series->points;
    size_t count = series->count;
    size_t top = 0;
    for (size_t i = 0; i < count; i++)
        top = points[i].value > points[top].value ? i : top;
    if (top == 0 || top + 1 >= count)
        return NAN;
    double before = INFINITY;
    double after = INFINITY;
    for (size_t i = 0; i < count; i++)
        *(i < top ? &before : &after) = RTSSI_MIN(i < top ? before : after, points[i].value);
    double peak = points[top].value;
    double height = peak - RTSSI_MAX(before, after);
    size_t start = top;
    size_t end = top;
    while (start > 0 && points[start - 1].value > peak - 0.9 * height)
        start--;
    while (end < count && points[end].value > peak - 0.9 * height)
        end++;
    run left = {points, start};
    run right = {points + end, count - end};
    if (height < RTSSI_MAX(peak / 2, LEAST_SPIKE) || left.count < 2 || right.count < LEAST_POINTS ||
        duration(left) + duration(right) < duration((run){points, count}) / 2)
        return NAN;
    /* One tooth of a saw is no spike: the rest would be steep, or would fall too. */
    if (band_at(left, 0).width + band_at(right, 0).width > height / 2 ||
        RTSSI_MAX(largest_fall(left), largest_fall(right)) > height / 8)
        return NAN;
    memmove(points + start, right.points, right.count * sizeof *points);
    series->count = left.count + right.count;
    return peak;
}
