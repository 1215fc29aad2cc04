/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/storage.h"

/* The estimate misses young data and counts whole blocks, which tells in a smaller heap. */
#define MIN_ESTIMATE (16 * RTSSI_MIB)

size_t rtssi_ghc_storage_ranges(const rtssi_ghc_program *program, rtssi_ghc_storage_copy *copy,
                                rtssi_range *ranges)
{
    copy->stamp_count = 0;
    if (!program->generations.address)
        return 0;
    ranges[0] = rtssi_ghc_generations_range(&program->generations, &copy->generations);
    if (!program->threaded)
        return 1;
    size_t count = 1 + rtssi_ghc_sign_ranges(&program->capabilities, copy->signs, ranges + 1);
    copy->stamp_count = rtssi_ghc_stamp_ranges(&program->capabilities, program->release, true,
                                               copy->stamps, ranges + count);
    return count + copy->stamp_count;
}

static void add_settings(const rtssi_ghc_flags *flags, const rtssi_ghc_capabilities *capabilities,
                         rtss_stats *stats)
{
    if (capabilities->enabled > 0)
        RTSSI_SET(stats, processors, capabilities->enabled);
    if (flags->generations == 0)
        return;
    RTSSI_SET(stats, generations, flags->generations);
    if (flags->max_heap_blocks > 0)
        RTSSI_SET(stats, heap_limit_bytes, flags->max_heap_blocks * GHC_BLOCK_SIZE);
    if (capabilities->count > 0)
        RTSSI_SET(stats, nursery_bytes,
                  flags->nursery_blocks * GHC_BLOCK_SIZE * capabilities->count);
    if (flags->nonmoving)
        RTSSI_SET(stats, collector, RTSS_COLLECTOR_NONMOVING);
}

/* Whether -M may have lowered the size at which the oldest generation is collected. */
static bool is_capped(const rtssi_ghc_flags *flags, const rtssi_ghc_generation *oldest,
                      const rtss_stats *stats)
{
    if (flags->max_heap_blocks == 0)
        return false;
    if (!RTSS_HAS(stats, nursery_bytes))
        return true;
    /* As in the runtime's resizeGenerations(). */
    uint64_t reserve = RTSSI_MAX((uint64_t)(flags->free_percent * flags->max_heap_blocks / 200),
                                 stats->nursery_bytes / GHC_BLOCK_SIZE);
    uint64_t shares = (uint64_t)(flags->generations - 1) * 2 - oldest->is_compacted;
    return reserve >= flags->max_heap_blocks ||
           oldest->max_blocks >= (flags->max_heap_blocks - reserve) / shares;
}

static bool is_far_above(uint64_t a, uint64_t b)
{
    return a > b + b / 4;
}

/* A major GC sets the threshold of the next to -F times the old data that it left. */
static void estimate_live(const rtssi_ghc_flags *flags, const rtssi_ghc_generation *oldest,
                          rtss_stats *stats)
{
    if (flags->old_factor == 0 || oldest->max_blocks <= flags->min_old_blocks ||
        oldest->max_blocks > UINT32_MAX || is_capped(flags, oldest, stats))
        return;
    uint64_t estimate =
        (uint64_t)((double)(oldest->max_blocks * GHC_BLOCK_SIZE) / flags->old_factor);
    bool is_contradicted =
        is_far_above(estimate, stats->max_live_bytes) ||
        (RTSS_HAS(stats, major_live_bytes) && (is_far_above(estimate, stats->major_live_bytes) ||
                                               is_far_above(stats->major_live_bytes, estimate)));
    if (estimate >= MIN_ESTIMATE && !is_contradicted)
        RTSSI_SET(stats, major_live_estimate_bytes, RTSSI_MIN(estimate, stats->max_live_bytes));
}

static void add_old_generation(const rtssi_ghc_flags *flags, const rtssi_ghc_generation *oldest,
                               const rtss_stats *previous, rtss_stats *stats)
{
    /* A major GC empties the generation, and counts it up again. */
    if (!oldest->is_being_collected)
        RTSSI_SET(stats, old_bytes,
                  (oldest->blocks + oldest->large_blocks + oldest->compact_blocks) *
                      GHC_BLOCK_SIZE);
    else if (RTSS_HAS(previous, old_bytes))
        RTSSI_SET(stats, old_bytes, previous->old_bytes);
    RTSSI_SET(stats, next_major_gc_bytes, oldest->max_blocks * GHC_BLOCK_SIZE);
    estimate_live(flags, oldest, stats);
}

void rtssi_ghc_add_storage(rtssi_ghc_program *program, const rtssi_ghc_flags *flags,
                           const rtssi_ghc_storage_copy *copy, const rtss_stats *previous,
                           rtss_stats *stats)
{
    const rtssi_ghc_generations *generations = &program->generations;
    if (program->threaded)
        rtssi_ghc_update_capabilities(&program->capabilities, program->target,
                                      copy ? copy->signs : NULL);
    add_settings(flags, &program->capabilities, stats);
    if (!copy || generations->count != flags->generations ||
        !rtssi_ghc_are_generations(generations, &copy->generations))
        return;

    rtssi_ghc_generation oldest =
        rtssi_ghc_generation_at(generations, &copy->generations, generations->count - 1);
    bool is_collecting = rtssi_ghc_is_collecting(generations, &copy->generations);
    rtssi_ghc_stamps stamps = rtssi_ghc_latest_stamps(copy->stamps, copy->stamp_count);
    uint64_t between =
        stamps.asked_ns > stamps.started_ns ? RTSS_GC_STATE_STOPPING : RTSS_GC_STATE_MUTATOR;
    /* That collector keeps its old data apart, so the generation shows neither it nor its GCs. */
    if (flags->nonmoving) {
        RTSSI_SET(stats, gc_state, is_collecting ? RTSS_GC_STATE_OTHER : between);
        return;
    }
    uint64_t kind = oldest.is_being_collected ? RTSS_GC_STATE_MAJOR : RTSS_GC_STATE_MINOR;
    RTSSI_SET(stats, gc_state, is_collecting ? kind : between);
    if (oldest.is_compacted)
        RTSSI_SET(stats, collector, RTSS_COLLECTOR_COMPACTING);
    else
        RTSSI_SET(stats, collector,
                  oldest.is_marked ? RTSS_COLLECTOR_NONMOVING : RTSS_COLLECTOR_COPYING);
    if (generations->count > 1)
        add_old_generation(flags, &oldest, previous, stats);
}
