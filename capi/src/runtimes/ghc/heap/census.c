/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/census.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/array.h"
#include "runtimes/ghc/heap/scan.h"
#include "table/table.h"

/* A heap of no more megablocks than this is walked whole, which takes about as long as sampling. */
#define ALWAYS_WALKED 64
#define SAMPLES 2000
#define MEGABLOCKS_PER_CHECK 64

/* A few objects may be caught while the program writes to them. More means a wrong layout. */
#define UNPARSED_ALLOWANCE (16 * GHC_BLOCK_SIZE)
#define UNPARSED_PER_THOUSAND 5

typedef struct census {
    rtssi_ghc_scan scan;
    rtssi_ghc_guard guard;
    uint32_t *megablocks; /* Those in use, but for giant groups, by their place in the heap. */
    size_t count, capacity;
    unsigned char *copy; /* Room for one megablock. */
    uint64_t described;  /* The megablock whose descriptors are in that copy. */
    double old_blocks;   /* Found so far. */
    bool is_sampled;
} census;

static const uint64_t *copy_of(const census *c, const rtssi_ghc_group *group)
{
    return (const uint64_t *)(const void *)(c->copy + group->start % GHC_MEGABLOCK_SIZE);
}

static rtss_status count_group(census *c, const rtssi_ghc_group *group, double weight,
                               rtss_error *error)
{
    c->old_blocks += weight * (double)rtssi_ghc_old_blocks_of(c->scan.heap, group);
    rtssi_range range = {group->start, c->copy + group->start % GHC_MEGABLOCK_SIZE,
                         (size_t)rtssi_ghc_scan_length(group)};
    if (range.length > 0 && rtssi_target_gather(c->scan.heap->target, &range, 1) == 0)
        return rtssi_target_read(c->scan.heap->target, &range, 1, error);
    rtssi_ghc_scan_group(&c->scan, group, copy_of(c, group));
    return RTSS_OK;
}

/* Giant groups are few and may be most of the heap, so they are counted whole in any case. */
static rtss_status list_megablock(uint64_t megablock, const rtssi_ghc_group *first, void *context,
                                  rtss_error *error)
{
    census *c = context;
    if (first->space != GHC_UNUSED && rtssi_ghc_megablocks_of(first) > 1)
        return count_group(c, first, 1, error);
    if (!RTSSI_RESERVE(c->megablocks, c->capacity, c->count + 1))
        return RTSSI_FAIL_MEMORY(error);
    c->megablocks[c->count++] = (uint32_t)((megablock - c->scan.heap->start) / GHC_MEGABLOCK_SIZE);
    return RTSS_OK;
}

/* Copy a listed megablock's descriptors, up to that of one block, and start on its groups. */
static rtss_status describe(census *c, size_t index, uint64_t last_block, rtssi_ghc_groups *groups,
                            rtss_error *error)
{
    const rtssi_ghc_heap *heap = c->scan.heap;
    uint64_t megablock = heap->start + c->megablocks[index] * GHC_MEGABLOCK_SIZE;
    *groups = rtssi_ghc_groups_in(heap, megablock, c->copy);
    uint64_t known = c->described / GHC_MEGABLOCK_SIZE == megablock / GHC_MEGABLOCK_SIZE
                         ? c->described - megablock
                         : 0;
    uint64_t wanted = (last_block + 1) * GHC_DESCRIPTOR_SIZE;
    if (wanted <= known)
        return RTSS_OK;
    c->described = megablock + wanted;
    rtssi_range range = {megablock + known, c->copy + known, (size_t)(wanted - known)};
    return rtssi_target_gather(heap->target, &range, 1) == 1
               ? RTSS_OK
               : rtssi_target_read(heap->target, &range, 1, error);
}

static rtss_status walk_megablock(census *c, size_t index, rtss_error *error)
{
    rtssi_ghc_groups all;
    rtss_status status = describe(c, index, GHC_BLOCKS_IN_MEGABLOCK - 1, &all, error);
    if (status != RTSS_OK)
        return status;
    rtssi_ghc_copy_plan plan = {.megablock = all.megablock, .copy = c->copy};
    rtssi_ghc_group group;
    for (rtssi_ghc_groups groups = all; rtssi_ghc_next_group(&groups, &group);)
        if (rtssi_ghc_scan_length(&group) > 0)
            rtssi_ghc_plan_copy(&plan, &group, rtssi_ghc_scan_length(&group));
    status = rtssi_target_read(c->scan.heap->target, plan.ranges, plan.count, error);
    while (status == RTSS_OK && rtssi_ghc_next_group(&all, &group)) {
        c->old_blocks += (double)rtssi_ghc_old_blocks_of(c->scan.heap, &group);
        rtssi_ghc_scan_group(&c->scan, &group, copy_of(c, &group));
    }
    return status;
}

static rtss_status walk(census *c, rtss_error *error)
{
    rtssi_ghc_heap *heap = c->scan.heap;
    rtss_status status = RTSS_OK;
    for (size_t i = 0; i < c->count && status == RTSS_OK; i++) {
        status = walk_megablock(c, i, error);
        if (status != RTSS_OK || (i + 1) % MEGABLOCKS_PER_CHECK != 0)
            continue;
        rtssi_log_line(&heap->log, RTSS_LOG_PROGRESS, "walked %zu of %zu MiB", i + 1, c->count);
        status = rtssi_is_cancelled(heap->options) ? RTSS_ERR_ABSENT
                                                   : rtssi_ghc_guard_check(heap, &c->guard, error);
    }
    rtssi_ghc_tally_end_part(&c->scan.tally);
    return status;
}

/* From 0 up to 1, by the xorshift* generator. */
static double random_fraction(uint64_t *state)
{
    *state ^= *state >> 12;
    *state ^= *state << 25;
    *state ^= *state >> 27;
    return (double)(*state * UINT64_C(0x2545f4914f6cdd1d) >> 11) / (double)(UINT64_C(1) << 53);
}

/* Count the group that holds one block, by its place among all the usable blocks that are listed.
 */
static rtss_status sample_block(census *c, uint64_t place, double stratum, rtss_error *error)
{
    uint64_t block = GHC_FIRST_BLOCK + place % GHC_USABLE_BLOCKS;
    rtssi_ghc_groups groups;
    rtss_status status = describe(c, (size_t)(place / GHC_USABLE_BLOCKS), block, &groups, error);
    if (status != RTSS_OK)
        return status;
    rtssi_ghc_group group = rtssi_ghc_group_with(&groups, block);
    /* A group of many blocks is as many times as likely to be picked. */
    status = count_group(c, &group, stratum / group.blocks, error);
    rtssi_ghc_tally_end_sample(&c->scan.tally, stratum / group.blocks);
    return status;
}

/* The blocks are split into equal strata, and a random block of each stands for its stratum. */
static rtss_status sample(census *c, rtss_error *error)
{
    rtssi_ghc_tally_end_part(&c->scan.tally);
    uint64_t blocks = (uint64_t)c->count * GHC_USABLE_BLOCKS;
    double stratum = (double)blocks / SAMPLES;
    uint64_t state = (uint64_t)rtssi_clock(CLOCK_MONOTONIC) | 1;
    rtss_status status = RTSS_OK;
    for (int i = 0; i < SAMPLES && status == RTSS_OK; i++) {
        uint64_t place = (uint64_t)((i + random_fraction(&state)) * stratum);
        status = sample_block(c, RTSSI_MIN(place, blocks - 1), stratum, error);
    }
    return status;
}

static rtss_status check_parsed(const rtssi_ghc_scan *scan, rtss_error *error)
{
    RTSSI_STEP(scan->heap->target, "%" PRIu64 " of %" PRIu64 " old bytes were not objects",
               scan->unparsed_bytes, scan->scanned_bytes);
    if (scan->unparsed_bytes <=
        UNPARSED_ALLOWANCE + scan->scanned_bytes / 1000 * UNPARSED_PER_THOUSAND)
        return RTSS_OK;
    char what[96];
    (void)snprintf(what, sizeof what, "%" PRIu64 " of %" PRIu64 " bytes did not parse as objects",
                   scan->unparsed_bytes, scan->scanned_bytes);
    return rtssi_ghc_heap_refuse(scan->heap, what, error);
}

static rtss_status try_census(rtssi_ghc_heap *heap, void *context, rtss_error *error)
{
    census *c = context;
    rtssi_ghc_tally_release(&c->scan.tally);
    c->scan = (rtssi_ghc_scan){.heap = heap};
    c->count = 0;
    c->described = 0;
    c->old_blocks = 0;
    rtssi_ghc_block_count expected = {UINT64_MAX, 0};
    rtss_status status =
        rtssi_ghc_guard_start(heap, &c->guard, rtssi_ghc_first_old_generation(heap), error);
    if (status == RTSS_OK)
        status = rtssi_ghc_count_blocks(heap, &expected, error);
    if (status == RTSS_OK)
        status = rtssi_ghc_heap_measure(heap, heap->log, error);
    if (status == RTSS_OK)
        status = rtssi_ghc_visit_megablocks(heap, list_megablock, c, error);
    c->is_sampled = c->count > ALWAYS_WALKED && !(heap->options->flags & RTSS_TABLE_EXACT);
    if (status == RTSS_OK)
        status = c->is_sampled ? sample(c, error) : walk(c, error);
    if (status == RTSS_OK)
        status = rtssi_ghc_count_blocks(heap, &expected, error);
    /* A GC explains a megablock that has gone, too. */
    if ((status == RTSS_OK || status == RTSS_ERR_BAD_DATA) &&
        rtssi_ghc_guard_check(heap, &c->guard, NULL) == RTSS_ERR_ABSENT)
        return RTSS_ERR_ABSENT;
    /* A sample errs by 1.1% of all blocks at most, as a standard deviation. */
    uint64_t margin = c->is_sampled ? (uint64_t)c->count * GHC_USABLE_BLOCKS / 16 : 0;
    if (status == RTSS_OK)
        status = rtssi_ghc_check_blocks(heap, expected, (uint64_t)c->old_blocks, margin, error);
    return status == RTSS_OK ? check_parsed(&c->scan, error) : status;
}

rtss_status rtssi_ghc_take_census(rtssi_ghc_heap *heap, rtss_table *table, rtss_error *error)
{
    census c = {.copy = malloc(GHC_MEGABLOCK_SIZE)};
    rtss_status status =
        c.copy ? rtssi_ghc_heap_retry(heap, try_census, &c, error) : RTSSI_FAIL_MEMORY(error);
    free(c.copy);
    free(c.megablocks);
    if (status == RTSS_OK) {
        rtssi_table_set_text(table, "method", c.is_sampled ? "sampled" : "walk");
        rtssi_table_set(table, "paused_ns", 0);
        if (c.is_sampled)
            rtssi_table_note(
                table,
                "These are estimates from %d random blocks. The true size is within the "
                "error 19 times in 20, and small rows may be missing. --exact walks "
                "the whole heap.",
                SAMPLES);
        status = rtssi_ghc_tally_to_table(&c.scan.tally, heap, table, error);
    }
    rtssi_ghc_tally_release(&c.scan.tally);
    return status;
}
