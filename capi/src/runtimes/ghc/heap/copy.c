/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/copy.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "table/table.h"

#define TIMED_MEGABLOCKS 32
#define LINKER_REACH (UINT64_C(1) << 31)
/* The header of its block, and the object that stands for the region. */
#define COMPACT_HEADER_LENGTH 128
/* The deadline is checked between pieces. Linux would also cut a read short at 2 GiB. */
#define PIECE_LENGTH (8 * RTSSI_MIB)

static bool is_module_data(const rtssi_map *map, const rtssi_region *region)
{
    if (!region->writable)
        return false;
    /* GHC's own linker loads packages into anonymous memory near the program, after its .bss. */
    if (!region->path[0])
        return region->end <= LINKER_REACH && region > map->regions &&
               !(region[-1].path[0] == '/' && region[-1].end == region->start);
    for (size_t i = 0; i < map->module_count; i++)
        if (map->modules[i].inode == region->inode &&
            strcmp(map->modules[i].path, region->path) == 0)
            return true;
    return false;
}

/* A byte array or a compact region leads nowhere else, so we need only its header. */
static uint64_t length_to_copy(rtssi_ghc_heap *heap, const rtssi_ghc_group *group)
{
    if (group->space == GHC_COMPACT)
        return COMPACT_HEADER_LENGTH;
    if (group->space != GHC_LARGE)
        return group->blocks * GHC_BLOCK_SIZE;
    bool holds_bytes = group->is_pinned;
    if (!holds_bytes && rtssi_ghc_megablocks_of(group) > 1) {
        const rtssi_ghc_info *info =
            rtssi_ghc_info_at(&heap->infos, rtssi_target_follow(heap->target, group->start));
        holds_bytes = info && info->family == GHC_ARR_WORDS;
    }
    return holds_bytes ? rtssi_ghc_header_length(group) : group->used;
}

static size_t slots_for(rtssi_ghc_heap *heap, const rtssi_ghc_group *first)
{
    if (first->space == GHC_UNUSED)
        return 1;
    return (size_t)((GHC_DESCRIPTORS_SIZE + length_to_copy(heap, first) - 1) / GHC_MEGABLOCK_SIZE +
                    1);
}

typedef struct measurement {
    rtssi_ghc_heap *heap;
    uint64_t bytes;
} measurement;

static rtss_status measure_megablock(uint64_t megablock, const rtssi_ghc_group *first,
                                     void *context, rtss_error *error)
{
    (void)megablock, (void)error;
    measurement *m = context;
    m->bytes += slots_for(m->heap, first) * GHC_MEGABLOCK_SIZE;
    return RTSS_OK;
}

rtss_status rtssi_ghc_copy_measure(rtssi_ghc_heap *heap, uint64_t *bytes, rtss_error *error)
{
    measurement m = {heap, 0};
    rtss_status status = rtssi_ghc_visit_megablocks(heap, measure_megablock, &m, error);
    const rtssi_map *map = rtssi_target_map(heap->target);
    for (const rtssi_region *r = map->regions; r < map->regions + map->region_count; r++)
        m.bytes += is_module_data(map, r) ? r->end - r->start : 0;
    *bytes = m.bytes;
    return status;
}

typedef struct copying {
    rtssi_ghc_copy *copy;
    const rtssi_stop *stop;
    size_t most_slots;
} copying;

static rtss_status check_stop(const copying *c, rtss_error *error)
{
    return rtssi_is_cancelled(c->copy->heap->options) ? RTSS_ERR_ABSENT
                                                      : rtssi_stop_check(c->stop, error);
}

static rtss_status copy_in_pieces(const copying *c, const rtssi_range *whole, rtss_error *error)
{
    rtss_status status = RTSS_OK;
    for (size_t done = 0; done < whole->length && status == RTSS_OK; done += PIECE_LENGTH) {
        rtssi_range piece = {whole->address + done, (unsigned char *)whole->into + done,
                             RTSSI_MIN(whole->length - done, PIECE_LENGTH)};
        status = check_stop(c, error);
        if (status == RTSS_OK)
            status = rtssi_target_read(c->copy->heap->target, &piece, 1, error);
    }
    return status;
}

static rtss_status copy_megablock(uint64_t megablock, const rtssi_ghc_group *first, void *context,
                                  rtss_error *error)
{
    const copying *c = context;
    rtssi_ghc_copy *copy = c->copy;
    rtssi_ghc_heap *heap = copy->heap;
    size_t slots = slots_for(heap, first);
    copy->is_full = slots > c->most_slots - copy->slot_count;
    if (copy->is_full)
        return RTSS_ERR_ABSENT;
    rtss_status status = check_stop(c, error);
    if (status != RTSS_OK)
        return status;
    unsigned char *slot = copy->pool + copy->slot_count * GHC_MEGABLOCK_SIZE;
    rtssi_range descriptors = {megablock, slot, GHC_DESCRIPTORS_SIZE};
    if (rtssi_target_gather(heap->target, &descriptors, 1) == 0)
        return rtssi_target_read(heap->target, &descriptors, 1, error);
    copy->slot_of[(megablock - heap->start) / GHC_MEGABLOCK_SIZE] = (uint32_t)copy->slot_count + 1;
    copy->slot_count += slots;

    memset(slot, GHC_UNUSED, GHC_BLOCKS_IN_MEGABLOCK);
    rtssi_ghc_copy_plan plan = {.megablock = megablock, .copy = slot};
    rtssi_ghc_group group;
    for (rtssi_ghc_groups all = rtssi_ghc_groups_in(heap, megablock, slot);
         rtssi_ghc_next_group(&all, &group);) {
        copy->old_blocks += rtssi_ghc_old_blocks_of(heap, &group);
        size_t block = rtssi_ghc_block_at(group.start);
        memset(slot + block, (int)group.space,
               RTSSI_MIN(group.blocks, GHC_BLOCKS_IN_MEGABLOCK - block));
        slot[block] |= GHC_STARTS_GROUP;
        uint64_t room = slots * GHC_MEGABLOCK_SIZE - block * GHC_BLOCK_SIZE;
        uint64_t length = length_to_copy(heap, &group);
        if (length > 0)
            rtssi_ghc_plan_copy(&plan, &group, RTSSI_MIN(length, room));
    }
    bool is_one_giant = slots > 1 && plan.count == 1;
    return is_one_giant ? copy_in_pieces(c, plan.ranges, error)
                        : rtssi_target_read(heap->target, plan.ranges, plan.count, error);
}

static rtss_status copy_megablocks(copying c, rtss_error *error)
{
    rtssi_ghc_copy *copy = c.copy;
    free(copy->slot_of);
    copy->slot_count = 0;
    copy->old_blocks = 0;
    copy->slot_of = calloc((size_t)((copy->heap->end - copy->heap->start) / GHC_MEGABLOCK_SIZE) + 1,
                           sizeof *copy->slot_of);
    return copy->slot_of ? rtssi_ghc_visit_megablocks(copy->heap, copy_megablock, &c, error)
                         : RTSSI_FAIL_MEMORY(error);
}

static rtss_status list_statics(rtssi_ghc_copy *copy, rtss_error *error)
{
    const rtssi_map *map = rtssi_target_map(copy->heap->target);
    copy->statics = calloc(map->region_count + 1, sizeof *copy->statics);
    if (!copy->statics)
        return RTSSI_FAIL_MEMORY(error);
    for (const rtssi_region *r = map->regions; r < map->regions + map->region_count; r++) {
        if (!is_module_data(map, r))
            continue;
        uint64_t *words = malloc((size_t)(r->end - r->start));
        if (!words)
            return RTSSI_FAIL_MEMORY(error);
        copy->statics[copy->statics_count++] = (rtssi_ghc_statics){r->start, r->end, words};
        copy->statics_bytes += r->end - r->start;
    }
    return RTSS_OK;
}

static rtss_status copy_statics(const rtssi_ghc_copy *copy, rtss_error *error)
{
    rtss_status status = RTSS_OK;
    for (size_t i = 0; i < copy->statics_count && status == RTSS_OK; i++) {
        const rtssi_ghc_statics *s = &copy->statics[i];
        rtssi_range range = {s->start, s->words, (size_t)(s->end - s->start)};
        status = rtssi_target_read(copy->heap->target, &range, 1, error);
    }
    return status;
}

rtss_status rtssi_ghc_copy_prepare(rtssi_ghc_copy *copy, uint64_t bytes, uint64_t most_bytes,
                                   int64_t *estimate_ns, rtss_error *error)
{
    rtss_status status = list_statics(copy, error);
    if (status == RTSS_OK)
        status = copy_statics(copy, error);
    if (status != RTSS_OK)
        return status;
    size_t capacity = (size_t)(most_bytes / GHC_MEGABLOCK_SIZE) + 1;
    void *pool = mmap(NULL, capacity * GHC_MEGABLOCK_SIZE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pool == MAP_FAILED)
        return RTSSI_FAIL_MEMORY(error);
    copy->pool = pool;
    copy->slot_capacity = capacity;
    madvise(pool, capacity * GHC_MEGABLOCK_SIZE, MADV_HUGEPAGE);
    /* The first write to a page takes several times as long as to copy it. */
    for (uint64_t at = 0; at + copy->statics_bytes < bytes; at += GHC_BLOCK_SIZE)
        copy->pool[at] = 1;

    int64_t start_ns = rtssi_clock(CLOCK_MONOTONIC);
    status = copy_megablocks(
        (copying){copy, &(rtssi_stop){0}, RTSSI_MIN(capacity, TIMED_MEGABLOCKS)}, error);
    int64_t slot_ns =
        (rtssi_clock(CLOCK_MONOTONIC) - start_ns) / (int64_t)RTSSI_MAX(copy->slot_count, 1);
    *estimate_ns = slot_ns * (int64_t)(bytes / GHC_MEGABLOCK_SIZE);
    copy->is_full = false;
    return status == RTSS_ERR_ABSENT ? RTSS_OK : status;
}

rtss_status rtssi_ghc_copy_take(rtssi_ghc_copy *copy, const rtssi_stop *stop, rtss_error *error)
{
    rtss_status status = copy_statics(copy, error);
    return status == RTSS_OK ? copy_megablocks((copying){copy, stop, copy->slot_capacity}, error)
                             : status;
}

void rtssi_ghc_copy_release(rtssi_ghc_copy *copy)
{
    if (copy->pool)
        munmap(copy->pool, copy->slot_capacity * GHC_MEGABLOCK_SIZE);
    free(copy->slot_of);
    for (size_t i = 0; i < copy->statics_count; i++)
        free(copy->statics[i].words);
    free(copy->statics);
    *copy = (rtssi_ghc_copy){.heap = copy->heap};
}

const rtssi_ghc_statics *rtssi_ghc_statics_at(const rtssi_ghc_copy *copy, uint64_t address)
{
    for (size_t low = 0, high = copy->statics_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (address < copy->statics[middle].start)
            high = middle;
        else if (address >= copy->statics[middle].end)
            low = middle + 1;
        else
            return &copy->statics[middle];
    }
    return NULL;
}
