/* SPDX-License-Identifier: BSD-3-Clause */
/* A condition on a sample, such as "allocated_bytes > 2GiB". */
#ifndef RTSSI_CONDITION_H
#define RTSSI_CONDITION_H

#include <stdbool.h>

#include <rtsstats/rtsstats.h>

typedef struct rtssi_condition {
    const char *text;
    const rtss_field *field;
    bool if_below, if_equal, if_above;
    long double limit; /* In the field's unit. */
} rtssi_condition;

/* NULL, or what is wrong with the text. */
const char *rtssi_condition_parse(const char *text, rtssi_condition *condition);

/* RTSS_ERR_ABSENT if the sample lacks the field. */
rtss_status rtssi_condition_test(const rtssi_condition *condition, const rtss_stats *stats,
                                 bool *holds);

/* The value of an option that takes a time. NULL, or what is allowed. */
const char *rtssi_seconds_parse(const char *text, int64_t *ns);

#endif
