/* SPDX-License-Identifier: BSD-3-Clause */
/* Counting the objects in a copy of a group of blocks, live or not. */
#ifndef RTSSI_GHC_SCAN_H
#define RTSSI_GHC_SCAN_H

#include "runtimes/ghc/heap/blocks.h"
#include "runtimes/ghc/heap/tally.h"

#define GHC_SHAPES 1024

/* All that a census needs of an info table whose objects have one size and one name. */
typedef struct rtssi_ghc_shape {
    uint64_t info_pointer;
    uint32_t line;
    uint16_t words; /* 0 in an empty slot. */
    uint8_t family;
} rtssi_ghc_shape;

typedef struct rtssi_ghc_scan {
    rtssi_ghc_heap *heap;
    rtssi_ghc_tally tally;
    /* Of the old generations only, since a minor GC may move the young under our hands. */
    uint64_t scanned_bytes, unparsed_bytes;
    /* A cache, since no object can be found until the size of the one before it is known. */
    rtssi_ghc_shape shapes[GHC_SHAPES];
} rtssi_ghc_scan;

/* How much of the group's start must be copied; 0 if a census leaves the group out. */
uint64_t rtssi_ghc_scan_length(const rtssi_ghc_group *group);

/* `words` is that copy. */
void rtssi_ghc_scan_group(rtssi_ghc_scan *scan, const rtssi_ghc_group *group,
                          const uint64_t *words);

/* Whether a block of GHC_PINNED space has one array that GHC took for a large object. */
bool rtssi_ghc_is_large_size(uint64_t words);

#endif
