/* SPDX-License-Identifier: BSD-3-Clause */
/* What is copied of a running system thread while it is stopped. All naming is left for later. */
#ifndef RTSSI_GHC_PROFILE_SAMPLE_H
#define RTSSI_GHC_PROFILE_SAMPLE_H

#include "runtimes/ghc/profile/session.h"

#define RTSSI_GHC_SAMPLED_CALLS 48
#define RTSSI_GHC_SAMPLED_CHUNKS 4
#define RTSSI_GHC_SAMPLED_WORDS 12000
#define RTSSI_GHC_KNOWN_LINES 4096

typedef struct rtssi_ghc_sample {
    uint64_t instruction;
    /* These four are only for a thread that is not in Haskell code. */
    bool is_collecting;  /* The program is, and perhaps not this thread. */
    bool has_capability; /* The address of one is in its registers or on its C stack. */
    size_t call_count;   /* The addresses of code on its C stack, innermost first. */
    uint64_t calls[RTSSI_GHC_SAMPLED_CALLS];
    /* The top of its Haskell stack. A chunk that was not copied has the length 0. */
    size_t lengths[RTSSI_GHC_SAMPLED_CHUNKS];
    uint64_t words[RTSSI_GHC_SAMPLED_WORDS];
} rtssi_ghc_sample;

/* What the copying needs to know. Start it as zeros, with `program` set. */
typedef struct rtssi_ghc_copier {
    const rtssi_ghc_program *program;
    /* The program's own list changes while the tracer runs, and this one only grows. */
    _Atomic uint32_t capability_count;
    uint64_t capabilities[RTSSI_GHC_MAX_CAPABILITIES];
    /* Short stretches of code that are known to be Haskell, where the C stack is of no use. */
    _Atomic uint64_t haskell[RTSSI_GHC_KNOWN_LINES];
} rtssi_ghc_copier;

/* Take up any new capabilities. */
void rtssi_ghc_copier_update(rtssi_ghc_copier *copier);

void rtssi_ghc_copier_note_haskell(rtssi_ghc_copier *copier, uint64_t instruction);

/* For a tracer's job. Returns how many bytes of the sample it has filled. */
size_t rtssi_ghc_copy_sample(const rtssi_ghc_copier *copier, const rtssi_stopped_thread *thread,
                             rtssi_ghc_sample *sample);

#endif
