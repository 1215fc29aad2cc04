/* SPDX-License-Identifier: BSD-3-Clause */
#include "report/recording.h"

#include "core/stats.h"
#include "format/tables.h"

double rtssi_latest(const rtssi_recording *r, size_t offset)
{
    for (size_t i = r->columns[offset / 8] ? r->count : 0; i-- > 0;)
        if (!isnan(rtssi_value_at(r, offset, i)))
            return rtssi_value_at(r, offset, i);
    return NAN;
}

double rtssi_rise(const rtssi_recording *r, size_t offset)
{
    size_t first = 0;
    while (first < r->count && isnan(rtssi_value_at(r, offset, first)))
        first++;
    return rtssi_latest(r, offset) - rtssi_value_at(r, offset, first);
}

static rtss_stats empty_sample(void)
{
    rtss_stats stats;
    memset(&stats, 0, sizeof stats);
    stats.size = sizeof stats;
    return stats;
}

static void set_if_known(rtss_stats *stats, size_t offset, double value)
{
    if (value >= 0 && value < 0x1p63)
        rtssi_set(stats, offset, (uint64_t)value);
}

rtss_stats rtssi_latest_sample(const rtssi_recording *r)
{
    rtss_stats stats = empty_sample();
    const rtss_field *field;
    for (size_t i = 0; (field = rtss_field_at(i)); i++)
        set_if_known(&stats, field->offset, rtssi_latest(r, field->offset));
    return stats;
}

const rtssi_model *rtssi_model_for(const rtssi_recording *r)
{
    return rtssi_model_of((uint64_t)rtssi_or(RTSSI_AT(r, runtime, 0), 0));
}

rtssi_recording rtssi_without_exit(const rtssi_recording *r)
{
    rtssi_recording shorter = *r;
    shorter.count -= r->ends_with_totals && r->count > 1;
    /* `watch` may catch that GC too. So a fall counts only once the program has outlived it. */
    size_t last = shorter.count - 1;
    size_t since = RTSSI_CHANGE(r, major_gcs, last) > 0 ? last : last - 1;
    if (last > 2 && RTSSI_AT(r, gc.major, last) == 1 && RTSSI_CHANGE(r, major_gcs, since) > 0 &&
        RTSSI_AT(r, gc.live_bytes, last) < RTSSI_AT(r, gc.live_bytes, since - 1) / 2)
        shorter.count = since;
    return shorter;
}

static bool is_of_kind(const rtss_table *table, rtssi_table_kind kind)
{
    static const char *const names[] = {"heap",   "heap",        "retainers",         "threads",
                                        "stacks", "cpu_profile", "allocation_profile"};
    return strcmp(rtssi_text_in(table, "table", 0), names[kind]) == 0 &&
           (strcmp(rtssi_text_in(table, "method", 0), "live") == 0) == (kind == RTSSI_MARK);
}

const rtssi_timed_table *rtssi_next_table(const rtssi_recording *r, rtssi_table_kind kind,
                                          const rtssi_timed_table *previous)
{
    for (size_t i = previous ? (size_t)(previous - r->tables) + 1 : 0; i < r->table_count; i++)
        if (is_of_kind(r->tables[i].table, kind))
            return &r->tables[i];
    return NULL;
}

const rtssi_timed_table *rtssi_last_table(const rtssi_recording *r, rtssi_table_kind kind)
{
    for (size_t i = r->table_count; i-- > 0;)
        if (is_of_kind(r->tables[i].table, kind))
            return &r->tables[i];
    return NULL;
}

double rtssi_amount_in(const rtss_table *table, const char *name, size_t row)
{
    rtss_value value;
    return rtss_table_get(table, name, row, &value) == RTSS_OK ? (double)value.integer : NAN;
}

void rtssi_live_after_major_gcs(const rtssi_recording *r, double *values)
{
    bool has_own = false;
    bool was_due = false;
    for (size_t i = 0; i < r->count; i++) {
        double majors = RTSSI_CHANGE(r, major_gcs, i);
        values[i] = majors > 0 ? RTSSI_AT(r, major_live_bytes, i) : NAN;
        has_own |= !isnan(values[i]);
        was_due |= majors == 1 || (majors > 0 && RTSSI_AT(r, gc.major, i) == 1);
    }
    bool has_total = !isnan(RTSSI_LATEST(r, cumulative_live_bytes));
    /* A source that gives no figure even just after a major GC knows its total to be poor. */
    bool trusts_total =
        (has_own || !was_due) && RTSSI_LATEST(r, collector) != RTSS_COLLECTOR_NONMOVING;
    for (size_t i = 0; i < r->count; i++) {
        double majors = RTSSI_CHANGE(r, major_gcs, i);
        double total = RTSSI_CHANGE(r, cumulative_live_bytes, i);
        if (!(majors > 0) || !isnan(values[i]))
            continue;
        if (!has_own && !has_total)
            values[i] = RTSSI_AT(r, major_live_estimate_bytes, i);
        else if (trusts_total && total > 0)
            values[i] = total / majors;
    }
}

void rtssi_old_data_of(const rtssi_recording *r, double *values)
{
    static const size_t used[] = {
        offsetof(rtss_stats, gcs),
        offsetof(rtss_stats, gc.live_bytes),
        offsetof(rtss_stats, old_bytes),
        offsetof(rtss_stats, heap_bytes),
        offsetof(rtss_stats, heap_free_last_gc_bytes),

    };
    /* A collector that has this measure at each GC keeps to it: a change would look like growth. */
    double collector = RTSSI_LATEST(r, collector);
    bool needs_live = !isnan(RTSSI_LATEST(r, gc.live_bytes)) && collector != RTSS_COLLECTOR_G1;
    for (size_t i = 0; i < r->count; i++) {
        rtss_stats stats = empty_sample();
        for (size_t field = 0; field < RTSSI_COUNT(used); field++)
            set_if_known(&stats, used[field], rtssi_value_at(r, used[field], i));
        double old = rtssi_old_data(&stats);
        values[i] = old < 0 || (needs_live && !RTSS_HAS(&stats, gc.live_bytes)) ? NAN : old;
    }
}

/*
 * A sample has the time of the last GC alone, and the total of all. The observer's figure is a
 * maximum since it began, so it is news only where it rises. It also rises while a GC runs, so it
 * is read only when one has ended, and at the end.
 */
void rtssi_pause_bounds(const rtssi_recording *r, double *least, double *most)
{
    double observed_before = 0;
    for (size_t i = 0; i < r->count; i++) {
        double gcs = RTSSI_CHANGE(r, gcs, i);
        double total = gcs > 0 && RTSSI_CHANGE(r, gc_elapsed_ns, i) >= 0
                           ? RTSSI_CHANGE(r, gc_elapsed_ns, i)
                           : NAN;
        double last = gcs > 0 ? RTSSI_AT(r, gc.elapsed_ns, i) : NAN;
        double observed =
            gcs > 0 || i + 1 == r->count ? RTSSI_AT(r, observed_max_pause_ns, i) : NAN;
        double at_least = rtssi_most(last, total / (gcs > 0 ? gcs : NAN));
        if (observed > observed_before)
            at_least = rtssi_most(at_least, observed_before = observed);
        least[i] = at_least / 1e9;
        most[i] = rtssi_most(total - rtssi_or(last, 0), at_least) / 1e9;
    }
}
