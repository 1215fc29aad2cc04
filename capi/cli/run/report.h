/* SPDX-License-Identifier: BSD-3-Clause */
/* What `run` writes and says, and its verdict on the conditions. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "format/condition.h"
#include "run/family.h"
#include "samples.h"

#define EXIT_THRESHOLD 122
#define EXIT_OWN_FAILURE 125
#define MAX_CONDITIONS 64

typedef struct report {
    sample_writer writer;
    rtssi_condition conditions[MAX_CONDITIONS];
    size_t condition_count;
    bool asked_for_timing;
    /* The rest starts as zero. */
    int output_status;
    bool has_written;
    rtss_stats written;
} report;

/* How a run went. */
typedef struct outcome {
    const family *family;
    pid_t command;
    int status;        /* The command's, as from wait(2). */
    int trace_refusal; /* The errno if tracing was forbidden, else 0. */
    bool has_started;  /* The command's program could be run. */
} outcome;

void report_sample(report *r, const reading *sample);

/* Write the totals and judge them. Returns an exit status, or 0 if the command's own stands. */
int report_outcome(report *r, const outcome *result);

#endif
