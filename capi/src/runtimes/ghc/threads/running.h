/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The Haskell threads that were running when the program was stopped. The stack pointer of such a
 * thread is in a register, and the one that its stack object holds is out of date.
 */
#ifndef RTSSI_GHC_RUNNING_H
#define RTSSI_GHC_RUNNING_H

#include "runtimes/ghc/heap/heap.h"

/* The words of one chunk of a stack, and the limit that Haskell code holds while it runs there. */
typedef struct rtssi_ghc_chunk {
    uint64_t start, limit, end;
} rtssi_ghc_chunk;

rtssi_ghc_chunk rtssi_ghc_chunk_at(uint64_t address, uint32_t words);

/* Where a system thread is in the chunk, or 0 if it does not run there. `depth` may be 0. */
uint64_t rtssi_ghc_find_stack_pointer(const rtssi_ghc_chunk *c, const rtssi_registers *r,
                                      const uint64_t *c_stack, size_t depth);

typedef struct rtssi_ghc_running_thread {
    uint64_t tso, stack;
    uint64_t stack_pointer;    /* 0 if it had not yet left the scheduler. */
    rtssi_registers registers; /* Any of them may be the only pointer to an object. */
} rtssi_ghc_running_thread;

/* Start it as zeros, and free `threads`. */
typedef struct rtssi_ghc_running {
    rtssi_ghc_running_thread *threads;
    size_t count, capacity;
} rtssi_ghc_running;

/* RTSS_ERR_ABSENT if the registers of one are not to be had in this stop. */
rtss_status rtssi_ghc_find_running(rtssi_ghc_heap *heap, rtssi_stop *stop,
                                   rtssi_ghc_running *running, rtss_error *error);

#endif
