/* SPDX-License-Identifier: BSD-3-Clause */
/* Our own copy of the whole heap, and of the static closures, as they were at one moment. */
#ifndef RTSSI_GHC_COPY_H
#define RTSSI_GHC_COPY_H

#include "runtimes/ghc/heap/blocks.h"

/* Each block has a byte with its rtssi_ghc_space and these flags. */
enum {
    GHC_SPACE_MASK = 15,
    GHC_STARTS_GROUP = 16,
    GHC_BLOCK_IS_COUNTED = 32, /* For the mark to set. */
};

/* The writable data of a module. */
typedef struct rtssi_ghc_statics {
    uint64_t start, end;
    uint64_t *words;
} rtssi_ghc_statics;

/*
 * Each megablock in use gets a slot of a pool. A slot opens with the bytes of its blocks, where the
 * megablock has descriptors that GHC does not use. Start it as zeros, with `heap` set.
 */
typedef struct rtssi_ghc_copy {
    rtssi_ghc_heap *heap;
    unsigned char *pool;
    size_t slot_count, slot_capacity;
    uint32_t *slot_of;          /* For each megablock of the heap, 1 more than its slot; or 0. */
    rtssi_ghc_statics *statics; /* In order of address. */
    size_t statics_count;
    uint64_t statics_bytes;
    uint64_t old_blocks;
    bool is_full; /* The heap has outgrown the pool. */
} rtssi_ghc_copy;

/* How many bytes a copy would take now. */
rtss_status rtssi_ghc_copy_measure(rtssi_ghc_heap *heap, uint64_t *bytes, rtss_error *error);

/*
 * Do all that can be done before the pause: get `bytes` of memory from the kernel, with leave to
 * grow to `most_bytes`, and time a few reads in order to tell how long the copy will take.
 */
rtss_status rtssi_ghc_copy_prepare(rtssi_ghc_copy *copy, uint64_t bytes, uint64_t most_bytes,
                                   int64_t *estimate_ns, rtss_error *error);

/* RTSS_ERR_ABSENT if the pool is full; or as rtssi_stop_check(). */
rtss_status rtssi_ghc_copy_take(rtssi_ghc_copy *copy, const rtssi_stop *stop, rtss_error *error);

void rtssi_ghc_copy_release(rtssi_ghc_copy *copy);

/* The slot that has an address of the heap, or NULL. */
static inline unsigned char *rtssi_ghc_slot_at(const rtssi_ghc_copy *copy, uint64_t address)
{
    uint32_t slot = copy->slot_of[(address - copy->heap->start) / GHC_MEGABLOCK_SIZE];
    return slot ? copy->pool + (slot - 1) * GHC_MEGABLOCK_SIZE : NULL;
}

static inline size_t rtssi_ghc_block_at(uint64_t address)
{
    return (size_t)(address % GHC_MEGABLOCK_SIZE / GHC_BLOCK_SIZE);
}

/* NULL if no module has its data there. */
const rtssi_ghc_statics *rtssi_ghc_statics_at(const rtssi_ghc_copy *copy, uint64_t address);

#endif
