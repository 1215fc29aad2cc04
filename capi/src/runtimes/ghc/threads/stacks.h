/* SPDX-License-Identifier: BSD-3-Clause */
/* Where each Haskell thread is, what it waits for, and who holds that. */
#ifndef RTSSI_GHC_THREADS_STACKS_H
#define RTSSI_GHC_THREADS_STACKS_H

#include "runtimes/ghc/heap/heap.h"

/* Fill the table `stacks`. */
rtss_status rtssi_ghc_take_stacks(rtssi_ghc_heap *heap, rtss_table *table, rtss_error *error);

#endif
