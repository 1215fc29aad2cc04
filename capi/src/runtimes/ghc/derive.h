/* SPDX-License-Identifier: BSD-3-Clause */
/* The fields that GHC does not store, worked out from those that it does. */
#ifndef RTSSI_GHC_DERIVE_H
#define RTSSI_GHC_DERIVE_H

#include "runtimes/ghc/storage.h"

/*
 * Carry GHC's two 32-bit counts on from `previous`, the source's last sample (empty at first).
 * False if one went backwards.
 */
bool rtssi_ghc_widen_counts(rtss_stats *stats, const rtss_stats *previous);

/* The mutator's times, from totals that include start-up and date from `times_at`. */
void rtssi_ghc_derive_times(const rtssi_ghc_layout *layout, uint64_t times_at, rtss_stats *stats);

/* The rest, with rtssi_ghc_add_storage(). This finishes the sample and makes it `previous`. */
void rtssi_ghc_derive(rtssi_ghc_program *program, rtssi_ghc_flags flags,
                      const rtssi_ghc_storage_copy *storage, rtss_stats *stats,
                      rtss_stats *previous);

#endif
