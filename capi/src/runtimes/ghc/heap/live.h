/* SPDX-License-Identifier: BSD-3-Clause */
/* The live data of a program, which is paused while its heap is copied. */
#ifndef RTSSI_GHC_LIVE_H
#define RTSSI_GHC_LIVE_H

#include "runtimes/ghc/heap/mark.h"

/* Take a snapshot and mark it, and set the table's `paused_ns`. Release the ledger in either case.
 */
rtss_status rtssi_ghc_find_live(rtssi_ghc_heap *heap, rtssi_ghc_ledger *ledger, rtss_table *table,
                                rtss_error *error);

/* Fill the table `heap`. */
rtss_status rtssi_ghc_count_live(rtssi_ghc_heap *heap, rtss_table *table, rtss_error *error);

#endif
