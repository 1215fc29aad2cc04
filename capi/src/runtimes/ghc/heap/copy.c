/* SPDX-License-Identifier: BSD-3-Clause */
/* A copy is made in two steps: the descriptors give a plan, and then its ranges are read. */
#include "runtimes/ghc/heap/copy.h"

#include <stdlib.h>

#include "core/array.h"
#include "table/table.h"
#include "target/bulk.h"

#define TIMED_BYTES (48 * RTSSI_MIB)
#define LINKER_REACH (UINT64_C(1) << 31)
#define CACHE_LINE 64
/* To copy a gap as small as this is quicker than to start another range. */
#define SMALL_GAP (2 * GHC_BLOCK_SIZE)

static bool is_of_a_module(const rtssi_map *map, const rtssi_region *region)
{
    for (size_t i = 0; i < map->module_count; i++)
        if (map->modules[i].inode == region->inode &&
            strcmp(map->modules[i].path, region->path) == 0)
            return true;
    return false;
}

static bool is_module_data(const rtssi_map *map, const rtssi_region *region)
{
    if (!region->writable)
        return false;
    if (is_of_a_module(map, region))
        return true;
    /* GHC's own linker loads packages near the program, from their files or into fresh memory. */
    bool is_bss = !region->path[0] && region > map->regions && region[-1].end == region->start &&
                  is_of_a_module(map, region - 1);
    return region->end <= LINKER_REACH && region->path[0] != '[' && !is_bss;
}

typedef struct planner {
    rtssi_ghc_copy *copy;
    const rtssi_stop *stop;
    rtssi_ghc_group groups[GHC_USABLE_BLOCKS]; /* Those of one megablock. */
    rtssi_ghc_stub headers[GHC_USABLE_BLOCKS];
    rtssi_range ranges[GHC_USABLE_BLOCKS];
    unsigned char descriptors[GHC_DESCRIPTORS_SIZE];
    bool lacks_memory;
} planner;

/* Plan to copy some bytes, and return their offset in the pool. */
static uint64_t plan_bytes(planner *p, uint64_t address, uint64_t length, bool may_join)
{
    rtssi_ghc_copy *copy = p->copy;
    rtssi_range *last = may_join && copy->range_count ? &copy->ranges[copy->range_count - 1] : NULL;
    if (last && address - (last->address + last->length) <= SMALL_GAP &&
        address + length - last->address <= RTSSI_BULK_PIECE) {
        last->length = (size_t)(address + length - last->address);
        copy->length = (uintptr_t)last->into + last->length;
        return copy->length - length;
    }
    uint64_t offset = (copy->length + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    for (uint64_t done = 0; done < length && !p->lacks_memory; done += RTSSI_BULK_PIECE) {
        p->lacks_memory = !RTSSI_RESERVE(copy->ranges, copy->range_capacity, copy->range_count + 1);
        if (!p->lacks_memory)
            copy->ranges[copy->range_count++] =
                (rtssi_range){address + done, (void *)(uintptr_t)(offset + done),
                              (size_t)RTSSI_MIN(length - done, RTSSI_BULK_PIECE)};
    }
    copy->length = offset + length;
    return offset;
}

static uint32_t add_stub(planner *p, rtssi_ghc_stub stub)
{
    rtssi_ghc_copy *copy = p->copy;
    if (!RTSSI_RESERVE(copy->stubs, copy->stub_capacity, copy->stub_count + 1)) {
        p->lacks_memory = true;
        return 0;
    }
    copy->stubs[copy->stub_count] = stub;
    return (uint32_t)copy->stub_count++;
}

/* Only a byte array is ever pinned, so its descriptor tells all, and its padding counts as data. */
static rtss_status read_headers(planner *p, size_t count, rtss_error *error)
{
    size_t wanted = 0;
    for (size_t i = 0; i < count; i++) {
        const rtssi_ghc_group *group = &p->groups[i];
        if (group->space == GHC_LARGE && group->is_pinned)
            p->headers[i] = (rtssi_ghc_stub){
                {RTSSI_GHC_ANY_BYTES, group->used - RTSSI_MIN(group->used, sizeof *p->headers)}};
        else if (group->space == GHC_LARGE)
            p->ranges[wanted++] = (rtssi_range){group->start, &p->headers[i], sizeof *p->headers};
    }
    rtssi_target *target = p->copy->heap->target;
    return rtssi_target_gather(target, p->ranges, wanted) == wanted
               ? RTSS_OK
               : rtssi_target_read(target, p->ranges, wanted, error);
}

/* A byte array or a compact region leads nowhere else, so we need only its header. */
static void plan_group(planner *p, rtssi_ghc_megablock *megablock, size_t index)
{
    const rtssi_ghc_group *group = &p->groups[index];
    const rtssi_ghc_info *info =
        group->space == GHC_LARGE
            ? rtssi_ghc_info_at(&p->copy->heap->infos, p->headers[index].words[0])
            : NULL;
    rtssi_ghc_block block = {.used = (uint16_t)group->used, .flags = (uint8_t)group->space};
    uint32_t stride = 0;
    if (info && info->family == GHC_ARR_WORDS) {
        block.flags |= GHC_IS_STUB;
        block.place = add_stub(p, p->headers[index]);
    } else {
        uint64_t length = group->space == GHC_COMPACT ? GHC_COMPACT_COPY_LENGTH
                          : group->space == GHC_LARGE ? group->used
                                                      : group->blocks * GHC_BLOCK_SIZE;
        block.place = (uint32_t)(plan_bytes(p, group->start, length, index > 0) - megablock->base);
        stride = group->space == GHC_COMPACT ? 0 : GHC_BLOCK_SIZE;
    }
    size_t first = rtssi_ghc_block_at(group->start);
    size_t count = RTSSI_MIN(group->blocks, GHC_BLOCKS_IN_MEGABLOCK - first);
    for (size_t i = 0; i < count; i++, block.place += stride)
        megablock->blocks[first + i] = block;
    megablock->blocks[first].flags |= GHC_STARTS_GROUP;
    p->copy->old_blocks += rtssi_ghc_old_blocks_of(p->copy->heap, group);
}

static rtss_status plan_megablock(uint64_t address, const rtssi_ghc_group *first, void *context,
                                  rtss_error *error)
{
    (void)first;
    planner *p = context;
    rtssi_ghc_copy *copy = p->copy;
    rtssi_ghc_heap *heap = copy->heap;
    rtss_status status =
        rtssi_is_cancelled(heap->options) ? RTSS_ERR_ABSENT : rtssi_stop_check(p->stop, error);
    rtssi_range range = {address, p->descriptors, sizeof p->descriptors};
    if (status == RTSS_OK && rtssi_target_gather(heap->target, &range, 1) == 0)
        status = rtssi_target_read(heap->target, &range, 1, error);
    size_t count = 0;
    rtssi_ghc_group group;
    for (rtssi_ghc_groups all = rtssi_ghc_groups_in(heap, address, p->descriptors);
         status == RTSS_OK && rtssi_ghc_next_group(&all, &group);)
        p->groups[count++] = group;
    if (status == RTSS_OK)
        status = read_headers(p, count, error);
    if (status != RTSS_OK)
        return status;
    if (!RTSSI_RESERVE(copy->megablocks, copy->megablock_capacity, copy->megablock_count + 1))
        return RTSSI_FAIL_MEMORY(error);

    rtssi_ghc_megablock *megablock = &copy->megablocks[copy->megablock_count++];
    *megablock = (rtssi_ghc_megablock){.base = copy->length};
    copy->number_of[(address - heap->start) / GHC_MEGABLOCK_SIZE] = (uint32_t)copy->megablock_count;
    for (size_t i = 0; i < count; i++)
        plan_group(p, megablock, i);
    return p->lacks_memory ? RTSSI_FAIL_MEMORY(error) : RTSS_OK;
}

static rtss_status make_plan(rtssi_ghc_copy *copy, const rtssi_stop *stop, rtss_error *error)
{
    const rtssi_ghc_heap *heap = copy->heap;
    int64_t start_ns = rtssi_clock(CLOCK_MONOTONIC);
    copy->megablock_count = copy->stub_count = copy->range_count = 0;
    copy->length = copy->old_blocks = 0;
    free(copy->number_of);
    copy->number_of = calloc((size_t)((heap->end - heap->start) / GHC_MEGABLOCK_SIZE) + 1,
                             sizeof *copy->number_of);
    planner *p = calloc(1, sizeof *p);
    rtss_status status = copy->number_of && p ? RTSS_OK : RTSSI_FAIL_MEMORY(error);
    if (status == RTSS_OK) {
        p->copy = copy;
        p->stop = stop;
        status = rtssi_ghc_visit_megablocks(heap, plan_megablock, p, error);
    }
    free(p);
    copy->plan_ns = rtssi_clock(CLOCK_MONOTONIC) - start_ns;
    return status;
}

static rtss_status carry_out(rtssi_ghc_copy *copy, size_t count, const rtssi_stop *stop,
                             rtss_error *error)
{
    for (size_t i = 0; i < count; i++)
        copy->ranges[i].into = copy->pool + (uintptr_t)copy->ranges[i].into;
    return rtssi_read_bulk(copy->heap->target, copy->ranges, count, stop,
                           copy->heap->options->cancel, error);
}

rtss_status rtssi_ghc_copy_measure(rtssi_ghc_copy *copy, uint64_t *bytes, rtss_error *error)
{
    rtss_status status = make_plan(copy, &(rtssi_stop){0}, error);
    *bytes = copy->length + copy->megablock_count * sizeof *copy->megablocks +
             copy->stub_count * sizeof *copy->stubs;
    const rtssi_map *map = rtssi_target_map(copy->heap->target);
    for (const rtssi_region *r = map->regions; r < map->regions + map->region_count; r++)
        *bytes += is_module_data(map, r) ? r->end - r->start : 0;
    return status;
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

rtss_status rtssi_ghc_copy_prepare(rtssi_ghc_copy *copy, uint64_t most_bytes, int64_t *estimate_ns,
                                   rtss_error *error)
{
    rtssi_ghc_series *series = copy->heap->series;
    rtss_status status = list_statics(copy, error);
    if (status == RTSS_OK)
        status = copy_statics(copy, error);
    if (status != RTSS_OK)
        return status;
    if (!rtssi_ghc_pool_claim(series, (size_t)most_bytes, (size_t)copy->length))
        return RTSSI_FAIL_MEMORY(error);
    copy->pool = series->pool;

    size_t count = 0;
    uint64_t timed = copy->statics_bytes;
    while (count < copy->range_count && timed < TIMED_BYTES)
        timed += copy->ranges[count++].length;
    int64_t start_ns = rtssi_clock(CLOCK_MONOTONIC);
    status = copy_statics(copy, error);
    if (status == RTSS_OK)
        status = carry_out(copy, count, &(rtssi_stop){0}, error);
    double ns_per_byte = (double)(rtssi_clock(CLOCK_MONOTONIC) - start_ns) / (double)(timed + 1);
    *estimate_ns =
        copy->plan_ns + (int64_t)(ns_per_byte * (double)(copy->length + copy->statics_bytes));
    return status == RTSS_ERR_ABSENT ? RTSS_OK : status;
}

rtss_status rtssi_ghc_copy_take(rtssi_ghc_copy *copy, const rtssi_stop *stop, rtss_error *error)
{
    rtss_status status = make_plan(copy, stop, error);
    copy->is_full = status == RTSS_OK && copy->length > copy->heap->series->pool_size;
    if (copy->is_full)
        return RTSS_ERR_ABSENT;
    if (status == RTSS_OK)
        status = copy_statics(copy, error);
    return status == RTSS_OK ? carry_out(copy, copy->range_count, stop, error) : status;
}

void rtssi_ghc_copy_release(rtssi_ghc_copy *copy)
{
    rtssi_ghc_pool_yield(copy->heap->series);
    free(copy->number_of);
    free(copy->megablocks);
    free(copy->stubs);
    free(copy->ranges);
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
