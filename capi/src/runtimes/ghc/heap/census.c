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
/* One for each stratum that lies within it, and for the two at its ends. */
#define MAX_SAMPLES_IN_MEGABLOCK (SAMPLES / ALWAYS_WALKED + 2)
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
    double old_blocks;   /* Found so far. */
    bool is_sampled;
} census;

/* What a census needs of a group, and where that goes in the copy. */
static rtssi_range range_of(const census *c, const rtssi_ghc_group *group)
{
    return (rtssi_range){group->start, c->copy + group->start % GHC_MEGABLOCK_SIZE,
                         (size_t)rtssi_ghc_scan_length(group)};
}

/* A gather is quicker than a read, which says why it fails. */
static rtss_status copy_ranges(census *c, const rtssi_range *ranges, size_t count,
                               rtss_error *error)
{
    rtssi_target *target = c->scan.heap->target;
    return rtssi_target_gather(target, ranges, count) == count
               ? RTSS_OK
               : rtssi_target_read(target, ranges, count, error);
}

/* It must be in the copy. */
static void count_group(census *c, const rtssi_ghc_group *group, double weight)
{
    c->old_blocks += weight * (double)rtssi_ghc_old_blocks_of(c->scan.heap, group);
    rtssi_ghc_scan_group(&c->scan, group, range_of(c, group).into);
}

/* Giant groups are few and may be most of the heap, so they are counted whole in any case. */
static rtss_status list_megablock(uint64_t megablock, const rtssi_ghc_group *first, void *context,
                                  rtss_error *error)
{
    census *c = context;
    if (first->space != GHC_UNUSED && rtssi_ghc_megablocks_of(first) > 1) {
        rtssi_range range = range_of(c, first);
        rtss_status status = copy_ranges(c, &range, range.length > 0, error);
        if (status == RTSS_OK)
            count_group(c, first, 1);
        return status;
    }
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
    rtssi_range range = {megablock, c->copy, (size_t)(last_block + 1) * GHC_DESCRIPTOR_SIZE};
    return copy_ranges(c, &range, 1, error);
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
    while (status == RTSS_OK && rtssi_ghc_next_group(&all, &group))
        count_group(c, &group, 1);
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

/* Count the group that holds each of some blocks, which are in rising order. */
static rtss_status sample_megablock(census *c, size_t index, const uint8_t *blocks, size_t count,
                                    double stratum, rtss_error *error)
{
    rtssi_ghc_groups all;
    rtss_status status = describe(c, index, blocks[count - 1], &all, error);
    if (status != RTSS_OK)
        return status;
    rtssi_ghc_group groups[MAX_SAMPLES_IN_MEGABLOCK];
    rtssi_range ranges[MAX_SAMPLES_IN_MEGABLOCK];
    size_t range_count = 0;
    for (size_t i = 0; i < count; i++) {
        groups[i] =
            i > 0 && blocks[i] < all.block ? groups[i - 1] : rtssi_ghc_group_with(&all, blocks[i]);
        ranges[range_count] = range_of(c, &groups[i]);
        range_count += ranges[range_count].length > 0;
    }
    status = copy_ranges(c, ranges, range_count, error);
    for (size_t i = 0; i < count && status == RTSS_OK; i++) {
        /* A group of many blocks is as many times as likely to be picked. */
        double weight = stratum / groups[i].blocks;
        count_group(c, &groups[i], weight);
        rtssi_ghc_tally_end_sample(&c->scan.tally, weight);
    }
    return status;
}

/* The blocks are split into equal strata, and a random block of each stands for its stratum. */
static rtss_status sample(census *c, rtss_error *error)
{
    rtssi_ghc_tally_end_part(&c->scan.tally);
    uint64_t total = (uint64_t)c->count * GHC_USABLE_BLOCKS;
    double stratum = (double)total / SAMPLES;
    uint64_t state = (uint64_t)rtssi_clock(CLOCK_MONOTONIC) | 1;
    /* The picks wait here until one falls in another megablock. */
    uint8_t blocks[MAX_SAMPLES_IN_MEGABLOCK];
    size_t count = 0;
    size_t index = 0;
    for (int i = 0; i < SAMPLES; i++) {
        uint64_t place = (uint64_t)((i + random_fraction(&state)) * stratum);
        place = RTSSI_MIN(place, total - 1);
        if (count > 0 && place / GHC_USABLE_BLOCKS != index) {
            rtss_status status = sample_megablock(c, index, blocks, count, stratum, error);
            if (status != RTSS_OK)
                return status;
            count = 0;
        }
        index = (size_t)(place / GHC_USABLE_BLOCKS);
        blocks[count++] = (uint8_t)(GHC_FIRST_BLOCK + place % GHC_USABLE_BLOCKS);
    }
    return sample_megablock(c, index, blocks, count, stratum, error);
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
