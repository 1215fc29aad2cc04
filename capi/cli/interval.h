/* SPDX-License-Identifier: BSD-3-Clause */
/* What the looks at a collector have shown since the last sample. */
#ifndef CLI_INTERVAL_H
#define CLI_INTERVAL_H

#include "format/format.h"
#include "source/source.h"

/* The source refers to this, so it must stay where it is. */
typedef struct interval_keeper {
    rtssi_observer earlier;
    rtssi_pause longest;
} interval_keeper;

void interval_start(interval_keeper *keeper, rtss_source *source);

/* End the interval, and start the next. */
rtssi_interval interval_take(interval_keeper *keeper, const rtss_source *source);

/* Make `sum` cover a later interval too. */
void interval_add(rtssi_interval *sum, const rtssi_interval *later);

#endif
