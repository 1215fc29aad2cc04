/* SPDX-License-Identifier: BSD-3-Clause */
/* Our own copy of the heap, and of the static closures, as they were at one moment. */
#ifndef RTSSI_GHC_COPY_H
#define RTSSI_GHC_COPY_H

#include "runtimes/ghc/heap/blocks.h"

/* The flags of a block, beside its rtssi_ghc_space. */
enum {
    GHC_SPACE_MASK = 15,
    GHC_STARTS_GROUP = 16,
    GHC_IS_STUB = 32,          /* It is part of a large byte array, of which we keep a header. */
    GHC_BLOCK_IS_COUNTED = 64, /* For the mark to set. */
};

/* Of a compact region's group we copy its header, and the object that stands for the region. */
#define GHC_COMPACT_COPY_LENGTH 128

typedef struct rtssi_ghc_block {
    uint32_t place; /* Its offset from its megablock's base; or the number of its stub. */
    uint16_t used;  /* In bytes, if it is pinned. */
    uint8_t flags;
} rtssi_ghc_block;

typedef struct rtssi_ghc_megablock {
    uint64_t base; /* An offset in the pool. */
    rtssi_ghc_block blocks[GHC_BLOCKS_IN_MEGABLOCK];
} rtssi_ghc_megablock;

typedef struct rtssi_ghc_stub {
    uint64_t words[GHC_BYTES_PAYLOAD];
} rtssi_ghc_stub;

/* The writable data of a module. */
typedef struct rtssi_ghc_statics {
    uint64_t start, end;
    uint64_t *words;
} rtssi_ghc_statics;

/* The groups that may hold pointers lie side by side in a pool. Start it as zeros, with `heap`. */
typedef struct rtssi_ghc_copy {
    rtssi_ghc_heap *heap;
    unsigned char *pool; /* The series owns it. */
    uint64_t length;     /* How much of the pool the plan takes. */
    uint32_t *number_of; /* For each megablock of the heap, 1 more than its place below; or 0. */
    rtssi_ghc_megablock *megablocks;
    size_t megablock_count, megablock_capacity;
    rtssi_ghc_stub *stubs;
    size_t stub_count, stub_capacity;
    rtssi_range *ranges; /* The plan. Until it is carried out, `into` is an offset in the pool. */
    size_t range_count, range_capacity;
    rtssi_ghc_statics *statics; /* In order of address. */
    size_t statics_count;
    uint64_t statics_bytes;
    uint64_t old_blocks;
    int64_t plan_ns; /* How long the last plan took. */
    bool is_full;    /* The heap has outgrown the pool. */
} rtssi_ghc_copy;

/* How many bytes a copy would take now. */
rtss_status rtssi_ghc_copy_measure(rtssi_ghc_copy *copy, uint64_t *bytes, rtss_error *error);

/*
 * Then do all else that can be done before the pause: get the memory from the kernel, with leave to
 * grow to `most_bytes`, and time a few reads in order to tell how long the copy will take.
 */
rtss_status rtssi_ghc_copy_prepare(rtssi_ghc_copy *copy, uint64_t most_bytes, int64_t *estimate_ns,
                                   rtss_error *error);

/* RTSS_ERR_ABSENT if the pool is full; or as rtssi_stop_check(). */
rtss_status rtssi_ghc_copy_take(rtssi_ghc_copy *copy, const rtssi_stop *stop, rtss_error *error);

void rtssi_ghc_copy_release(rtssi_ghc_copy *copy);

/* The megablock that has an address of the heap, or NULL. */
static inline rtssi_ghc_megablock *rtssi_ghc_megablock_at(const rtssi_ghc_copy *copy,
                                                          uint64_t address)
{
    uint32_t number = copy->number_of[(address - copy->heap->start) / GHC_MEGABLOCK_SIZE];
    return number ? &copy->megablocks[number - 1] : NULL;
}

static inline size_t rtssi_ghc_block_at(uint64_t address)
{
    return (size_t)(address % GHC_MEGABLOCK_SIZE / GHC_BLOCK_SIZE);
}

/* NULL if no module has its data there. */
const rtssi_ghc_statics *rtssi_ghc_statics_at(const rtssi_ghc_copy *copy, uint64_t address);

#endif
