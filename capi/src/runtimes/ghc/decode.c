/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/decode.h"

/* Offsets in RtsFlags.GcFlags that every release shares. */
enum {
    GIVE_STATS = 8,
    INITIAL_STACK_SIZE = 16,
    STACK_CHUNK_SIZE = 20,
    STACK_CHUNK_BUFFER_SIZE = 24,
    MAX_HEAP_SIZE = 28,
    MIN_ALLOC_AREA_SIZE = 32,
    MIN_OLD_GEN_SIZE = 44,
    OLD_GEN_FACTOR = 56,
};
#define VERBOSE_GC_STATS 4 /* The largest value of giveStats. */
/* No stack is smaller. This also rules out giveStats, which a shift by one word puts here. */
#define MIN_STACK_WORDS 8
#define MAX_GENERATIONS 1000
#define MEGABLOCK_SIZE RTSSI_MIB
#define WORD_SIZE 8

static double load_double(const unsigned char *raw)
{
    double value;
    memcpy(&value, raw, sizeof value);
    return value;
}

/* -F0 and -m0 are allowed. But small integers, which are common, read as the tiniest doubles. */
static bool are_factors(double old_gen_factor, double pc_free_heap)
{
    return (old_gen_factor == 0 || (old_gen_factor >= 1e-3 && old_gen_factor <= 1e6)) &&
           (pc_free_heap == 0 || (pc_free_heap >= 1e-3 && pc_free_heap <= 100)) &&
           old_gen_factor + pc_free_heap > 0;
}

rtssi_ghc_flags rtssi_ghc_decode_flags(const rtssi_ghc_flags_layout *layout,
                                       const unsigned char *raw)
{
    uint32_t generations = rtssi_load32(raw + layout->generations);
    unsigned char nonmoving = layout->use_nonmoving ? raw[layout->use_nonmoving] : 0;
    uint32_t chunk_size = rtssi_load32(raw + STACK_CHUNK_SIZE);
    bool plausible =
        generations >= 1 && generations <= MAX_GENERATIONS && nonmoving <= 1 &&
        rtssi_load32(raw + GIVE_STATS) <= VERBOSE_GC_STATS &&
        rtssi_load32(raw + INITIAL_STACK_SIZE) >= MIN_STACK_WORDS && chunk_size > 0 &&
        rtssi_load32(raw + STACK_CHUNK_BUFFER_SIZE) <= chunk_size / 2 &&
        rtssi_load32(raw + MIN_ALLOC_AREA_SIZE) > 0 &&
        are_factors(load_double(raw + OLD_GEN_FACTOR), load_double(raw + layout->pc_free_heap));
    if (!plausible)
        return (rtssi_ghc_flags){0};
    return (rtssi_ghc_flags){
        .generations = generations,
        .nonmoving = nonmoving,
        .max_heap_blocks = rtssi_load32(raw + MAX_HEAP_SIZE),
        .nursery_blocks = rtssi_load32(raw + MIN_ALLOC_AREA_SIZE),
        .min_old_blocks = rtssi_load32(raw + MIN_OLD_GEN_SIZE),
        .old_factor = load_double(raw + OLD_GEN_FACTOR),
        .free_percent = load_double(raw + layout->pc_free_heap),
    };
}

void rtssi_ghc_decode(const rtssi_ghc_layout *layout, const unsigned char *raw, unsigned known,
                      rtss_stats *stats)
{
    if (rtssi_load32(raw) != 0) /* gcs opens every layout. */
        known |= RTSSI_GHC_COLLECTED;
    if ((known & RTSSI_GHC_COLLECTED) && rtssi_load64(raw + layout->elapsed_ns) != 0)
        known |= RTSSI_GHC_TIMED;
    if (layout->init_elapsed_ns && rtssi_load64(raw + layout->init_elapsed_ns) != 0)
        known |= RTSSI_GHC_INITIALISED;

    rtssi_stats_reset(stats);
    for (const rtssi_ghc_move *move = layout->moves; move < layout->moves + layout->move_count;
         move++) {
        if (move->needs & ~known)
            continue;
        const unsigned char *from = raw + move->from;
        uint64_t value = move->width == 4 ? rtssi_load32(from) : rtssi_load64(from);
        /* Some releases subtract the clocks of GC threads that sat a collection out. */
        if ((int64_t)value >= 0 || !(move->needs & RTSSI_GHC_TIMED))
            rtssi_set(stats, move->to, value);
    }
}

bool rtssi_ghc_is_well_formed(const rtss_stats *s)
{
    uint64_t megablocks = s->max_mem_in_use_bytes | s->gc.mem_in_use_bytes;
    uint64_t words = s->allocated_bytes | s->copied_bytes | s->cumulative_live_bytes |
                     s->par_copied_bytes | s->max_live_bytes | s->max_large_objects_bytes |
                     s->max_slop_bytes | s->gc.allocated_bytes | s->gc.live_bytes |
                     s->gc.large_objects_bytes | s->gc.copied_bytes;
    return megablocks % MEGABLOCK_SIZE == 0 && words % WORD_SIZE == 0 &&
           s->gc.gen < MAX_GENERATIONS && s->init_cpu_ns >= 0 && s->init_elapsed_ns >= 0;
}

/* Live data may exceed the memory in use under the nonmoving collector, so that is no rule. */
bool rtssi_ghc_is_coherent(const rtss_stats *s)
{
    if (s->gcs == 0)
        return (s->major_gcs | s->allocated_bytes | s->copied_bytes | s->max_live_bytes) == 0;
    return s->major_gcs <= s->gcs && s->gc.threads >= 1 && s->gc.mem_in_use_bytes > 0 &&
           s->gc.mem_in_use_bytes <= s->max_mem_in_use_bytes &&
           s->gc.allocated_bytes <= s->allocated_bytes && s->gc.copied_bytes <= s->copied_bytes &&
           s->max_live_bytes <= s->cumulative_live_bytes;
}
