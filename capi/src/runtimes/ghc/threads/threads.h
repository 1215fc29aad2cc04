/* SPDX-License-Identifier: BSD-3-Clause */
/* The Haskell threads of a running program, without stopping it. */
#ifndef RTSSI_GHC_THREADS_H
#define RTSSI_GHC_THREADS_H

#include "runtimes/ghc/heap/heap.h"

/* Fill the table `threads`. */
rtss_status rtssi_ghc_count_threads(rtssi_ghc_heap *heap, rtss_table *table, rtss_error *error);

/* RTSS_ERR_ABSENT while a collector has taken the threads off their lists. */
rtss_status rtssi_ghc_check_threads_are_listed(rtssi_ghc_heap *heap, rtss_error *error);

#endif
