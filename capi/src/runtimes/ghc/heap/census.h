/* SPDX-License-Identifier: BSD-3-Clause */
/* A census of a running program's heap, without stopping it. It counts garbage too. */
#ifndef RTSSI_GHC_CENSUS_H
#define RTSSI_GHC_CENSUS_H

#include "runtimes/ghc/heap/heap.h"

/* Fill the table `heap`, but for what it says about garbage. */
rtss_status rtssi_ghc_take_census(rtssi_ghc_heap *heap, rtss_table *table, rtss_error *error);

#endif
