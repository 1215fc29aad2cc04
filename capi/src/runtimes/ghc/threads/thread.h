/* SPDX-License-Identifier: BSD-3-Clause */
/* Reading one Haskell thread while the program runs: its frames, and what it waits for. */
#ifndef RTSSI_GHC_THREADS_THREAD_H
#define RTSSI_GHC_THREADS_THREAD_H

#include "runtimes/ghc/code/labels.h"
#include "runtimes/ghc/threads/managers.h"
#include "runtimes/ghc/threads/tso.h"
#include "table/frames.h"

typedef enum rtssi_ghc_wait {
    GHC_IS_RUNNING, /* So its stack is known only from a stop. */
    GHC_IS_RUNNABLE,
    GHC_WAITS_TO_TAKE,
    GHC_WAITS_TO_READ,
    GHC_WAITS_TO_PUT,
    GHC_WAITS_IN_STM,
    GHC_WAITS_FOR_THUNK,
    GHC_WAITS_TO_THROW,
    GHC_WAITS_FOR_TIMER,
    GHC_WAITS_FOR_IO,
    GHC_WAITS_IN_C,
    GHC_WAITS_OTHERWISE,
} rtssi_ghc_wait;

/* As in the column `state`. */
const char *rtssi_ghc_state_of(rtssi_ghc_wait wait);

typedef struct rtssi_ghc_thread {
    uint64_t address, stack_bytes, allocation;
    /* What it waits for: a key of the view, or 1 more than a descriptor. 0 if it is not known. */
    uint64_t object;
    int64_t due_ns; /* Of its delay or its nearest timeout, by the target's clock; or 0. */
    uint32_t id;
    uint32_t holder;               /* The thread that it waits for, or 0. */
    uint32_t label, frames, tvars; /* Numbers of texts. */
    rtssi_ghc_wait wait;
    bool is_deadlocked;
} rtssi_ghc_thread;

/* A thread whose frames show that it will fill an MVar, as within withMVar. */
typedef struct rtssi_ghc_claim {
    uint64_t mvar; /* A key of the view. */
    uint32_t id;
} rtssi_ghc_claim;

/* The code of a frame, or of the exception handler that it holds. */
typedef struct rtssi_ghc_stack_step {
    uint64_t code;
    bool is_handler;
} rtssi_ghc_stack_step;

typedef struct rtssi_ghc_thread_reader {
    rtssi_ghc_view view;
    rtssi_ghc_managers managers;
    bool wants_frames; /* Without this, only what gives the state is read. */
    rtssi_texts texts;
    rtssi_ghc_labels labels;
    rtssi_ghc_claim *claims;
    size_t claim_count, claim_capacity;
    /* Room for one chunk of a stack, twice, and for the steps that are still to be named. */
    uint64_t *words;
    size_t word_capacity;
    rtssi_ghc_stack_step *steps;
    size_t step_count, step_capacity;
    rtssi_frames frames;
    rtssi_ghc_label handler; /* One that waits for the frame after it. */
    uint64_t handler_code;
    /* The label of the last frame, and the code of the frames before it that had the same. */
    uint32_t last_label;
    uint64_t same_label[8];
    size_t same_label_count;
} rtssi_ghc_thread_reader;

/* NULL if memory ran out. */
rtssi_ghc_thread_reader *rtssi_ghc_thread_reader_new(rtssi_ghc_heap *heap, bool wants_frames);
void rtssi_ghc_thread_reader_free(rtssi_ghc_thread_reader *reader);

/* From the functions below: the thread has changed while it was read. */
#define RTSSI_GHC_CHANGED (-2)

/*
 * Read the thread whose TSO has these words, in a view that is open. RTSS_ERR_ABSENT after a GC.
 * Without `checks`, the caller must check the view, and no GC may run until then.
 */
rtss_status rtssi_ghc_read_thread(rtssi_ghc_thread_reader *reader, uint64_t address,
                                  const uint64_t *words, bool checks, rtssi_ghc_thread *thread,
                                  rtss_error *error);

/* In a stop, add the steps of a thread that was running. They are named by the next function. */
rtss_status rtssi_ghc_read_running_stack(rtssi_ghc_thread_reader *reader, uint64_t stack,
                                         uint64_t stack_pointer, rtss_error *error);

/* The number of the text for the instruction that such a thread was at, and its steps. */
uint32_t rtssi_ghc_name_steps(rtssi_ghc_thread_reader *reader, uint64_t instruction,
                              const rtssi_ghc_stack_step *steps, size_t count);

#endif
