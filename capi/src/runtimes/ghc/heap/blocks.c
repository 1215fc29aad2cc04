/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/blocks.h"

#include <inttypes.h>
#include <stdio.h>

#define FIRST_DESCRIPTOR (GHC_FIRST_BLOCK * GHC_DESCRIPTOR_SIZE)

#define DESCRIPTORS_PER_READ 128
#define BLOCKS_IN_FLUX 64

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

static rtssi_ghc_space space_of(const rtssi_ghc_group *group, unsigned flags, uint64_t free_pointer)
{
    if (flags & GHC_BF_COMPACT)
        return GHC_COMPACT;
    if (flags & GHC_BF_LARGE)
        return group->is_pinned && group->blocks == 1 ? GHC_PINNED : GHC_LARGE;
    /* The class of a segment's slots takes the place of its free pointer, unless it is a spare. */
    if (flags & GHC_BF_NONMOVING)
        return group->blocks == GHC_SEGMENT_BLOCKS && free_pointer != group->start ? GHC_SEGMENT
                                                                                   : GHC_UNUSED;
    return group->generation == 0 && !(flags & GHC_BF_EVACUATED) ? GHC_NURSERY : GHC_ORDINARY;
}

rtssi_ghc_group rtssi_ghc_group_of(const rtssi_ghc_heap *heap, const unsigned char *descriptor,
                                   uint64_t start)
{
    const rtssi_ghc_generations *generations = &heap->program->generations;
    unsigned flags = load16(descriptor + GHC_BD_FLAGS);
    uint64_t free_pointer = rtssi_load64(descriptor + GHC_BD_FREE);
    rtssi_ghc_group group = {.start = start,
                             .blocks = rtssi_load32(descriptor + GHC_BD_BLOCKS),
                             .generation = load16(descriptor + GHC_BD_GENERATION_NUMBER),
                             .is_pinned = flags & GHC_BF_PINNED,
                             .slot_class = descriptor[GHC_BD_SLOT_CLASS]};
    uint64_t size = group.blocks * GHC_BLOCK_SIZE;
    uint64_t offset = start % GHC_MEGABLOCK_SIZE;
    bool fits = offset == GHC_DESCRIPTORS_SIZE ? size <= heap->end - start
                                               : offset + size <= GHC_MEGABLOCK_SIZE;
    if (rtssi_load64(descriptor + GHC_BD_START) != start || group.blocks == 0 || !fits)
        return (rtssi_ghc_group){.start = start, .blocks = 1};
    /* The blocks of the runtime's own tables belong to no generation. */
    uint64_t generation = generations->address + (uint64_t)group.generation * generations->size;
    if (free_pointer == UINT64_MAX || group.generation >= generations->count ||
        rtssi_load64(descriptor + GHC_BD_GENERATION) != generation)
        return group;

    group.space = space_of(&group, flags, free_pointer);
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

static rtssi_ghc_group step(rtssi_ghc_groups *groups)
{
    rtssi_ghc_group group =
        rtssi_ghc_group_of(groups->heap, groups->descriptors + groups->block * GHC_DESCRIPTOR_SIZE,
                           groups->megablock + groups->block * GHC_BLOCK_SIZE);
    groups->block += group.blocks;
    return group;
}

rtssi_ghc_group rtssi_ghc_group_with(rtssi_ghc_groups *groups, uint64_t block)
{
    for (;;) {
        /* Most groups are of one block, which a look at its length is enough to pass. */
        const unsigned char *lengths = groups->descriptors + GHC_BD_BLOCKS;
        while (groups->block < block &&
               rtssi_load32(lengths + groups->block * GHC_DESCRIPTOR_SIZE) <= 1)
            groups->block++;
        rtssi_ghc_group group = step(groups);
        if (groups->block > block)
            return group;
    }
}

bool rtssi_ghc_next_group(rtssi_ghc_groups *groups, rtssi_ghc_group *group)
{
    while (groups->block < GHC_BLOCKS_IN_MEGABLOCK) {
        *group = step(groups);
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
        const rtssi_region *region = rtssi_map_region_from(rtssi_target_map(heap->target), next);
        if (!region)
            break;
        if (!region->writable ||
            region->start > next) { /* The debug runtime unmaps what it frees. */
            uint64_t hole_end = region->start > next ? region->start : region->end;
            next = (hole_end + GHC_MEGABLOCK_SIZE - 1) / GHC_MEGABLOCK_SIZE * GHC_MEGABLOCK_SIZE;
            continue;
        }
        uint64_t first = next;
        size_t count = (size_t)RTSSI_MIN(
            (RTSSI_MIN(heap->end, region->end) - first - 1) / GHC_MEGABLOCK_SIZE + 1,
            DESCRIPTORS_PER_READ);
        for (size_t i = 0; i < count; i++)
            ranges[i] = (rtssi_range){first + i * GHC_MEGABLOCK_SIZE + FIRST_DESCRIPTOR,
                                      descriptors[i], GHC_DESCRIPTOR_SIZE};
        status = rtssi_target_read(heap->target, ranges, count, error);

        for (size_t i = 0; i < count && status == RTSS_OK;
             i = (size_t)((next - first) / GHC_MEGABLOCK_SIZE)) {
            uint64_t start = next + GHC_DESCRIPTORS_SIZE;
            rtssi_ghc_group group = rtssi_ghc_group_of(heap, descriptors[i], start);
            bool is_used = group.space != GHC_UNUSED;
            if (is_used ||
                (group.blocks < GHC_USABLE_BLOCKS && rtssi_load64(descriptors[i]) == start))
                status = visit(next, &group, context, error);
            /* A free megablock may hold a stale count, so those are passed one at a time. */
            next += (is_used ? rtssi_ghc_megablocks_of(&group) : 1) * GHC_MEGABLOCK_SIZE;
        }
    }
    return status;
}

/*
 * The generations leave out the blocks that the collector is still filling. The statistics have
 * those, but also the young data, and they lack what a running GC has promoted from the nursery.
 */
rtss_status rtssi_ghc_count_blocks(rtssi_ghc_heap *heap, rtssi_ghc_block_count *count,
                                   rtss_error *error)
{
    const rtssi_ghc_program *program = heap->program;
    unsigned char raw[RTSSI_GHC_MAX_SIZE];
    rtss_status status = rtssi_ghc_heap_look(heap, error);
    if (status == RTSS_OK)
        status = rtssi_target_read(
            heap->target, &(rtssi_range){program->stats_address, raw, program->layout->size}, 1,
            error);
    if (status != RTSS_OK)
        return status;
    rtss_stats stats;
    rtssi_ghc_decode(program->layout, raw, 0, &stats);
    uint64_t old = 0;
    uint64_t most = (stats.gc.live_bytes + stats.gc.slop_bytes) / GHC_BLOCK_SIZE +
                    (uint64_t)heap->flags.nursery_blocks * program->capabilities.count;
    for (uint32_t i = 0; i < program->generations.count; i++) {
        rtssi_ghc_generation g = rtssi_ghc_heap_generation(heap, i);
        old += i >= rtssi_ghc_first_old_generation(heap)
                   ? g.blocks + g.large_blocks + g.compact_blocks
                   : 0;
        most += i == 0 ? g.large_blocks + g.compact_blocks : 0;
    }
    count->least = RTSSI_MIN(count->least, old);
    /* The nonmoving collector keeps segments that it does not count. */
    count->most =
        heap->flags.nonmoving ? UINT64_MAX / 2 : RTSSI_MAX(count->most, RTSSI_MAX(most, old));
    return RTSS_OK;
}

uint64_t rtssi_ghc_old_blocks_of(const rtssi_ghc_heap *heap, const rtssi_ghc_group *group)
{
    bool is_old = group->space != GHC_UNUSED && group->space != GHC_NURSERY &&
                  group->generation >= rtssi_ghc_first_old_generation(heap);
    return is_old ? group->blocks : 0;
}

rtss_status rtssi_ghc_check_blocks(const rtssi_ghc_heap *heap, rtssi_ghc_block_count count,
                                   uint64_t found, uint64_t margin, rtss_error *error)
{
    RTSSI_STEP(heap->target, "%" PRIu64 " old blocks were found, and the runtime counts %" PRIu64,
               found, count.least);
    margin += BLOCKS_IN_FLUX;
    if (found + margin >= count.least - count.least / 16 &&
        found <= count.most + count.most / 16 + margin)
        return RTSS_OK;
    char what[96];
    (void)snprintf(what, sizeof what,
                   "%" PRIu64 " blocks were found where its runtime counts %" PRIu64, found,
                   found < count.least ? count.least : count.most);
    return rtssi_ghc_heap_refuse(heap, what, error);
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
