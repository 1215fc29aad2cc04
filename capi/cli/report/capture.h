/* SPDX-License-Identifier: BSD-3-Clause */
/* Recording a running process for `report --pid`. */
#ifndef RTSSI_CAPI_CLI_REPORT_CAPTURE_H
#define RTSSI_CAPI_CLI_REPORT_CAPTURE_H

#include "report/judge.h"
#include "source.h"

/* Without --for, a recording takes at least the first and at most the second. */
#define LEAST_SECONDS 30
#define MOST_SECONDS 60

#define MOST_SAMPLES 700
#define MOST_TABLES 256
#define MOST_WARNINGS 8

/* Set the first members, and leave the rest as zeros. */
typedef struct capture {
    rtss_source *source;
    int64_t span_ns;      /* 0 to go on until there is an answer. */
    int64_t max_pause_ns; /* 0 if the process may not be paused. */
    const char *symbols;
    FILE *saved; /* Gets each sample and table as a line of JSON. May be NULL. */

    rtssi_recording recording;
    rtssi_findings findings;
    const char *warnings[MOST_WARNINGS + 1];

    double *columns[sizeof(rtss_stats) / 8];
    rtssi_timed_table tables[MOST_TABLES];
    int64_t first_unix_ns;
    unsigned long long first_descriptors;
    unsigned refused; /* A bit for each kind of table that is not asked for again. */
    char warning_texts[MOST_WARNINGS][600];
} capture;

/* Record, and make the findings. Ctrl-C ends the recording early. Returns an exit status. */
int capture_run(capture *c);

void capture_release(capture *c);

#endif
