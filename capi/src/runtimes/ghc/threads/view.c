/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/threads/view.h"

#include "runtimes/ghc/heap/blocks.h"

#define MAX_HOPS 8

rtss_status rtssi_ghc_view_open(rtssi_ghc_view *view, rtss_error *error)
{
    if (view->is_open)
        return RTSS_OK;
    rtssi_cache_clear(&view->heap->cache);
    rtssi_index_release(&view->filled);
    rtss_status status = rtssi_ghc_guard_start(view->heap, &view->guard, 0, error);
    view->is_open = status == RTSS_OK;
    return status;
}

rtss_status rtssi_ghc_view_check(rtssi_ghc_view *view, rtss_error *error)
{
    rtss_status status = rtssi_ghc_guard_check(view->heap, &view->guard, error);
    view->is_open = status == RTSS_OK;
    return status;
}

static uint64_t descriptor_of(uint64_t address)
{
    uint64_t offset = address % GHC_MEGABLOCK_SIZE;
    return address - offset + offset / GHC_BLOCK_SIZE * GHC_DESCRIPTOR_SIZE;
}

/* The heap may have grown since it was measured, into addresses that were not yet writable. */
static bool is_static(const rtssi_ghc_heap *heap, uint64_t address)
{
    const rtssi_region *region =
        address >= heap->end ? rtssi_map_region_at(rtssi_target_map(heap->target), address) : NULL;
    return address < heap->start || (region && region->readable);
}

static bool is_young(rtssi_ghc_heap *heap, uint64_t address)
{
    uint16_t generation = 0;
    return !is_static(heap, address) &&
           (!rtssi_cache_read(&heap->cache, descriptor_of(address) + GHC_BD_GENERATION_NUMBER,
                              &generation, sizeof generation) ||
            generation == 0);
}

/* Whether the object may be newer than our copy of its block. */
static bool may_be_new(rtssi_ghc_view *view, uint64_t address)
{
    if (!is_young(view->heap, address))
        return false;
    uint64_t block = address - address % GHC_BLOCK_SIZE;
    uint32_t filled = rtssi_index_find(&view->filled, block);
    if (filled == RTSSI_NO_PLACE) {
        uint64_t length =
            rtssi_target_follow(view->heap->target, descriptor_of(address) + GHC_BD_FREE) - block;
        filled = length <= GHC_BLOCK_SIZE ? (uint32_t)length : 0;
        rtssi_cache_forget(&view->heap->cache, block, 0);
        if (!rtssi_index_add(&view->filled, block, filled))
            return true;
    }
    return address - block >= filled;
}

static bool read_words(void *context, uint64_t address, uint64_t *words, size_t count)
{
    rtssi_ghc_view *view = context;
    rtssi_ghc_heap *heap = view->heap;
    return may_be_new(view, address)
               ? rtssi_target_peek(heap->target, address, words, count * sizeof *words)
               : rtssi_cache_read(&heap->cache, address, words, count * sizeof *words);
}

rtssi_ghc_memory rtssi_ghc_view_memory(rtssi_ghc_view *view)
{
    return (rtssi_ghc_memory){&view->heap->infos, read_words, view};
}

uint64_t rtssi_ghc_view_key(rtssi_ghc_view *view, uint64_t address)
{
    return address +
           (is_young(view->heap, address) ? (uint64_t)(view->guard.collections + 1) << 48 : 0);
}

static bool read_object(rtssi_ghc_view *view, uint64_t address, rtssi_ghc_viewed *object)
{
    rtssi_ghc_heap *heap = view->heap;
    /* Only a large object runs on into the next page, and that page need not be there. */
    size_t count =
        (size_t)RTSSI_MIN(RTSSI_GHC_VIEWED_WORDS, (GHC_BLOCK_SIZE - address % GHC_BLOCK_SIZE) / 8);
    memset(object->words, 0, sizeof object->words);
    const rtssi_ghc_info *info = read_words(view, address, object->words, count)
                                     ? rtssi_ghc_info_at(&heap->infos, object->words[0])
                                     : NULL;
    if (!info)
        return false;
    object->address = address;
    object->info = *info;
    bool has_fields = info->family <= GHC_THUNK;
    object->first = info->family == GHC_THUNK ? GHC_THUNK_PAYLOAD : 1;
    object->pointers = has_fields ? RTSSI_MIN(rtssi_ghc_pointer_count(info),
                                              RTSSI_GHC_VIEWED_WORDS - object->first)
                                  : 0;
    object->others =
        has_fields ? (size_t)RTSSI_MIN(info->layout >> 32,
                                       RTSSI_GHC_VIEWED_WORDS - object->first - object->pointers)
                   : 0;
    size_t size = RTSSI_MIN(RTSSI_MAX(info->words, 2), RTSSI_GHC_VIEWED_WORDS);
    return size <= count || read_words(view, address, object->words, size);
}

static bool view_within(rtssi_ghc_view *view, uint64_t pointer, rtssi_ghc_viewed *object)
{
    for (int hops = 0; hops < MAX_HOPS && read_object(view, GHC_UNTAGGED(pointer), object);
         hops++) {
        unsigned family = object->info.family;
        if (family != GHC_IND && family != GHC_IND_STATIC && family != GHC_BLACKHOLE)
            return true;
        pointer = object->words[GHC_INDIRECTEE];
    }
    return false;
}

bool rtssi_ghc_view_object(rtssi_ghc_view *view, uint64_t pointer, rtssi_ghc_viewed *object)
{
    if (!view_within(view, pointer, object))
        return false;
    /* atomicModifyIORef leaves a selector, until the next GC. */
    rtssi_ghc_viewed record;
    uint64_t field = object->info.layout;
    if (object->info.family == GHC_THUNK_SELECTOR &&
        view_within(view, object->words[GHC_SELECTEE], &record) &&
        record.info.family == GHC_CONSTR && field < record.pointers)
        return view_within(view, record.words[record.first + field], object);
    return true;
}
