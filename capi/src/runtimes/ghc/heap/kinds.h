/* SPDX-License-Identifier: BSD-3-Clause */
/* What the objects of one info table are called, for programs and for people. */
#ifndef RTSSI_GHC_KINDS_H
#define RTSSI_GHC_KINDS_H

#include "runtimes/ghc/heap/heap.h"

#define RTSSI_GHC_MAX_KIND (RTSSI_GHC_MAX_PLACE + 64)

typedef struct rtssi_ghc_kind {
    /* These are the columns of the same names in the table `heap`. */
    char name[512], applies[544], description[RTSSI_GHC_MAX_KIND];
    /* As a step of a path: "Map.Bin", "IORef" or "list". A stack is part of its thread, so it has
     * "". */
    char step[RTSSI_GHC_MAX_KIND];
    rtssi_ghc_place place; /* Of its code, or its subject's; all "" for data. */
} rtssi_ghc_kind;

void rtssi_ghc_kind_of(rtssi_ghc_heap *heap, const rtssi_ghc_info *info, rtssi_ghc_kind *kind);

/* Whether a user means this kind: by its name, the last parts of that, its step or its function. */
bool rtssi_ghc_is_named(const char *wanted, const rtssi_ghc_kind *kind);

#endif
