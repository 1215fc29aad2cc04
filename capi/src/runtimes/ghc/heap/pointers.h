/* SPDX-License-Identifier: BSD-3-Clause */
/* Which words of an object point to others, and which static closures its code refers to. */
#ifndef RTSSI_GHC_POINTERS_H
#define RTSSI_GHC_POINTERS_H

#include "runtimes/ghc/heap/objects.h"
#include "runtimes/ghc/threads/running.h"

typedef struct rtssi_ghc_pointers {
    const uint64_t *words;
    uint64_t count;
    bool are_guesses; /* Some may be no pointers at all. */
} rtssi_ghc_pointers;

typedef struct rtssi_ghc_frame {
    uint64_t code; /* Its info pointer. For a catch frame, that of its handler. */
    uint64_t words;
    rtssi_ghc_pointers pointers;
} rtssi_ghc_frame;

/* Start it as zeros, with the first two members set, and free `statics` and `frames`. */
typedef struct rtssi_ghc_pointer_finder {
    const rtssi_ghc_copy *copy;
    const rtssi_ghc_running *running;
    /* The static closures of the code that has been met, for the caller to take away. */
    uint64_t *statics;
    size_t static_count, static_capacity;
    /* While it `lists_frames`: those of the stacks that it is asked about, innermost first. */
    bool lists_frames;
    rtssi_ghc_frame *frames;
    size_t frame_count, frame_capacity;
    uint64_t next_chunk; /* Then also: where the last stack goes on, or 0. */
    size_t broken_stacks;
    bool lacks_memory;
} rtssi_ghc_pointer_finder;

/*
 * The copy must have all `size` words of the object. Where pointers are scattered, as in a stack,
 * they are moved together within the object, so ask only once for each.
 */
rtssi_ghc_pointers rtssi_ghc_pointers_of(rtssi_ghc_pointer_finder *finder,
                                         const rtssi_ghc_object *object, uint64_t size);

#endif
