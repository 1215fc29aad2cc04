/* SPDX-License-Identifier: BSD-3-Clause */
/* Walking over the frames in a copy of a stack. Each opens with its return address. */
#ifndef RTSSI_GHC_CODE_FRAMES_H
#define RTSSI_GHC_CODE_FRAMES_H

#include "runtimes/ghc/code/info.h"

/* The size in words of the frame at `at`; 0 if there is none, or if it runs past `end`. */
uint64_t rtssi_ghc_frame_size(const rtssi_ghc_memory *memory, const uint64_t *at,
                              const uint64_t *end);

/* Whether frames fill all from `at` to `end`. */
bool rtssi_ghc_are_frames(const rtssi_ghc_memory *memory, const uint64_t *at, const uint64_t *end);

/* The top of a running thread's stack is half built. This is where whole frames begin, or `end`. */
const uint64_t *rtssi_ghc_first_frame(const rtssi_ghc_memory *memory, const uint64_t *top,
                                      const uint64_t *end);

#endif
