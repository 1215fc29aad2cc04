/* SPDX-License-Identifier: BSD-3-Clause */
/* The table of stable pointers, through which C code keeps Haskell data alive. */
#ifndef RTSSI_GHC_STABLE_H
#define RTSSI_GHC_STABLE_H

#include "runtimes/ghc/heap/heap.h"

/* Start it as zeros, and free `entries`. */
typedef struct rtssi_ghc_stable_table {
    uint64_t variable; /* The address of the runtime's pointer to the table. */
    uint64_t *entries; /* Each is an object, or if it is free, a link to another entry. */
    size_t count, capacity;
} rtssi_ghc_stable_table;

/* Find the variable, by the shape of what it points to. */
rtss_status rtssi_ghc_find_stable_table(rtssi_ghc_heap *heap, rtssi_ghc_stable_table *table,
                                        rtss_error *error);

/* Copy the entries as they are now. RTSS_ERR_ABSENT if the table is being replaced. */
rtss_status rtssi_ghc_copy_stable_table(rtssi_ghc_heap *heap, rtssi_ghc_stable_table *table,
                                        rtss_error *error);

#endif
