/* SPDX-License-Identifier: BSD-3-Clause */
/* Where the nurseries of all capabilities lie, so that a word of them can be chosen at random. */
#ifndef RTSSI_GHC_PROFILE_NURSERY_H
#define RTSSI_GHC_PROFILE_NURSERY_H

#include "runtimes/ghc/heap/heap.h"

/* Start it as zeros, and free `runs`. */
typedef struct rtssi_ghc_nursery {
    rtssi_span *runs; /* Of blocks that are neighbours. */
    size_t count, capacity;
    uint64_t bytes;
} rtssi_ghc_nursery;

/* List the blocks anew, as pinned objects take some away. False if memory ran out. */
bool rtssi_ghc_find_nursery(rtssi_ghc_heap *heap, rtssi_ghc_nursery *nursery);

/* The address of the word that a random number stands for; 0 if there are no blocks. */
uint64_t rtssi_ghc_nursery_word(const rtssi_ghc_nursery *nursery, uint64_t random);

#endif
