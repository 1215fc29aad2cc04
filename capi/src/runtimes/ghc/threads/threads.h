/* SPDX-License-Identifier: BSD-3-Clause */
/* The Haskell threads of a running program, counted by state and label. */
#ifndef RTSSI_GHC_THREADS_THREADS_H
#define RTSSI_GHC_THREADS_THREADS_H

#include "runtimes/ghc/heap/heap.h"

/* Fill the table `threads`. */
rtss_status rtssi_ghc_count_threads(rtssi_ghc_heap *heap, rtss_table *table, rtss_error *error);

#endif
