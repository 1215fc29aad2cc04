/* SPDX-License-Identifier: BSD-3-Clause */
/* The conditions of `run --fail-if`. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "format/condition.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    rtssi_condition condition;
    rtss_stats empty = RTSS_STATS_INIT;
    bool holds;
    if (text && !rtssi_condition_parse(text, &condition) &&
        (!isfinite(condition.limit) ||
         rtssi_condition_test(&condition, &empty, &holds) != RTSS_ERR_ABSENT))
        abort();
    free(text);
    return 0;
}
