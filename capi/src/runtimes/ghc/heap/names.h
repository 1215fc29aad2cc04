/* SPDX-License-Identifier: BSD-3-Clause */
/* Names for people, for the info tables that have been met. */
#ifndef RTSSI_GHC_NAMES_H
#define RTSSI_GHC_NAMES_H

#include "runtimes/ghc/heap/heap.h"

typedef struct rtssi_ghc_name {
    char *name;
    char *module, *location; /* NULL if not known. */
} rtssi_ghc_name;

/* One for each of the heap's info tables, in their order. */
typedef struct rtssi_ghc_names {
    rtssi_ghc_name *items;
    size_t count;
} rtssi_ghc_names;

/* False if memory ran out. Release the names in either case. The table gets any note on them. */
bool rtssi_ghc_name_all(rtssi_ghc_heap *heap, rtssi_ghc_names *names, rtss_table *table);
void rtssi_ghc_names_release(rtssi_ghc_names *names);

/* Whether objects of this family are named by their code's address. */
static inline bool rtssi_ghc_is_code(unsigned family)
{
    return family == GHC_THUNK || family == GHC_FUN || family == GHC_THUNK_STATIC;
}

#endif
