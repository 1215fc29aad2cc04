/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/blocks.h"

/* Offsets in GHC's block descriptor, bdescr. */
enum {
    START = 0,
    FREE = 8, /* All ones if the group is not allocated. A segment has its slot class here. */
    GENERATION = 32,
    GENERATION_NUMBER = 40,
    FLAGS = 46,
    BLOCKS = 48,
};

enum {
    BF_EVACUATED = 1,
    BF_LARGE = 2,
    BF_PINNED = 4,
    BF_COMPACT = 512,
    BF_NONMOVING = 1024,
};

#define USABLE_BLOCKS (GHC_BLOCKS_IN_MEGABLOCK - GHC_FIRST_BLOCK)
#define FIRST_DESCRIPTOR (GHC_FIRST_BLOCK * GHC_DESCRIPTOR_SIZE)
#define SEGMENT_BLOCKS 8
#define DESCRIPTORS_PER_READ 128

static uint16_t load16(const unsigned char *bytes)
{
    uint16_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

bool rtssi_ghc_is_megablock(rtssi_target *target, uint64_t address)
{
    return rtssi_target_follow(target, address + FIRST_DESCRIPTOR) ==
           address + GHC_DESCRIPTORS_SIZE;
}

static rtssi_ghc_space space_of(const rtssi_ghc_group *group, unsigned flags)
{
    if (flags & BF_COMPACT)
        return GHC_COMPACT;
    if (flags & BF_LARGE)
        return group->is_pinned && group->blocks == 1 ? GHC_PINNED : GHC_LARGE;
    if (flags & BF_NONMOVING)
        return group->blocks == SEGMENT_BLOCKS ? GHC_SEGMENT : GHC_UNUSED;
    return group->generation == 0 && !(flags & BF_EVACUATED) ? GHC_NURSERY : GHC_ORDINARY;
}

rtssi_ghc_group rtssi_ghc_group_of(const rtssi_ghc_heap *heap, const unsigned char *descriptor,
                                   uint64_t start)
{
    const rtssi_ghc_generations *generations = &heap->program->generations;
    unsigned flags = load16(descriptor + FLAGS);
    uint64_t free_pointer = rtssi_load64(descriptor + FREE);
    rtssi_ghc_group group = {.start = start,
                             .blocks = rtssi_load32(descriptor + BLOCKS),
                             .generation = load16(descriptor + GENERATION_NUMBER),
                             .is_pinned = flags & BF_PINNED,
                             .slot_class = descriptor[FREE]};
    uint64_t size = group.blocks * GHC_BLOCK_SIZE;
    uint64_t offset = start % GHC_MEGABLOCK_SIZE;
    bool fits = offset == GHC_DESCRIPTORS_SIZE ? size <= heap->end - start
                                               : offset + size <= GHC_MEGABLOCK_SIZE;
    if (rtssi_load64(descriptor + START) != start || group.blocks == 0 || !fits)
        return (rtssi_ghc_group){.start = start, .blocks = 1};
    /* The blocks of the runtime's own tables belong to no generation. */
    uint64_t generation = generations->address + (uint64_t)group.generation * generations->size;
    if (free_pointer == UINT64_MAX || group.generation >= generations->count ||
        rtssi_load64(descriptor + GENERATION) != generation)
        return group;

    group.space = space_of(&group, flags);
    bool knows_its_end =
        group.space == GHC_ORDINARY || group.space == GHC_LARGE || group.space == GHC_PINNED;
    group.used = knows_its_end ? free_pointer - start : size;
    if (group.used > size)
        group.space = GHC_UNUSED;
    return group;
}

uint64_t rtssi_ghc_megablocks_of(const rtssi_ghc_group *group)
{
    return ((uint64_t)group->blocks + GHC_FIRST_BLOCK - 1) / GHC_BLOCKS_IN_MEGABLOCK + 1;
}

rtssi_ghc_group rtssi_ghc_step(rtssi_ghc_groups *groups)
{
    rtssi_ghc_group group =
        rtssi_ghc_group_of(groups->heap, groups->descriptors + groups->block * GHC_DESCRIPTOR_SIZE,
                           groups->megablock + groups->block * GHC_BLOCK_SIZE);
    groups->block += group.blocks;
    return group;
}

bool rtssi_ghc_next_group(rtssi_ghc_groups *groups, rtssi_ghc_group *group)
{
    while (groups->block < GHC_BLOCKS_IN_MEGABLOCK) {
        *group = rtssi_ghc_step(groups);
        if (group->space != GHC_UNUSED)
            return true;
    }
    return false;
}

rtss_status rtssi_ghc_visit_megablocks(const rtssi_ghc_heap *heap,
                                       rtssi_ghc_megablock_visitor *visit, void *context,
                                       rtss_error *error)
{
    unsigned char descriptors[DESCRIPTORS_PER_READ][GHC_DESCRIPTOR_SIZE];
    rtssi_range ranges[DESCRIPTORS_PER_READ];
    rtss_status status = RTSS_OK;
    for (uint64_t next = heap->start; next < heap->end && status == RTSS_OK;) {
        uint64_t first = next;
        size_t count =
            (size_t)RTSSI_MIN((heap->end - first) / GHC_MEGABLOCK_SIZE, DESCRIPTORS_PER_READ);
        for (size_t i = 0; i < count; i++)
            ranges[i] = (rtssi_range){first + i * GHC_MEGABLOCK_SIZE + FIRST_DESCRIPTOR,
                                      descriptors[i], GHC_DESCRIPTOR_SIZE};
        status = rtssi_target_read(heap->target, ranges, count, error);

        for (size_t i = 0; i < count && status == RTSS_OK;
             i = (size_t)((next - first) / GHC_MEGABLOCK_SIZE)) {
            uint64_t start = next + GHC_DESCRIPTORS_SIZE;
            rtssi_ghc_group group = rtssi_ghc_group_of(heap, descriptors[i], start);
            bool is_used = group.space != GHC_UNUSED;
            if (is_used || (group.blocks < USABLE_BLOCKS && rtssi_load64(descriptors[i]) == start))
                status = visit(next, &group, context, error);
            /* A free megablock may hold a stale count, so those are passed one at a time. */
            next += (is_used ? rtssi_ghc_megablocks_of(&group) : 1) * GHC_MEGABLOCK_SIZE;
        }
    }
    return status;
}

void rtssi_ghc_plan_copy(rtssi_ghc_copy_plan *plan, const rtssi_ghc_group *group, uint64_t length)
{
    rtssi_range *last = plan->count > 0 ? &plan->ranges[plan->count - 1] : NULL;
    /* To copy a small gap too is quicker than to start another range. */
    if (last && group->start - (last->address + last->length) <= 2 * GHC_BLOCK_SIZE)
        last->length = (size_t)(group->start + length - last->address);
    else
        plan->ranges[plan->count++] = (rtssi_range){
            group->start, plan->copy + (group->start - plan->megablock), (size_t)length};
}
