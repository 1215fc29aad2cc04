/* SPDX-License-Identifier: BSD-3-Clause */
/* What keeps the live data of a GHC program alive. */
#ifndef RTSSI_GHC_RETAINERS_H
#define RTSSI_GHC_RETAINERS_H

#include "runtimes/ghc/heap/heap.h"

/* Fill the table `retainers`. */
rtss_status rtssi_ghc_find_retainers(rtssi_ghc_heap *heap, rtss_table *table, rtss_error *error);

#endif
