/* SPDX-License-Identifier: BSD-3-Clause */
/* A Haskell thread, which GHC calls a TSO. */
#ifndef RTSSI_GHC_TSO_H
#define RTSSI_GHC_TSO_H

#include "runtimes/ghc/heap/heap.h"

#define RTSSI_GHC_MAX_TSO_WORDS 17
#define RTSSI_GHC_MAX_LABEL 200

typedef struct rtssi_ghc_tso {
    uint64_t global_link; /* The next of its generation. */
    uint64_t stack, capability;
    uint64_t blocked_on; /* An object, or 0 if it waits for something else... */
    uint64_t block_info; /* ...such as a time or a descriptor. */
    uint64_t label;      /* A byte array, or 0. */
    uint64_t transaction, exceptions, blocking_queues;
    uint32_t id, why_blocked;
    uint64_t stack_bytes;
    uint64_t allocation; /* It counts down, from 0 or from wherever the program has set it. */
    bool is_finished;
    bool is_bound; /* To a thread of the system, as the main thread is. */
} rtssi_ghc_tso;

rtssi_ghc_tso rtssi_ghc_decode_tso(const rtssi_ghc_heap_layout *layout, const uint64_t *words);

static inline bool rtssi_ghc_is_in_foreign_call(const rtssi_ghc_tso *tso)
{
    return tso->why_blocked == GHC_IN_C_CALL || tso->why_blocked == GHC_IN_INTERRUPTIBLE_C_CALL;
}

/*
 * While the nonmoving collector marks beside the program, it takes the old threads off their list.
 * The threaded runtime's own first threads never end, so the list is whole only if it has one.
 */
bool rtssi_ghc_threads_are_hidden(const rtssi_ghc_heap *heap, uint32_t lowest_id);

#endif
