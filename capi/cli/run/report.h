/* SPDX-License-Identifier: BSD-3-Clause */
/* What `run` writes and says. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include <sys/types.h>

#include "run/verdict.h"
#include "samples.h"

typedef struct report {
    sample_writer writer;
    gate gate;
    const char *name; /* NULL if not given. */
    bool is_labelled; /* What is written has a name, a command and an exit status. */
    bool is_quiet;
    /* The rest starts as zero. */
    int output_status;
    bool has_written;
    reading written;
} report;

/* How a run went. */
typedef struct outcome {
    const results *results;
    pid_t command;
    int status;        /* The command's, as from wait(2). */
    int trace_refusal; /* The errno if tracing was forbidden, else 0. */
    bool has_started;  /* The command's program could be run. */
} outcome;

void report_sample(report *r, const reading *sample);

/* Write the totals and judge them. Returns an exit status, or 0 if the command's own stands. */
int report_outcome(report *r, const outcome *run);

#endif
