/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/threads/tso.h"

/* In words. The later members move from release to release. */
enum {
    LINK = 1,
    GLOBAL_LINK = 2,
    STACK = 3,
    WHAT_NEXT = 4,
};

enum {
    THREAD_KILLED = 3,
    THREAD_COMPLETE = 4,
};

/* The manager of I/O and that of timers are among the first threads to start. */
#define LAST_ID_OF_START_UP 4

static bool waits_for_object(uint32_t why_blocked)
{
    return why_blocked == GHC_NOT_BLOCKED || why_blocked == GHC_ON_MVAR ||
           why_blocked == GHC_ON_MVAR_READ || why_blocked == GHC_ON_BLACKHOLE ||
           why_blocked == GHC_ON_THROW_TO;
}

rtssi_ghc_tso rtssi_ghc_decode_tso(const rtssi_ghc_heap_layout *layout, const uint64_t *words)
{
    const unsigned char *bytes = (const unsigned char *)words;
    uint16_t what_next = (uint16_t)words[WHAT_NEXT];
    uint16_t why_blocked;
    memcpy(&why_blocked, bytes + layout->tso_why_blocked, sizeof why_blocked);
    /* These two follow the label, or the transaction in a release that has no label. */
    const uint64_t *queues = words + RTSSI_MAX(layout->tso_trec, layout->tso_label) / 8 + 1;
    return (rtssi_ghc_tso){
        .link = words[LINK],
        .global_link = words[GLOBAL_LINK],
        .stack = words[STACK],
        .capability = words[layout->tso_cap / 8],
        .blocked_on = waits_for_object(why_blocked) ? words[layout->tso_block_info / 8] : 0,
        .label = layout->tso_label ? words[layout->tso_label / 8] : 0,
        .transaction = words[layout->tso_trec / 8],
        .exceptions = queues[0],
        .blocking_queues = queues[1],
        .id = rtssi_load32(bytes + layout->tso_id),
        .why_blocked = why_blocked,
        .stack_bytes = UINT64_C(8) * rtssi_load32(bytes + layout->tso_stack_words),
        .is_finished = what_next == THREAD_KILLED || what_next == THREAD_COMPLETE,
    };
}

bool rtssi_ghc_threads_are_hidden(const rtssi_ghc_heap *heap, uint32_t lowest_id)
{
    return heap->nonmoving && heap->program->threaded && lowest_id > LAST_ID_OF_START_UP;
}
