/* SPDX-License-Identifier: BSD-3-Clause */
/* GHC's array of generations. A GC is running for as long as one of them has old blocks. */
#ifndef RTSSI_GHC_GENERATIONS_H
#define RTSSI_GHC_GENERATIONS_H

#include "runtimes/ghc/bss.h"

#define RTSSI_GHC_MAX_GENERATIONS 8
#define RTSSI_GHC_MAX_GENERATION_SIZE 448

/* Where the array is. */
typedef struct rtssi_ghc_generations {
    uint64_t address; /* 0 if it was not found. */
    uint32_t count, size;
} rtssi_ghc_generations;

/* `usual_size` is that of one generation in the release and way. -G1 gives no way to measure it. */
rtssi_ghc_generations rtssi_ghc_find_generations(const rtssi_ghc_bss *bss, rtssi_target *target,
                                                 uint64_t near, uint32_t usual_size);

/* A copy of the array, and the range that fills it. */
typedef struct rtssi_ghc_generations_copy {
    unsigned char bytes[RTSSI_GHC_MAX_GENERATIONS * RTSSI_GHC_MAX_GENERATION_SIZE];
} rtssi_ghc_generations_copy;

static inline rtssi_range rtssi_ghc_generations_range(const rtssi_ghc_generations *generations,
                                                      rtssi_ghc_generations_copy *copy)
{
    return (rtssi_range){generations->address, copy->bytes,
                         (size_t)generations->count * generations->size};
}

/* The members of one generation. Blocks have 4 KiB. */
typedef struct rtssi_ghc_generation {
    uint64_t blocks, words, large_blocks, large_words, compact_blocks;
    uint64_t max_blocks; /* It is collected once its blocks of all three kinds exceed this. */
    uint64_t threads, weak_pointers; /* The heads of two lists. */
    uint32_t collections;
    bool is_being_collected;
    bool is_marked, is_compacted; /* At its next collection. With neither, it is copied. */
} rtssi_ghc_generation;

rtssi_ghc_generation rtssi_ghc_generation_at(const rtssi_ghc_generations *generations,
                                             const rtssi_ghc_generations_copy *copy, size_t index);

/* Whether the copy still has the shape of the array, which the runtime frees as it shuts down. */
bool rtssi_ghc_are_generations(const rtssi_ghc_generations *generations,
                               const rtssi_ghc_generations_copy *copy);

/* The collections of all generations, which like `gcs` wrap at 32 bits. */
uint32_t rtssi_ghc_count_collections(const rtssi_ghc_generations *generations,
                                     const rtssi_ghc_generations_copy *copy);

bool rtssi_ghc_is_collecting(const rtssi_ghc_generations *generations,
                             const rtssi_ghc_generations_copy *copy);

#endif
