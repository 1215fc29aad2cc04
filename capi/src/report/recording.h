/* SPDX-License-Identifier: BSD-3-Clause */
/* The samples and tables of one process, from which a report is made. */
#ifndef RTSSI_REPORT_RECORDING_H
#define RTSSI_REPORT_RECORDING_H

#include <math.h>
#include <stdbool.h>

#include <rtsstats/table.h>

#include "source/model.h"

typedef struct rtssi_timed_table {
    rtss_table *table;
    double seconds; /* When it was made, from the first sample. */
} rtssi_timed_table;

/* It owns nothing. Where a number is not known, here and in all of this folder, it is NaN. */
typedef struct rtssi_recording {
    size_t count; /* Of samples; at least one. */
    /* A value for each sample, by the field's offset in words. NULL for a field that none has. */
    const double *columns[sizeof(rtss_stats) / 8];
    const rtssi_timed_table *tables; /* In order of time. */
    size_t table_count;
    const char *runtime_version; /* May be NULL. */
    bool has_ended;              /* The process ended at the last sample. */
    bool ends_with_totals;       /* The last sample is that of `run`, from after the exit. */
} rtssi_recording;

#define RTSSI_AT(r, field, i) rtssi_value_at(r, offsetof(rtss_stats, field), i)
/* From the sample before this one. */
#define RTSSI_CHANGE(r, field, i) (RTSSI_AT(r, field, i) - RTSSI_AT(r, field, (i)-1))
#define RTSSI_LATEST(r, field) rtssi_latest(r, offsetof(rtss_stats, field))
/* From the first value that is known to the last. */
#define RTSSI_RISE(r, field) rtssi_rise(r, offsetof(rtss_stats, field))

static inline double rtssi_value_at(const rtssi_recording *r, size_t offset, size_t i)
{
    return r->columns[offset / 8] && i < r->count ? r->columns[offset / 8][i] : NAN;
}

double rtssi_latest(const rtssi_recording *r, size_t offset);
double rtssi_rise(const rtssi_recording *r, size_t offset);

/* Each passes over a number that is not known. */
static inline double rtssi_least(double a, double b)
{
    return isnan(a) || b < a ? b : a;
}

static inline double rtssi_most(double a, double b)
{
    return isnan(a) || b > a ? b : a;
}

static inline double rtssi_or(double a, double b)
{
    return isnan(a) ? b : a;
}

static inline double rtssi_seconds_at(const rtssi_recording *r, size_t i)
{
    return (RTSSI_AT(r, sampled_ns, i) - RTSSI_AT(r, sampled_ns, 0)) / 1e9;
}

static inline double rtssi_span(const rtssi_recording *r)
{
    return rtssi_seconds_at(r, r->count - 1);
}

/* Each field's latest value. */
rtss_stats rtssi_latest_sample(const rtssi_recording *r);
const rtssi_model *rtssi_model_for(const rtssi_recording *r);

/* The same, less the GC at a program's exit, which frees all that the program kept. */
rtssi_recording rtssi_without_exit(const rtssi_recording *r);

/* The kinds of table. A mark is a census of live data. */
typedef enum rtssi_table_kind {
    RTSSI_CENSUS,
    RTSSI_MARK,
    RTSSI_RETAINERS,
    RTSSI_THREADS,
    RTSSI_STACKS,
    RTSSI_CPU_PROFILE,
    RTSSI_ALLOCATION_PROFILE,
} rtssi_table_kind;

/* The next table of a kind after `previous`, or for NULL the first. Each is NULL if there is none.
 */
const rtssi_timed_table *rtssi_next_table(const rtssi_recording *r, rtssi_table_kind kind,
                                          const rtssi_timed_table *previous);
const rtssi_timed_table *rtssi_last_table(const rtssi_recording *r, rtssi_table_kind kind);
#define RTSSI_EACH_TABLE(each, r, kind)                                                            \
    for (const rtssi_timed_table *(each) = NULL; ((each) = rtssi_next_table(r, kind, each));)

/* A number in a table. */
double rtssi_amount_in(const rtss_table *table, const char *name, size_t row);

/* The rest derive a value for each sample. */

/* Live data after the major GCs since the sample before: their mean, if there were several. */
void rtssi_live_after_major_gcs(const rtssi_recording *r, double *values);

/* As rtssi_old_data(). */
void rtssi_old_data_of(const rtssi_recording *r, double *values);

/* The least and the most seconds that the longest pause since the sample before can have taken. */
void rtssi_pause_bounds(const rtssi_recording *r, double *least, double *most);

#endif
