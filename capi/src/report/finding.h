/* SPDX-License-Identifier: BSD-3-Clause */
/* What a report has to say, and its two forms. */
#ifndef RTSSI_REPORT_FINDING_H
#define RTSSI_REPORT_FINDING_H

#include <stdio.h>

#include "core/util.h"
#include "format/format.h"
#include "report/trend.h"

#define RTSSI_MOST_NAMES 4

/* Names from the tables, which live as long as those. */
typedef struct rtssi_names {
    struct {
        const char *text;
        size_t length;
    } items[RTSSI_MOST_NAMES];
    size_t count;
} rtssi_names;

/* An empty name, one that is there already and one too many are left out. */
void rtssi_names_add(rtssi_names *names, const char *text, size_t length);

typedef struct rtssi_finding {
    const char *id;
    bool is_growth;
    char headline[200];
    char reason[4000]; /* Lines. Each has a label, a colon and a space, and then its text. */
    double rate, at_least, at_most, seconds_to_limit;
    rtssi_names suspects, code;
    const char *retainer;
    const rtssi_model *model;
} rtssi_finding;

/* Each kind of finding is made at most twice, so this is room for all. */
#define RTSSI_MOST_FINDINGS 16

typedef struct rtssi_findings {
    const rtssi_model *model; /* Of the runtime that they are about. */
    rtssi_finding items[RTSSI_MOST_FINDINGS];
    size_t count;
} rtssi_findings;

RTSSI_PRINTF(3)
rtssi_finding *rtssi_add_finding(rtssi_findings *findings, const char *id, const char *headline,
                                 ...);

/* The same, with the headline "SUBJECT by RATE (BOUNDS)." and those figures. */
rtssi_finding *rtssi_add_growth(rtssi_findings *findings, const char *id, const char *subject,
                                rtssi_trend trend);

RTSSI_PRINTF(3)
void rtssi_add_line(rtssi_finding *finding, const char *label, const char *format, ...);
/* Nothing for NULL or "". */
void rtssi_add_text(rtssi_finding *finding, const char *label, const char *text);
/* The line "Code", if the finding has any. */
void rtssi_add_code_line(rtssi_finding *finding);

/* NULL if there is none with this id. */
const rtssi_finding *rtssi_finding_named(const rtssi_findings *findings, const char *id);

#define RTSSI_SIZE(bytes) (rtssi_cell_bytes(bytes).text)
#define RTSSI_DURATION(seconds) (rtssi_cell_time(1e9 * (seconds)).text)

void rtssi_print_findings(FILE *out, const rtssi_findings *findings);
/* One object on one line. The list of warnings ends in NULL. */
void rtssi_print_findings_json(FILE *out, const rtssi_findings *findings, const rtssi_recording *r,
                               const char *const *warnings);

#endif
