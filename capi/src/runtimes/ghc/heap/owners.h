/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The order in which the retainers take the roots: what lasts longest comes first, and so owns the
 * data that it shares. That is the CAFs, the main thread, the stable pointers, and then the other
 * threads from the oldest on.
 */
#ifndef RTSSI_GHC_OWNERS_H
#define RTSSI_GHC_OWNERS_H

#include "runtimes/ghc/heap/cells.h"

/* Start it as zeros, with both markers set. */
typedef struct rtssi_ghc_owners {
    rtssi_ghc_marker *marker;
    rtssi_ghc_cells cells;
    struct rtssi_ghc_owner *threads;
    size_t thread_count, thread_capacity, followed_count;
    rtssi_index group_roots; /* By the text of a group's name. */
} rtssi_ghc_owners;

/* Once the marker has listed the threads. */
void rtssi_ghc_follow_first_owners(rtssi_ghc_owners *owners, rtssi_ghc_pointers stable_pointers);

/* The roots that the marker has listed since. */
void rtssi_ghc_follow_owners(rtssi_ghc_owners *owners);

/* Name the threads' roots, give the ledger its threads, and release the rest. */
void rtssi_ghc_owners_finish(rtssi_ghc_owners *owners);

#endif
