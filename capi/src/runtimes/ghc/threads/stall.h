/* SPDX-License-Identifier: BSD-3-Clause */
/* A GC that has been asked for cannot start until each running thread has stopped. */
#ifndef RTSSI_GHC_THREADS_STALL_H
#define RTSSI_GHC_THREADS_STALL_H

#include "runtimes/ghc/heap/heap.h"

/* For how long one has waited so far; 0 if none does, or if that cannot be told. */
int64_t rtssi_ghc_stalled_ns(const rtssi_ghc_heap *heap);

/* Whether the system thread that runs this Haskell thread waits in a system call. */
bool rtssi_ghc_sleeps_in_c(const rtssi_ghc_heap *heap, uint64_t tso);

#endif
