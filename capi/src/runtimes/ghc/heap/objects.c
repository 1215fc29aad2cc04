/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/objects.h"

/* Past this many, an indirection counts as an object. That ends a cycle of them too. */
#define MAX_HOPS 64
/* No object in the heap is shorter, and this many words of any object may be read unchecked. */
#define MIN_WORDS 2
#define SMALL_ALIGNMENT 64

/* A large array opens its group, but for the padding that aligns its payload. */
static bool may_start_array(const rtssi_ghc_block *block, uint64_t offset)
{
    return (block->flags & GHC_STARTS_GROUP && offset < SMALL_ALIGNMENT) ||
           (offset + sizeof(rtssi_ghc_stub)) % SMALL_ALIGNMENT == 0;
}

static inline rtssi_ghc_finding locate(const rtssi_ghc_copy *copy, uint64_t address,
                                       rtssi_ghc_object *object)
{
    object->address = address;
    if (!rtssi_ghc_is_in_heap(copy->heap, address)) {
        const rtssi_ghc_statics *statics = rtssi_ghc_statics_at(copy, address);
        if (!statics || statics->end - address < UINT64_C(8) * MIN_WORDS)
            return address == 0 ||
                           rtssi_map_region_at(rtssi_target_map(copy->heap->target), address)
                       ? GHC_ELSEWHERE
                       : GHC_WILD;
        object->words = statics->words + (address - statics->start) / 8;
        object->readable = (statics->end - address) / 8;
        object->block = NULL;
        return GHC_FOUND;
    }
    rtssi_ghc_megablock *megablock = rtssi_ghc_megablock_at(copy, address);
    rtssi_ghc_block *block = megablock ? &megablock->blocks[rtssi_ghc_block_at(address)] : NULL;
    if (!block || block->flags == GHC_UNUSED)
        return GHC_WILD;
    object->block = block;
    if (block->flags & GHC_IS_STUB) {
        object->words = copy->stubs[block->place].words;
        object->readable = GHC_BYTES_PAYLOAD;
        return may_start_array(block, address % GHC_BLOCK_SIZE) ? GHC_FOUND : GHC_WILD;
    }
    uint64_t offset = megablock->base + block->place + address % GHC_BLOCK_SIZE;
    if (offset + UINT64_C(8) * MIN_WORDS > copy->length)
        return GHC_WILD;
    object->words = (uint64_t *)(void *)(copy->pool + offset);
    object->readable = (copy->length - offset) / 8;
    return GHC_FOUND;
}

/* Each group of a compact region opens with a pointer to the object that stands for the region. */
static uint64_t stand_in_for(const rtssi_ghc_copy *copy, uint64_t address)
{
    const rtssi_ghc_megablock *megablock =
        rtssi_ghc_is_in_heap(copy->heap, address) ? rtssi_ghc_megablock_at(copy, address) : NULL;
    const rtssi_ghc_block *block =
        megablock ? &megablock->blocks[rtssi_ghc_block_at(address)] : NULL;
    if (!block || (block->flags & GHC_SPACE_MASK) != GHC_COMPACT)
        return address;
    return GHC_UNTAGGED(rtssi_load64(copy->pool + megablock->base + block->place +
                                     UINT64_C(8) * GHC_COMPACT_OWNER));
}

static inline rtssi_ghc_finding find(const rtssi_ghc_copy *copy, uint64_t pointer,
                                     rtssi_ghc_object *object)
{
    rtssi_ghc_finding finding = locate(copy, stand_in_for(copy, GHC_UNTAGGED(pointer)), object);
    if (finding != GHC_FOUND)
        return finding;

    rtssi_ghc_infos *infos = &copy->heap->infos;
    uint64_t header = object->words[0];
    object->is_marked = header & GHC_MARK;
    uint64_t place = (header & ~GHC_MARK) >> 32;
    const rtssi_ghc_info *info = !object->is_marked     ? rtssi_ghc_info_at(infos, header)
                                 : place < infos->count ? &infos->items[place]
                                                        : NULL;
    if (!info || info->type == GHC_INVALID)
        return GHC_WILD;
    object->info = (uint32_t)(info - infos->items);
    object->family = info->family;
    return GHC_FOUND;
}

rtssi_ghc_finding rtssi_ghc_object_at(const rtssi_ghc_copy *copy, uint64_t pointer,
                                      rtssi_ghc_object *object)
{
    return find(copy, pointer, object);
}

static bool read_words(void *context, uint64_t address, uint64_t *words, size_t count)
{
    const rtssi_ghc_copy *copy = context;
    rtssi_ghc_object object;
    if (find(copy, address, &object) != GHC_FOUND || object.readable < count)
        return false;
    memcpy(words, object.words, count * sizeof *words);
    words[0] = rtssi_ghc_info_of(copy, &object)->address; /* A mark may have taken its place. */
    return true;
}

rtssi_ghc_memory rtssi_ghc_memory_of(const rtssi_ghc_copy *copy)
{
    return (rtssi_ghc_memory){&copy->heap->infos, read_words, (void *)copy};
}

/* The value of an indirection or a black hole. One that a thread is still evaluating has none: 0.
 */
static uint64_t value_of(const rtssi_ghc_copy *copy, const rtssi_ghc_object *object)
{
    if (object->family != GHC_IND && object->family != GHC_BLACKHOLE)
        return 0;
    uint64_t value = object->words[GHC_INDIRECTEE];
    rtssi_ghc_object owner;
    bool is_unfinished = object->family == GHC_BLACKHOLE && value == GHC_UNTAGGED(value) &&
                         find(copy, value, &owner) == GHC_FOUND &&
                         (owner.family == GHC_TSO || owner.family == GHC_BLOCKING_QUEUE);
    return is_unfinished ? 0 : value;
}

/* The field that a selector thunk would give, if its record has been evaluated; else 0. */
static uint64_t selected_by(const rtssi_ghc_copy *copy, const rtssi_ghc_object *selector)
{
    uint64_t field = rtssi_ghc_info_of(copy, selector)->layout;
    uint64_t pointer = selector->readable > GHC_SELECTEE ? selector->words[GHC_SELECTEE] : 0;
    rtssi_ghc_object record;
    for (int hops = 0; hops < MAX_HOPS && pointer && find(copy, pointer, &record) == GHC_FOUND;
         hops++) {
        if (record.family == GHC_CONSTR) {
            bool has_field = field < rtssi_ghc_pointer_count(rtssi_ghc_info_of(copy, &record)) &&
                             field + 1 < record.readable;
            return has_field ? record.words[1 + field] : 0;
        }
        pointer = value_of(copy, &record);
    }
    return 0;
}

rtssi_ghc_finding rtssi_ghc_resolve(const rtssi_ghc_copy *copy, uint64_t pointer,
                                    rtssi_ghc_object *object)
{
    for (int hops = 0;; hops++) {
        rtssi_ghc_finding finding = find(copy, pointer, object);
        if (finding != GHC_FOUND || object->is_marked || hops == MAX_HOPS)
            return finding;
        pointer = object->family == GHC_THUNK_SELECTOR ? selected_by(copy, object)
                                                       : value_of(copy, object);
        if (!pointer)
            return GHC_FOUND;
    }
}
