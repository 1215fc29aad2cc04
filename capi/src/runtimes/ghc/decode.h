/* SPDX-License-Identifier: BSD-3-Clause */
/* From the bytes of GHC's structs to our fields, and whether those bytes can be believed. */
#ifndef RTSSI_GHC_DECODE_H
#define RTSSI_GHC_DECODE_H

#include "core/stats.h"
#include "runtimes/ghc/layout.h"

/* The +RTS options that give the figures their meaning. */
typedef struct rtssi_ghc_flags {
    uint32_t generations; /* 0 if the flags are not known. */
    bool nonmoving;
    uint32_t max_heap_blocks;                /* -M; 0 if there is no limit. */
    uint32_t nursery_blocks, min_old_blocks; /* -A, for each capability, and -O. */
    double old_factor, free_percent;         /* -F and -m. */
} rtssi_ghc_flags;

/* How much of RtsFlags rtssi_ghc_decode_flags() looks at. */
#define RTSSI_GHC_FLAGS_SIZE 96

/* Unknown flags, unless the bytes look like RtsFlags after hs_init. */
rtssi_ghc_flags rtssi_ghc_decode_flags(const rtssi_ghc_flags_layout *layout,
                                       const unsigned char *raw);

/*
 * Write the whole of `stats`, with the members of RTSStats that hold real values. `known` is what
 * the caller knows of RTSSI_GHC_THREADED and RTSSI_GHC_COLLECTED; the bytes tell the rest.
 */
void rtssi_ghc_decode(const rtssi_ghc_layout *layout, const unsigned char *raw, unsigned known,
                      rtss_stats *stats);

/* Rules for single words. These hold in mid-update too, so a breach means a wrong address. */
bool rtssi_ghc_is_well_formed(const rtss_stats *stats);

/* Rules between words. A breach means a wrong address, or a read in mid-update. */
bool rtssi_ghc_is_coherent(const rtss_stats *stats);

#endif
