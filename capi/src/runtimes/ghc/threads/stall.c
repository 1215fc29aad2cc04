/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/threads/stall.h"

#include "target/live.h"

/* Haskell code has this much of the C stack for itself, below what the scheduler has saved. */
#define RESERVED_C_STACK_WORDS 2048
#define SEARCHED_WORDS 4096

int64_t rtssi_ghc_stalled_ns(const rtssi_ghc_heap *heap)
{
    const rtssi_ghc_program *program = heap->program;
    rtssi_ghc_stamps stamps[RTSSI_GHC_MAX_CAPABILITIES];
    rtssi_range ranges[RTSSI_GHC_MAX_CAPABILITIES];
    size_t count =
        rtssi_ghc_stamp_ranges(&program->capabilities, program->release, true, stamps, ranges);
    if (!program->threaded || !rtssi_target_identity(heap->target)->is_running)
        return 0;
    int64_t now_ns = rtssi_target_clock_offset_ns(heap->target) + rtssi_clock(CLOCK_MONOTONIC);
    rtssi_ghc_stamps latest =
        rtssi_ghc_latest_stamps(stamps, rtssi_target_gather(heap->target, ranges, count));
    return latest.asked_ns > latest.started_ns ? rtssi_less(now_ns, latest.asked_ns) : 0;
}

typedef struct search {
    rtssi_target *target;
    uint64_t tso;
} search;

/* The scheduler keeps the thread that it runs in a register, which is saved on the way to Haskell.
 */
static bool has_thread(uint64_t stack_pointer, void *context)
{
    const search *s = context;
    uint64_t words[256];
    for (uint64_t at = RESERVED_C_STACK_WORDS;
         at < RESERVED_C_STACK_WORDS + SEARCHED_WORDS &&
         rtssi_target_peek(s->target, stack_pointer + 8 * at, words, sizeof words);
         at += RTSSI_COUNT(words))
        for (size_t i = 0; i < RTSSI_COUNT(words); i++)
            if (words[i] == s->tso)
                return true;
    return false;
}

bool rtssi_ghc_sleeps_in_c(const rtssi_ghc_heap *heap, uint64_t tso)
{
    return rtssi_target_any_sleeper(heap->target, has_thread, &(search){heap->target, tso});
}
