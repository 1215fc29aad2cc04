/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A program keeps what changes in cells: IORefs, MVars, TVars and queues. A thread that has read a
 * cell holds its data too, but only for a while, so the cells near a root are found first.
 */
#ifndef RTSSI_GHC_CELLS_H
#define RTSSI_GHC_CELLS_H

#include "runtimes/ghc/heap/marker.h"

#define RTSSI_GHC_MAX_CELLS_OF_A_ROOT 255

/* Start it as zeros, with `marker` set. */
typedef struct rtssi_ghc_cells {
    rtssi_ghc_marker *marker;
    rtssi_index seen;
    rtssi_ghc_addresses found; /* With the step of each. */
    /* These are of the current root. */
    uint32_t root;
    size_t visits, name_count;
    uint64_t names[RTSSI_GHC_MAX_CELLS_OF_A_ROOT];
} rtssi_ghc_cells;

/*
 * Look for the cells that the frames of a root lead to, through closures and records. The last
 * frame comes first. Cells of one name are numbered, as in "IORef #2". This marks nothing.
 */
void rtssi_ghc_find_cells(rtssi_ghc_cells *cells, uint32_t root, const rtssi_ghc_frame *frames,
                          size_t count);

/* Claim those that were found, and push what they hold. */
void rtssi_ghc_claim_cells(rtssi_ghc_cells *cells);

void rtssi_ghc_cells_release(rtssi_ghc_cells *cells);

#endif
