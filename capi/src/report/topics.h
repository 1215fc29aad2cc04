/* SPDX-License-Identifier: BSD-3-Clause */
/* The parts of a report. Each adds its findings, if it has any. */
#ifndef RTSSI_REPORT_TOPICS_H
#define RTSSI_REPORT_TOPICS_H

#include "report/finding.h"
#include "report/growth.h"

typedef struct rtssi_report {
    const rtssi_recording *r;
    const rtssi_model *model;
    rtssi_growth growth;
    double cores; /* The CPU time in each second. */
    bool is_stuck;
    char pid[24]; /* For the commands that a finding suggests. */
    rtssi_findings *findings;
} rtssi_report;

/* Returns whether the program is stuck. */
bool rtssi_report_progress(rtssi_report *report);

/* Threads that pile up, and a stack that is deep. Returns whether either grows, or may. */
bool rtssi_report_threads(rtssi_report *report);

/* `doubt` is why there can be no all-clear, or NULL. */
void rtssi_report_memory(rtssi_report *report, const char *doubt);

/* This also gives each finding of growth its time to the limit. */
void rtssi_report_limits(rtssi_report *report);

/* False if memory ran out. */
bool rtssi_report_time(rtssi_report *report);

/* What grew in the heap, who holds it, and its code. Returns the share of it that is pinned. */
double rtssi_add_suspects(const rtssi_report *report, rtssi_finding *finding, bool is_live);

/* Whether a frame or a module is the runtime's, or of the libraries that come with that. */
bool rtssi_is_library(const rtssi_model *model, const char *frame);

/* Add a stack's first frames that are the program's own, or else its first frame, to `code`. */
void rtssi_add_code_of_frames(rtssi_finding *finding, const char *frames, size_t most);

#endif
