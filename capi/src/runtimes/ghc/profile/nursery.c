/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/profile/nursery.h"

#include "core/array.h"
#include "runtimes/ghc/heap/blocks.h"

#define MAX_PARTS 65536
#define MAX_BLOCKS (UINT64_C(1) << 24)

/* The block that a descriptor stands for, with the next descriptor; 0 if it is no descriptor. */
static uint64_t block_of(rtssi_ghc_heap *heap, uint64_t descriptor, uint64_t *next)
{
    uint64_t offset = descriptor % GHC_MEGABLOCK_SIZE;
    uint64_t block = descriptor - offset + offset / GHC_DESCRIPTOR_SIZE * GHC_BLOCK_SIZE;
    unsigned char raw[GHC_DESCRIPTOR_SIZE];
    if (offset >= GHC_DESCRIPTORS_SIZE || offset % GHC_DESCRIPTOR_SIZE != 0 ||
        !rtssi_cache_read(&heap->cache, descriptor, raw, sizeof raw) ||
        rtssi_load64(raw + GHC_BD_START) != block)
        return 0;
    *next = rtssi_load64(raw + GHC_BD_LINK);
    return block;
}

static bool add_block(rtssi_ghc_nursery *n, uint64_t block)
{
    rtssi_span *last = n->count > 0 ? &n->runs[n->count - 1] : NULL;
    if (last && last->end == block)
        last->end += GHC_BLOCK_SIZE;
    else if (last && last->start == block + GHC_BLOCK_SIZE)
        last->start = block;
    else if (RTSSI_RESERVE(n->runs, n->capacity, n->count + 1))
        n->runs[n->count++] = (rtssi_span){block, block + GHC_BLOCK_SIZE};
    else
        return false;
    n->bytes += GHC_BLOCK_SIZE;
    return true;
}

/* RTSSI_NOT_HERE if there is no part at this address. */
static rtss_status add_part(rtssi_ghc_heap *heap, uint64_t part, rtssi_ghc_nursery *n)
{
    uint64_t descriptor = rtssi_target_follow(heap->target, part + GHC_NURSERY_BLOCKS);
    uint64_t count = rtssi_target_follow(heap->target, part + GHC_NURSERY_COUNT);
    uint64_t unused;
    if (count > MAX_BLOCKS || !block_of(heap, descriptor, &unused))
        return RTSSI_NOT_HERE;
    for (uint64_t block; count-- > 0 && n->bytes < MAX_BLOCKS * GHC_BLOCK_SIZE &&
                         (block = block_of(heap, descriptor, &descriptor));)
        if (!add_block(n, block))
            return RTSS_ERR_SYSTEM;
    return RTSS_OK;
}

/*
 * The parts lie in one array: one for each capability, or with +RTS -n more, which the capabilities
 * take in turn. Its ends are found by going both ways from any one.
 */
bool rtssi_ghc_find_nursery(rtssi_ghc_heap *heap, rtssi_ghc_nursery *n)
{
    uint64_t any = rtssi_target_follow(heap->target,
                                       heap->program->capabilities.addresses[0] + GHC_CAP_NURSERY);
    n->count = 0;
    n->bytes = 0;
    rtssi_cache_clear(&heap->cache);
    rtss_status up = RTSS_OK;
    rtss_status down = RTSS_OK;
    for (uint64_t i = 0; i < MAX_PARTS && up == RTSS_OK; i++)
        up = add_part(heap, any + i * GHC_NURSERY_SIZE, n);
    for (uint64_t i = 1; i < MAX_PARTS && down == RTSS_OK; i++)
        down = add_part(heap, any - i * GHC_NURSERY_SIZE, n);
    return up != RTSS_ERR_SYSTEM && down != RTSS_ERR_SYSTEM;
}

uint64_t rtssi_ghc_nursery_word(const rtssi_ghc_nursery *n, uint64_t random)
{
    uint64_t offset = n->bytes ? random % (n->bytes / 8) * 8 : 0;
    for (size_t i = 0; i < n->count; offset -= n->runs[i].end - n->runs[i].start, i++)
        if (offset < n->runs[i].end - n->runs[i].start)
            return n->runs[i].start + offset;
    return 0;
}
