/* SPDX-License-Identifier: BSD-3-Clause */
/* The forms that a sample is printed in. They use only the library's public functions. */
#ifndef RTSSI_FORMAT_H
#define RTSSI_FORMAT_H

#include <rtsstats/rtsstats.h>

#include "core/pause.h"
#include "format/text.h"

/* Of the JSON and CSV forms, which users store. */
#define RTSSI_FORMAT_VERSION 1

/* What tells one result of `run` from another. */
typedef struct rtssi_labels {
    const char *name, *command; /* Each may be NULL. */
    bool has_exit_status;
    int exit_status; /* Negative for a signal. */
} rtssi_labels;

/* What was observed since the sample before. All is 0 if nothing was. */
typedef struct rtssi_interval {
    int64_t observed_ns;
    int64_t gc_ns;       /* -1 if GCs came too often to be sampled. */
    bool is_timed;       /* `gc_ns` is by the runtime's own clock. */
    rtssi_pause longest; /* Of the GCs that have ended. */
    int64_t running_ns;  /* For how long a GC that has not ended has run. */
} rtssi_interval;

typedef struct rtssi_sample {
    const rtss_stats *stats;
    const char *runtime_version; /* NULL if not known. */
    const rtss_stats *previous;  /* In a series, the last to show a new GC; NULL at first. */
    const rtss_stats *last;      /* For a row: the sample just before. May be NULL. */
    uint64_t missed;             /* For one collection: how many before it were not seen. */
    const char *metric_names;    /* For Prometheus: the set of names; NULL for our own. */
    const rtssi_labels *labels;  /* NULL if it has none. */
    bool is_of_run, is_partial;  /* The samples of `run` say whether they are the final totals. */
    rtssi_interval interval;     /* For a row. */
    bool shows_absent;           /* For the table: list the absent fields too. */
} rtssi_sample;

/* Add whole lines. A format with a heading puts it before the first sample. */
typedef void rtssi_formatter(rtssi_text *text, const rtssi_sample *sample);

rtssi_formatter rtssi_format_json;
rtssi_formatter rtssi_format_csv;
rtssi_formatter rtssi_format_isabelle;
rtssi_formatter rtssi_format_prometheus;
/* The set of names as we spell it, from any letter case; NULL if there is no such set. */
const char *rtssi_find_metric_names(const char *names);
rtssi_formatter rtssi_format_totals;     /* The few lines that sum up a run. */
rtssi_formatter rtssi_format_result_row; /* A line for a run, whose labels have its command. */
rtssi_formatter rtssi_format_summary;    /* The few lines that matter most in a sample. */
rtssi_formatter rtssi_format_table;      /* Those, and then a line for each field. */
rtssi_formatter rtssi_format_row;        /* A line for the sample, in the manner of vmstat. */

/* That text has no way to say "absent", so first ask for a field that it lacks; NULL if none. */
rtssi_formatter rtssi_format_gcstats;
const char *rtssi_gcstats_lacks(const rtss_stats *stats);

/* One collection, which is stats->gc. Only its own fields are printed. */
rtssi_formatter rtssi_format_gc_json;
rtssi_formatter rtssi_format_gc_csv;
rtssi_formatter rtssi_format_gc_row;

/* A value in a few characters. */
typedef struct rtssi_cell {
    char text[32];
} rtssi_cell;

/* A field's exact number, or its code's word. False if it is absent. */
bool rtssi_cell_exact(const rtss_stats *stats, const rtss_field *field, rtssi_cell *cell);

/* How far to trust gc.live_bytes: "" if it is exact or absent, "<=" for a bound, "~" for less. */
const char *rtssi_live_mark(const rtss_stats *stats);

/* A field for people, by its name; "-" if it is absent. */
rtssi_cell rtssi_cell_human(const rtss_stats *stats, const char *name);

/* Of an interval: the percentage of time in GC, and the longest pause. Each marks an estimate. */
rtssi_cell rtssi_cell_gc_share(const rtssi_interval *interval);
rtssi_cell rtssi_cell_longest_pause(const rtssi_interval *interval, const rtss_stats *stats);
/* The pause is shown as this once a GC has waited so long for threads to stop. */
#define RTSSI_STALL "STALL"
#define RTSSI_STALL_NS RTSSI_SECOND
/* CPU time as a percentage of one core, or from ten cores as "12x". Negative is absent. */
rtssi_cell rtssi_cell_cpu(double cores);

/* An amount for people, such as "12.3 MiB" or "450 ms". */
rtssi_cell rtssi_cell_bytes(double bytes);
rtssi_cell rtssi_cell_time(double ns);

#endif
