/* SPDX-License-Identifier: BSD-3-Clause */
#include "report/growth.h"

#include <stdlib.h>

#include "core/util.h"
#include "report/holders.h"

/* The system counts whole pages, and a runtime takes memory in far larger pieces. */
#define RESIDENT_RESOLUTION (256.0 * 1024)
#define HEAP_RESOLUTION (1.0 * RTSSI_MIB)

/* The values for each sample that several steps use. */
typedef struct inputs {
    const rtssi_recording *r;
    double *collected, *old;
    bool old_is_exact; /* A nonmoving collector's old data is a guess, which proves nothing. */
} inputs;

rtssi_trend rtssi_trend_of_field(const rtssi_recording *r, size_t offset, double least_swing)
{
    rtssi_series series = {0};
    for (size_t i = 0; i < r->count; i++)
        rtssi_series_add(&series, rtssi_seconds_at(r, i), rtssi_value_at(r, offset, i));
    rtssi_trend trend = rtssi_trend_of(&series, least_swing);
    rtssi_series_release(&series);
    return trend;
}

/* Live data */

static void add_marks(const rtssi_recording *r, rtssi_series *series)
{
    /* A mark and the retainers that are taken with it are one measurement. */
    RTSSI_EACH_TABLE (mark, r, RTSSI_MARK)
        if (rtssi_next_table(r, RTSSI_RETAINERS, mark) != mark + 1)
            rtssi_series_add(series, mark->seconds, rtssi_amount_in(mark->table, "total_bytes", 0));
    RTSSI_EACH_TABLE (mark, r, RTSSI_RETAINERS)
        rtssi_series_add(series, mark->seconds, rtssi_amount_in(mark->table, "total_bytes", 0));
}

/*
 * Between major GCs garbage can only pile up. So a measurement of live data shows how much of the
 * old data was garbage, at most, all the way back to the measurement before it. Where that is
 * little, the old data of each sample is a measurement too. Returns how far those can be off.
 */
static double add_confirmed(const inputs *in, const rtssi_series *marks, rtssi_series *series)
{
    const rtssi_recording *r = in->r;
    double most_error = 0;
    double garbage = 0; /* At `start`. Before the first measurement, it is at least this. */
    size_t start = 0;
    size_t mark = 0;
    for (size_t i = 0; i < r->count; i++) {
        bool is_collected = RTSSI_CHANGE(r, major_gcs, i) > 0;
        double live = in->collected[i];
        size_t end = is_collected ? i : i + 1;
        for (; mark < marks->count && !(rtssi_seconds_at(r, i + 1) <= marks->points[mark].seconds);
             mark++)
            live = is_collected ? live : marks->points[mark].value;
        if (is_collected && (isnan(live) || RTSSI_CHANGE(r, major_gcs, i) > 1))
            return NAN;
        if (isnan(live) || isnan(in->old[end - 1]))
            continue;
        double found = RTSSI_MAX(in->old[end - 1] - live, 0);
        double added =
            rtssi_seconds_at(r, end - 1) < 1 && !is_collected ? 0 : fabs(found - garbage);
        most_error = RTSSI_MAX(most_error, added);
        for (size_t j = start; j < end; j++)
            rtssi_series_add(series, rtssi_seconds_at(r, j),
                             in->old[j] - found +
                                 added * (double)(end - 1 - j) / (double)(end - start));
        garbage = is_collected ? 0 : found;
        start = end;
    }
    return most_error;
}

static rtssi_trend trend_of_old_data(const inputs *in, size_t start, size_t end)
{
    rtssi_series series = {0};
    for (size_t i = start; i < end; i++)
        rtssi_series_add(&series, rtssi_seconds_at(in->r, i), in->old[i]);
    rtssi_trend trend = rtssi_trend_of(&series, RTSSI_LIVE_RESOLUTION);
    rtssi_series_release(&series);
    return trend;
}

/* Fill in the longest stretch with no major GC, and return the trend of the last. */
static rtssi_trend measure_old_data(const inputs *in, rtssi_growth *growth)
{
    const rtssi_recording *r = in->r;
    double longest = rtssi_span(r) / 4;
    size_t start = 0;
    rtssi_trend last = RTSSI_NO_TREND;
    for (size_t end = 1; end <= r->count; end++) {
        if (end < r->count && !(in->old_is_exact && RTSSI_CHANGE(r, major_gcs, end) > 0))
            continue;
        double seconds = rtssi_seconds_at(r, end - 1) - rtssi_seconds_at(r, start);
        last = seconds >= rtssi_span(r) / 4 ? trend_of_old_data(in, start, end) : RTSSI_NO_TREND;
        if (seconds >= longest) {
            longest = seconds;
            growth->old = last;
        }
        start = end;
    }
    return last;
}

/* Narrow the bounds by another view of the same growth, as far as that view is recent and long. */
static void narrow(rtssi_trend *live, rtssi_trend view, double span)
{
    double covered = view.last.seconds - view.first.seconds;
    if (view.last.seconds >= 0.4 * span && covered >= span / 4 &&
        !(view.at_least <= live->at_least)) {
        live->at_least = rtssi_most(live->at_least, view.at_least);
        live->rate = rtssi_or(view.rate, live->rate);
    }
    if (view.last.seconds >= 0.75 * span && covered >= 0.45 * span && !isnan(view.at_most) &&
        !(view.at_most >= live->at_most)) {
        live->at_most = view.at_most;
        live->has_slowed = view.has_slowed;
    }
}

static bool measure_live(const inputs *in, rtssi_growth *growth)
{
    const rtssi_recording *r = in->r;
    rtssi_series marks = {0};
    rtssi_series measured = {0};
    rtssi_series confirmed = {0};
    add_marks(r, &marks);
    double error = add_confirmed(in, &marks, &confirmed);
    for (size_t i = 0; i < r->count; i++)
        rtssi_series_add(&measured, rtssi_seconds_at(r, i), in->collected[i]);
    add_marks(r, &measured);
    growth->measurements = measured.count;
    growth->latest = measured.count ? measured.points[measured.count - 1] : (rtssi_point){NAN, NAN};
    growth->spike = rtssi_series_cut_spike(&measured);

    double span = rtssi_span(r);
    rtssi_trend *live = &growth->live;
    rtssi_trend direct = rtssi_trend_of(&measured, RTSSI_LIVE_RESOLUTION);
    *live = (rtssi_trend){NAN, NAN, NAN, direct.first, direct.last, direct.fall, false};
    narrow(live, direct, span);
    if (!isnan(error) && in->old_is_exact) {
        rtssi_trend filled = rtssi_trend_of(&confirmed, RTSSI_LIVE_RESOLUTION + error);
        narrow(live, filled, span);
        if (error < filled.last.value / 20 && !(filled.first.seconds >= live->first.seconds)) {
            live->first = filled.first;
            live->last = growth->latest;
        }
    }
    narrow(live, rtssi_trend_of_paths(r, *live, &growth->holder), span);

    /* Live data grows only by what survives minor GCs, so old data bounds it with no measurement.
     */
    rtssi_trend promoted = measure_old_data(in, growth);
    if (!in->old_is_exact)
        promoted = RTSSI_NO_TREND;
    if (RTSSI_RISE(r, gcs) == 0)
        promoted.at_most +=
            RTSSI_RISE(r, process_cpu_ns) < 1e7 * span ? 0 : RTSSI_LATEST(r, nursery_bytes) / span;
    promoted.has_slowed |= promoted.first.value > in->old[0] + HEAP_RESOLUTION &&
                           live->last.value > live->first.value + HEAP_RESOLUTION;
    promoted.at_least = promoted.rate = NAN;
    if (promoted.at_most < live->at_least / 1.25)
        live->at_least = live->rate = 0;
    else if (rtssi_grows(*live) && promoted.at_most > live->at_least)
        promoted.first.seconds = 0; /* Growth that is proved needs no long stretch to cap it. */
    narrow(live, promoted, span);
    if (live->at_least > live->at_most)
        live->at_most = 1.25 * live->at_least;
    live->at_least = rtssi_or(live->at_least, 0);
    if (!isnan(live->rate))
        live->rate = rtssi_least(live->rate, live->at_most);

    bool has_memory = !marks.lacks_memory && !measured.lacks_memory && !confirmed.lacks_memory;
    rtssi_series_release(&marks);
    rtssi_series_release(&measured);
    rtssi_series_release(&confirmed);
    return has_memory;
}

/* Memory outside the heap */

/*
 * The pages that were given back are counted only now and then. The count is out of date from when
 * the heap gives pages back, or the heap or the kernel may have taken some, until it next changes.
 */
static bool is_lazy_free_current(const rtssi_recording *r, size_t i, bool was_current)
{
    double heap = RTSSI_CHANGE(r, heap_bytes, i);
    if (RTSSI_CHANGE(r, process_lazy_free_bytes, i) != 0) /* Also where there is no count. */
        return true;
    if (heap < 0)
        return was_current && RTSSI_CHANGE(r, process_rss_bytes, i) < heap / 2;
    bool may_have_gone = heap > 0 || RTSSI_CHANGE(r, process_rss_bytes, i) < 0;
    return was_current && !(may_have_gone && RTSSI_AT(r, process_lazy_free_bytes, i) > 0);
}

/* Resident memory less what the runtime accounts for. */
static rtssi_trend trend_of_rest(const rtssi_recording *r, bool less_heap, bool heap_can_shrink)
{
    rtssi_series series = {0};
    double heap = NAN;
    bool is_current = true;
    for (size_t i = 0; i < r->count; i++) {
        heap = rtssi_most(heap_can_shrink ? NAN : heap, RTSSI_AT(r, heap_bytes, i));
        is_current = is_lazy_free_current(r, i, is_current);
        if (heap_can_shrink && !is_current)
            continue;
        double known = rtssi_or(RTSSI_AT(r, process_lazy_free_bytes, i), 0) +
                       rtssi_or(RTSSI_AT(r, stack_bytes, i), 0) +
                       rtssi_or(RTSSI_AT(r, metadata_bytes, i), 0) + (less_heap ? heap : 0);
        rtssi_series_add(&series, rtssi_seconds_at(r, i),
                         RTSSI_AT(r, process_rss_bytes, i) - known);
    }
    rtssi_series_smooth(&series);
    rtssi_trend trend = rtssi_trend_of(&series, less_heap ? HEAP_RESOLUTION : RESIDENT_RESOLUTION);
    rtssi_series_release(&series);
    return trend;
}

/* It can only be inferred, so the lower bound leaves out all that the heap might explain. */
static rtssi_trend measure_outside(const inputs *in, const rtssi_growth *growth)
{
    const rtssi_recording *r = in->r;
    bool is_exact =
        rtssi_model_for(r)->heap_is_resident && !isnan(RTSSI_LATEST(r, process_lazy_free_bytes));
    rtssi_trend outside = trend_of_rest(r, true, is_exact);
    rtssi_trend resident = trend_of_rest(r, false, false);
    if (!(outside.last.seconds - outside.first.seconds > 0.4 * rtssi_span(r)))
        outside = trend_of_rest(r, true, false);
    /* A runtime's own books grow with what it manages. */
    double in_doubt = 0.1 * (rtssi_most(growth->heap.last.value - growth->heap.first.value, 0) +
                             rtssi_most(RTSSI_RISE(r, stack_bytes), 0) +
                             rtssi_most(RTSSI_RISE(r, metadata_bytes), 0));
    double nursery = rtssi_or(RTSSI_LATEST(r, nursery_bytes), 0);
    if (!(RTSSI_AT(r, gcs, 0) > 0))
        in_doubt += nursery;
    /* A heap that was taken in advance becomes resident as it fills. ZGC maps its own three times.
     */
    if (!is_exact)
        in_doubt += rtssi_or(rtssi_most(RTSSI_LATEST(r, heap_bytes) - in->old[0] - nursery, NAN),
                             3 * RTSSI_LATEST(r, heap_bytes));
    double lower = outside.at_least - rtssi_most(in_doubt, 0) / rtssi_span(r);
    if (lower > resident.at_most)
        lower = resident.at_most;
    outside.at_least = rtssi_most(lower, 0);
    outside.at_most =
        is_exact ? rtssi_least(outside.at_most, rtssi_grows(outside) ? NAN : resident.at_most)
                 : resident.at_most;
    return outside;
}

bool rtssi_measure_growth(const rtssi_recording *r, rtssi_growth *growth)
{
    double *values = calloc(2 * r->count, sizeof *values);
    if (!values)
        return false;
    inputs in = {r, values, values + r->count,
                 RTSSI_LATEST(r, collector) != RTSS_COLLECTOR_NONMOVING};
    rtssi_live_after_major_gcs(r, in.collected);
    rtssi_old_data_of(r, in.old);
    *growth = (rtssi_growth){
        .old = RTSSI_NO_TREND,
        .old_now = NAN,
        .heap = rtssi_trend_of_field(r, offsetof(rtss_stats, heap_bytes), HEAP_RESOLUTION),
        .stacks = rtssi_trend_of_field(r, offsetof(rtss_stats, stack_bytes), HEAP_RESOLUTION),
        .metadata = rtssi_trend_of_field(r, offsetof(rtss_stats, metadata_bytes), HEAP_RESOLUTION),
    };
    for (size_t i = 0; i < r->count; i++)
        growth->old_now = rtssi_or(in.old[i], growth->old_now);
    bool has_memory = measure_live(&in, growth);
    growth->outside = measure_outside(&in, growth);
    free(values);
    return has_memory;
}
