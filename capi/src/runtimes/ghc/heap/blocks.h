/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The heap is made of megablocks of 1 MiB. Each opens with a descriptor for each of its blocks of
 * 4 KiB. Blocks are handed out in groups, and a giant group runs on through further megablocks.
 */
#ifndef RTSSI_GHC_BLOCKS_H
#define RTSSI_GHC_BLOCKS_H

#include "runtimes/ghc/heap/heap.h"

#define RTSSI_GHC_MAX_HEAP_TIB 4

#define GHC_BLOCKS_IN_MEGABLOCK ((unsigned)(GHC_MEGABLOCK_SIZE / GHC_BLOCK_SIZE))
/* The descriptors take the place of the blocks before the first. */
#define GHC_USABLE_BLOCKS (GHC_BLOCKS_IN_MEGABLOCK - GHC_FIRST_BLOCK)
#define GHC_DESCRIPTORS_SIZE (GHC_FIRST_BLOCK * GHC_BLOCK_SIZE)

/* What a group of blocks holds. */
typedef enum rtssi_ghc_space {
    GHC_UNUSED,   /* Nothing, or the runtime's own tables. */
    GHC_NURSERY,  /* Objects that were made since the last GC, and leftovers. */
    GHC_ORDINARY, /* Objects, one after another. */
    GHC_SEGMENT,  /* Objects in slots of one size, for the nonmoving collector. */
    GHC_LARGE,    /* One object. */
    GHC_PINNED,   /* Small byte arrays that never move. Any one keeps the whole block. */
    GHC_COMPACT,  /* Part of a compact region. */
} rtssi_ghc_space;

typedef struct rtssi_ghc_group {
    rtssi_ghc_space space;
    uint64_t start;
    uint64_t used;   /* In bytes. All of it, where the descriptor does not tell. */
    uint32_t blocks; /* At least 1. */
    uint16_t generation;
    bool is_pinned;     /* Of a large object: it is a byte array, which padding may precede. */
    uint8_t slot_class; /* Of a segment. */
} rtssi_ghc_group;

/* Whether the first descriptor at this address describes the block that it should. */
bool rtssi_ghc_is_megablock(rtssi_target *target, uint64_t address);

/* The group that a copy of a descriptor describes, given the address of its first block. */
rtssi_ghc_group rtssi_ghc_group_of(const rtssi_ghc_heap *heap, const unsigned char *descriptor,
                                   uint64_t start);

/* How many megablocks a group takes. */
uint64_t rtssi_ghc_megablocks_of(const rtssi_ghc_group *group);

/* The groups of one megablock. Start it with rtssi_ghc_groups_in(). */
typedef struct rtssi_ghc_groups {
    const rtssi_ghc_heap *heap;
    const unsigned char *descriptors;
    uint64_t megablock, block;
} rtssi_ghc_groups;

static inline rtssi_ghc_groups rtssi_ghc_groups_in(const rtssi_ghc_heap *heap, uint64_t megablock,
                                                   const unsigned char *descriptors)
{
    return (rtssi_ghc_groups){heap, descriptors, megablock, GHC_FIRST_BLOCK};
}

/* Go on to the group that has this block, whether it is in use or not. */
rtssi_ghc_group rtssi_ghc_group_with(rtssi_ghc_groups *groups, uint64_t block);

/* The next group that is in use, or false after the last. */
bool rtssi_ghc_next_group(rtssi_ghc_groups *groups, rtssi_ghc_group *group);

/*
 * Call `visit` for each megablock that is not wholly free or the tail of a giant group, with its
 * first group, until the result is not RTSS_OK. This reads only one descriptor of each.
 */
typedef rtss_status rtssi_ghc_megablock_visitor(uint64_t megablock, const rtssi_ghc_group *first,
                                                void *context, rtss_error *error);
rtss_status rtssi_ghc_visit_megablocks(const rtssi_ghc_heap *heap,
                                       rtssi_ghc_megablock_visitor *visit, void *context,
                                       rtss_error *error);

/*
 * The runtime's own count of the blocks in its old generations. A census or a mark that finds a
 * number far from it has misread the heap. Start it as {UINT64_MAX}.
 */
typedef struct rtssi_ghc_block_count {
    uint64_t least, most;
} rtssi_ghc_block_count;

/* Widen the count to allow for what the runtime says now. Call it before and after the walk. */
rtss_status rtssi_ghc_count_blocks(rtssi_ghc_heap *heap, rtssi_ghc_block_count *count,
                                   rtss_error *error);

/* How many blocks a group adds to that count. */
uint64_t rtssi_ghc_old_blocks_of(const rtssi_ghc_heap *heap, const rtssi_ghc_group *group);

/* Refuse the heap unless `found`, give or take `margin`, fits the count. */
rtss_status rtssi_ghc_check_blocks(const rtssi_ghc_heap *heap, rtssi_ghc_block_count count,
                                   uint64_t found, uint64_t margin, rtss_error *error);

/* The parts of one megablock to copy, each to its own offset in `copy`. Start it with no ranges. */
typedef struct rtssi_ghc_copy_plan {
    uint64_t megablock;
    unsigned char *copy;
    rtssi_range ranges[GHC_BLOCKS_IN_MEGABLOCK];
    size_t count;
} rtssi_ghc_copy_plan;

/* Add the first `length` bytes of a group. Groups are added in order, and neighbours are joined. */
void rtssi_ghc_plan_copy(rtssi_ghc_copy_plan *plan, const rtssi_ghc_group *group, uint64_t length);

/* How much of a large object's group holds its header, after any padding. */
static inline uint64_t rtssi_ghc_header_length(const rtssi_ghc_group *group)
{
    return RTSSI_MIN(group->used, group->is_pinned ? 2 * GHC_BLOCK_SIZE : 64);
}

#endif
