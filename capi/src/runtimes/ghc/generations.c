/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/generations.h"

/* The two ints `mark` and `compact` follow the threaded runtime's lock, or else the counts. */
#define THREADED_MARK_FROM_END (GHC_GEN_OLD_BLOCKS_FROM_END + 8)
#define PLAIN_SIZE 232
#define MIN_GENERATION_SIZE 216

struct search {
    rtssi_target *target;
    uint32_t usual_size;
    rtssi_ghc_generations found;
};

/* 0 unless each generation from the second on has its number and leads to the next. */
static uint32_t count_generations(rtssi_target *target, uint64_t array, uint64_t size)
{
    for (uint32_t number = 1; number < RTSSI_GHC_MAX_GENERATIONS; number++) {
        unsigned char raw[GHC_GEN_OLDER + 8];
        uint64_t address = array + number * size;
        if (!rtssi_target_peek(target, address, raw, sizeof raw) ||
            rtssi_load32(raw + GHC_GEN_NUMBER) != number)
            return 0;
        if (rtssi_load64(raw + GHC_GEN_OLDER) == address)
            return number + 1;
        if (rtssi_load64(raw + GHC_GEN_OLDER) != address + size)
            return 0;
    }
    return 0;
}

static bool take_array(uint64_t variable, uint64_t array, const unsigned char *raw, void *context)
{
    (void)variable;
    struct search *search = context;
    uint64_t size = rtssi_load64(raw + GHC_GEN_OLDER) - array;
    /* An empty list of threads ends in a static closure, so it is never NULL. */
    if (rtssi_load32(raw + GHC_GEN_NUMBER) != 0 || rtssi_load64(raw + GHC_GEN_THREADS) == 0)
        return false;
    if (size == 0)
        search->found = (rtssi_ghc_generations){array, 1, search->usual_size};
    else if (size >= MIN_GENERATION_SIZE && size <= RTSSI_GHC_MAX_GENERATION_SIZE && size % 8 == 0)
        search->found = (rtssi_ghc_generations){
            array, count_generations(search->target, array, size), (uint32_t)size};
    return search->found.count > 0;
}

rtssi_ghc_generations rtssi_ghc_find_generations(const rtssi_ghc_bss *bss, rtssi_target *target,
                                                 uint64_t near, uint32_t usual_size)
{
    struct search search = {.target = target, .usual_size = usual_size};
    bool found =
        rtssi_ghc_bss_any_pointer(bss, target, near, GHC_GEN_OLDER + 8, take_array, &search);
    return found ? search.found : (rtssi_ghc_generations){0};
}

rtssi_ghc_generation rtssi_ghc_generation_at(const rtssi_ghc_generations *generations,
                                             const rtssi_ghc_generations_copy *copy, size_t index)
{
    const unsigned char *raw = copy->bytes + index * generations->size;
    size_t mark = generations->size > PLAIN_SIZE ? generations->size - THREADED_MARK_FROM_END
                                                 : GHC_GEN_PLAIN_MARK;
    return (rtssi_ghc_generation){
        .blocks = rtssi_load64(raw + GHC_GEN_BLOCKS),
        .words = rtssi_load64(raw + GHC_GEN_WORDS),
        .large_blocks = rtssi_load64(raw + GHC_GEN_LARGE_BLOCKS),
        .large_words = rtssi_load64(raw + GHC_GEN_LARGE_WORDS),
        .compact_blocks = rtssi_load64(raw + GHC_GEN_COMPACT_BLOCKS),
        .max_blocks = rtssi_load64(raw + GHC_GEN_MAX_BLOCKS),
        .threads = rtssi_load64(raw + GHC_GEN_THREADS),
        .weak_pointers = rtssi_load64(raw + GHC_GEN_WEAK_POINTERS),
        .collections = rtssi_load32(raw + GHC_GEN_COLLECTIONS),
        .is_being_collected =
            rtssi_load64(raw + generations->size - GHC_GEN_OLD_BLOCKS_FROM_END) != 0,
        .is_marked = rtssi_load32(raw + mark) != 0,
        .is_compacted = rtssi_load32(raw + mark + 4) != 0,
    };
}

bool rtssi_ghc_are_generations(const rtssi_ghc_generations *generations,
                               const rtssi_ghc_generations_copy *copy)
{
    for (size_t i = 0; i < generations->count; i++) {
        const unsigned char *raw = copy->bytes + i * generations->size;
        uint64_t older = RTSSI_MIN(i + 1, generations->count - 1);
        if (rtssi_load32(raw + GHC_GEN_NUMBER) != i ||
            rtssi_load64(raw + GHC_GEN_OLDER) != generations->address + older * generations->size)
            return false;
    }
    return generations->count > 0;
}

uint32_t rtssi_ghc_count_collections(const rtssi_ghc_generations *generations,
                                     const rtssi_ghc_generations_copy *copy)
{
    uint32_t total = 0;
    for (size_t i = 0; i < generations->count; i++)
        total += rtssi_ghc_generation_at(generations, copy, i).collections;
    return total;
}

bool rtssi_ghc_is_collecting(const rtssi_ghc_generations *generations,
                             const rtssi_ghc_generations_copy *copy)
{
    for (size_t i = 0; i < generations->count; i++)
        if (rtssi_ghc_generation_at(generations, copy, i).is_being_collected)
            return true;
    return false;
}
