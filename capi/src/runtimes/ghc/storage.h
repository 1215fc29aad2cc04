/* SPDX-License-Identifier: BSD-3-Clause */
/* The fields that come from GHC's flags and its storage manager, and not from its statistics. */
#ifndef RTSSI_GHC_STORAGE_H
#define RTSSI_GHC_STORAGE_H

#include "runtimes/ghc/decode.h"
#include "runtimes/ghc/program.h"

#define RTSSI_GHC_MAX_STORAGE_RANGES (1 + RTSSI_GHC_MAX_SIGNS + RTSSI_GHC_MAX_CAPABILITIES)

/* What one read copies. */
typedef struct rtssi_ghc_storage_copy {
    rtssi_ghc_generations_copy generations;
    uint64_t signs[RTSSI_GHC_MAX_SIGNS];
    rtssi_ghc_stamps stamps[RTSSI_GHC_MAX_CAPABILITIES];
    size_t stamp_count;
} rtssi_ghc_storage_copy;

/* Add the ranges that fill a copy, and return how many they are. */
size_t rtssi_ghc_storage_ranges(const rtssi_ghc_program *program, rtssi_ghc_storage_copy *copy,
                                rtssi_range *ranges);

/*
 * Add the fields to a sample that has all its others. `copy` is NULL if it could not be read.
 * `previous` is the source's last sample, whose figures hold while a major GC is running.
 */
void rtssi_ghc_add_storage(rtssi_ghc_program *program, const rtssi_ghc_flags *flags,
                           const rtssi_ghc_storage_copy *copy, const rtss_stats *previous,
                           rtss_stats *stats);

#endif
