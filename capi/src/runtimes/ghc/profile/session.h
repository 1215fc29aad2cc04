/* SPDX-License-Identifier: BSD-3-Clause */
/* What the two profiles share: the names of their frames, their pace and their end. */
#ifndef RTSSI_GHC_PROFILE_SESSION_H
#define RTSSI_GHC_PROFILE_SESSION_H

#include "core/pace.h"
#include "runtimes/ghc/heap/heap.h"
#include "table/profile.h"
#include "target/sampler.h"

/* Where Haskell code keeps its state, from MachRegs.h: rbp, r15, r12, r13; x20, x28, x21, x19. */
#define GHC_SP(registers) rtssi_register(registers, 4, 20)
#define GHC_SP_LIMIT(registers) rtssi_register(registers, 0, 28)
#define GHC_HP(registers) rtssi_register(registers, 3, 21)
#define GHC_BASE(registers) rtssi_register(registers, 2, 19)

typedef struct rtssi_ghc_frame {
    uint32_t text; /* In square brackets, unless it is Haskell code. */
    bool is_haskell, is_guessed;
} rtssi_ghc_frame;

typedef struct rtssi_ghc_session {
    rtss_source *source;
    rtssi_ghc_heap *heap;
    rtssi_profile profile;
    int64_t start_ns, span_ns; /* The span is as asked, and after the end as it was. */
    int64_t read_ns;
    rtss_stats first, last;
    rtssi_endings endings;
    bool has_ended, was_interrupted;

    rtssi_ghc_frame *frames;
    size_t frame_count, frame_capacity;
    rtssi_index frame_index;
} rtssi_ghc_session;

/* Release it whatever the result. */
rtss_status rtssi_ghc_session_begin(rtssi_ghc_session *session, rtss_source *source,
                                    rtssi_ghc_heap *heap, rtss_error *error);

/* Wait for about this long. False once the profile is over. */
bool rtssi_ghc_session_wait(rtssi_ghc_session *session, int64_t ns);

/* Add the rows, as rtssi_profile_fill() does, with the span and the notes. */
rtss_status rtssi_ghc_session_fill(rtssi_ghc_session *session, const uint64_t *bytes,
                                   rtss_table *table, rtss_error *error);

void rtssi_ghc_session_release(rtssi_ghc_session *session);

/* A frame has no line or address, so that the profiles of two builds compare. */
rtssi_ghc_frame rtssi_ghc_frame_at(rtssi_ghc_session *session, uint64_t address);

#endif
