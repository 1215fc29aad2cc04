/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/threads/tso.h"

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
    uint16_t what_next = (uint16_t)words[GHC_TSO_WHAT_NEXT];
    uint16_t why_blocked;
    memcpy(&why_blocked, bytes + layout->tso_why_blocked, sizeof why_blocked);

    return (rtssi_ghc_tso){
        .global_link = words[GHC_TSO_GLOBAL_LINK],
        .stack = words[GHC_TSO_STACK],
        .capability = words[layout->tso_cap / 8],
        .blocked_on = waits_for_object(why_blocked) ? words[layout->tso_block_info / 8] : 0,
        .block_info = words[layout->tso_block_info / 8],
        .label = layout->tso_label ? words[layout->tso_label / 8] : 0,
        .transaction = words[layout->tso_trec / 8],
        .exceptions = words[layout->tso_exceptions / 8],
        .blocking_queues = words[layout->tso_queues / 8],
        .id = rtssi_load32(bytes + layout->tso_id),
        .why_blocked = why_blocked,
        .stack_bytes = UINT64_C(8) * rtssi_load32(bytes + layout->tso_stack_words),
        .allocation = words[layout->tso_allocation / 8],
        .is_bound = words[layout->tso_cap / 8 - 1] != 0,
        .is_finished = what_next == GHC_THREAD_KILLED || what_next == GHC_THREAD_COMPLETE,
    };
}

bool rtssi_ghc_threads_are_hidden(const rtssi_ghc_heap *heap, uint32_t lowest_id)
{
    return heap->flags.nonmoving && heap->program->threaded && lowest_id > LAST_ID_OF_START_UP;
}
