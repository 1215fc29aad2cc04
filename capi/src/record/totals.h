/* SPDX-License-Identifier: BSD-3-Clause */
/* Adding collections up, with the meaning that GHC gives each total. */
#ifndef RTSSI_TOTALS_H
#define RTSSI_TOTALS_H

#include "core/stats.h"

typedef struct rtssi_totals {
    rtss_stats stats;
    uint64_t spoilt[4]; /* A mask of the totals that a GC has failed to add to. */
} rtssi_totals;

void rtssi_totals_start(rtssi_totals *totals, uint64_t gcs, uint64_t major_gcs, bool timing);

/* Number stats.gc, in which absent fields are zero, and add it in. */
void rtssi_totals_add_gc(rtssi_totals *totals);

#endif
