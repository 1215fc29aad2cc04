/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/scan.h"

#include "runtimes/ghc/code/subjects.h"

#define SEGMENT_SIZE (GHC_SEGMENT_BLOCKS * GHC_BLOCK_SIZE)
#define COMPACT_HEADER (UINT64_C(8) * GHC_COMPACT_BLOCK_WORDS)

bool rtssi_ghc_is_large_size(uint64_t words)
{
    return words >= GHC_LARGE_OBJECT_WORDS;
}

uint64_t rtssi_ghc_scan_length(const rtssi_ghc_group *group)
{
    switch (group->space) {
    case GHC_ORDINARY:
    case GHC_SEGMENT:
    case GHC_PINNED:
        return group->used + GHC_DESCRIPTORS_SIZE <= GHC_MEGABLOCK_SIZE ? group->used : 0;
    case GHC_LARGE:
        return rtssi_ghc_header_length(group);
    case GHC_COMPACT:
        return COMPACT_HEADER;
    default:
        return 0;
    }
}

static void note_unparsed(rtssi_ghc_scan *scan, const rtssi_ghc_group *group, uint64_t bytes)
{
    if (group->generation >= rtssi_ghc_first_old_generation(scan->heap))
        scan->unparsed_bytes += bytes;
}

/* An object of these kinds may have been written over a larger one, whose tail is not cleared. */
static bool may_leave_slop(unsigned family)
{
    return family == GHC_BLACKHOLE || family == GHC_IND || family == GHC_ARR_WORDS ||
           family == GHC_SMALL_MUT_ARR_PTRS || family == GHC_PRIM;
}

static rtssi_ghc_shape *slot_for(rtssi_ghc_scan *scan, uint64_t info_pointer)
{
    return &scan->shapes[info_pointer / 8 % GHC_SHAPES];
}

static uint64_t count_by_info(rtssi_ghc_scan *scan, const uint64_t *object, uint64_t room,
                              unsigned *family)
{
    rtssi_ghc_infos *infos = &scan->heap->infos;
    const rtssi_ghc_info *info = rtssi_ghc_info_at(infos, *object);
    uint64_t size = info ? rtssi_ghc_size(info, object, room) : 0;
    if (size == 0 || size > room)
        return 0;
    if (info->is_ready_made) {
        rtssi_ghc_memory memory = rtssi_ghc_cached_memory(scan->heap);
        info = rtssi_ghc_info_with_subject(&memory, info, object);
    } else if (info->words > 0 && size <= UINT16_MAX) {
        uint32_t line = (uint32_t)rtssi_ghc_line_of(infos, info, false);
        *slot_for(scan, *object) = (rtssi_ghc_shape){*object, line, (uint16_t)size, info->family};
    }
    rtssi_ghc_tally_add(&scan->tally, rtssi_ghc_line_of(infos, info, false), 1, 8 * size);
    *family = info->family;
    return size;
}

/* Count the object that starts here, if one does and ends in time. Returns its size, or 0. */
static inline uint64_t count_object(rtssi_ghc_scan *scan, const uint64_t *object, uint64_t room,
                                    unsigned *family)
{
    rtssi_ghc_shape shape = *slot_for(scan, *object);
    if (shape.info_pointer != *object || shape.words == 0 || shape.words > room)
        return count_by_info(scan, object, room, family);
    rtssi_ghc_tally_add(&scan->tally, shape.line, 1, UINT64_C(8) * shape.words);
    *family = shape.family;
    return shape.words;
}

/* Slop is passed over a word at a time, until a word is the start of an object. */
static void scan_ordinary(rtssi_ghc_scan *scan, const rtssi_ghc_group *group, const uint64_t *words)
{
    unsigned last_family = GHC_INVALID;
    for (uint64_t at = 0, end = group->used / 8; at < end;) {
        uint64_t size = count_object(scan, words + at, end - at, &last_family);
        if (size == 0 && !may_leave_slop(last_family))
            note_unparsed(scan, group, 8);
        at += size ? size : 1;
    }
}

/* The dense classes have a size for each number of words, and the rest double. 0 if unknown. */
static uint64_t slot_size(const rtssi_ghc_heap *heap, unsigned class)
{
    if (class < heap->dense_classes)
        return UINT64_C(8) * (class + 1);
    uint64_t size = 1;
    while (heap->dense_classes > 0 && size < UINT64_C(8) * (heap->dense_classes + 1))
        size *= 2;
    for (unsigned i = heap->dense_classes; i < class && size <= GHC_BLOCK_SIZE; i++)
        size *= 2;
    return size >= 8 && size <= GHC_BLOCK_SIZE ? size : 0;
}

static void scan_segment(rtssi_ghc_scan *scan, const rtssi_ghc_group *group, const uint64_t *words)
{
    const unsigned char *bytes = (const unsigned char *)words;
    uint64_t size = slot_size(scan->heap, group->slot_class);
    if (size == 0) {
        note_unparsed(scan, group, SEGMENT_SIZE);
        return;
    }
    uint64_t slots = (SEGMENT_SIZE - GHC_SEGMENT_HEADER) / (size + 1);
    uint64_t next_free = rtssi_load32(bytes + GHC_SEGMENT_NEXT_FREE) & UINT16_MAX;
    const uint64_t *slot = words + (GHC_SEGMENT_HEADER + slots + 7) / 8;
    for (uint64_t i = 0; i < slots; i++, slot += size / 8) {
        unsigned family;
        if ((i < next_free || bytes[GHC_SEGMENT_MARKS + i]) &&
            !count_object(scan, slot, size / 8, &family))
            note_unparsed(scan, group, size);
    }
}

/* The first object from `*at` on, which is moved to it; for pinned data, the first byte array. */
static const rtssi_ghc_info *find_object(rtssi_ghc_scan *scan, const rtssi_ghc_group *group,
                                         const uint64_t *words, uint64_t *at, uint64_t *size)
{
    for (uint64_t end = rtssi_ghc_scan_length(group) / 8; *at < end; ++*at) {
        const rtssi_ghc_info *info = rtssi_ghc_info_at(&scan->heap->infos, words[*at]);
        *size = info ? rtssi_ghc_size(info, words + *at, end - *at) : 0;
        if (*size > 0 && *size <= group->used / 8 - *at &&
            (!group->is_pinned || info->family == GHC_ARR_WORDS))
            return info;
    }
    return NULL;
}

static void scan_large(rtssi_ghc_scan *scan, const rtssi_ghc_group *group, const uint64_t *words)
{
    uint64_t at = 0;
    uint64_t size;
    const rtssi_ghc_info *info = find_object(scan, group, words, &at, &size);
    if (info)
        rtssi_ghc_tally_add(&scan->tally, rtssi_ghc_line_of(&scan->heap->infos, info, true), 1,
                            8 * size);
    else
        note_unparsed(scan, group, group->used);
}

static void scan_pinned(rtssi_ghc_scan *scan, const rtssi_ghc_group *group, const uint64_t *words)
{
    uint64_t count = 0;
    uint64_t size = 0;
    for (uint64_t at = 0; find_object(scan, group, words, &at, &size); at += size) {
        if (count++ == 0 && rtssi_ghc_is_large_size(size)) {
            scan_large(scan, group, words);
            return;
        }
    }
    rtssi_ghc_tally_add(&scan->tally, GHC_PINNED_LINE, count, group->used);
}

void rtssi_ghc_scan_group(rtssi_ghc_scan *scan, const rtssi_ghc_group *group, const uint64_t *words)
{
    if (rtssi_ghc_scan_length(group) == 0)
        return;
    if (group->generation >= rtssi_ghc_first_old_generation(scan->heap))
        scan->scanned_bytes += group->used;
    if (group->space == GHC_ORDINARY)
        scan_ordinary(scan, group, words);
    else if (group->space == GHC_SEGMENT)
        scan_segment(scan, group, words);
    else if (group->space == GHC_LARGE)
        scan_large(scan, group, words);
    else if (group->space == GHC_PINNED)
        scan_pinned(scan, group, words);
    else
        rtssi_ghc_tally_add(&scan->tally, GHC_COMPACT_LINE,
                            words[GHC_COMPACT_OWNER] == group->start + COMPACT_HEADER, group->used);
}
