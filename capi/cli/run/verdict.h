/* SPDX-License-Identifier: BSD-3-Clause */
/* Judging the results of `run` by its conditions. */
#ifndef CLI_VERDICT_H
#define CLI_VERDICT_H

#include "run/results.h"

#define EXIT_THRESHOLD 122
#define EXIT_OWN_FAILURE 125

/* What the command line asks, as far as the verdict and its remedies depend on that. */
typedef struct gate {
    conditions conditions;
    bool asked_for_timing, has_os_fields;
} gate;

/* Judge every process, and say what is found. Returns 0 or one of the statuses above. */
int verdict_on(const gate *g, const results *all);

#endif
