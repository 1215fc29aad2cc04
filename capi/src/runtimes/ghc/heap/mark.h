/* SPDX-License-Identifier: BSD-3-Clause */
/* Finding the live objects of a snapshot, from the roots that a major GC would start at. */
#ifndef RTSSI_GHC_MARK_H
#define RTSSI_GHC_MARK_H

#include "runtimes/ghc/heap/ledger.h"
#include "runtimes/ghc/heap/snapshot.h"

/*
 * This writes over the snapshot. If it does not make sense, `*damage` says why, for
 * rtssi_ghc_heap_refuse(). RTSS_ERR_ABSENT if it was taken in a concurrent GC.
 */
rtss_status rtssi_ghc_mark(rtssi_ghc_snapshot *snapshot, rtssi_ghc_ledger *ledger,
                           const char **damage, rtss_error *error);

#endif
