/* SPDX-License-Identifier: BSD-3-Clause */
/* What the objects of one info table are called, for programs and for people. */
#ifndef RTSSI_GHC_KINDS_H
#define RTSSI_GHC_KINDS_H

#include "runtimes/ghc/heap/heap.h"

#define RTSSI_GHC_MAX_KIND (RTSSI_GHC_MAX_PLACE + 64)

/* What a mark must know of a kind, beyond its layout. */
typedef enum rtssi_ghc_role {
    GHC_PLAIN,
    GHC_BOX,        /* It only wraps a cell. */
    GHC_CELL,       /* An IORef, an MVar, a TVar, or a queue that is made of them. */
    GHC_COLLECTION, /* Part of a structure of any size. */
    GHC_LIST,
    GHC_CHAR,
    GHC_BUFFER_WRAPPER, /* The part of a ForeignPtr that holds a byte array. */
    GHC_BYTE_SLICE,     /* These three lead to a buffer, of which they use a part. */
    GHC_UTF8_SLICE,
    GHC_UTF16_SLICE,
} rtssi_ghc_role;

typedef struct rtssi_ghc_kind {
    /* These are the columns of the same names in the table `heap`. */
    char name[512], applies[544], description[RTSSI_GHC_MAX_KIND];
    /* As a step of a path: "Map.Bin", "IORef" or "list". */
    char step[RTSSI_GHC_MAX_KIND];
    rtssi_ghc_place place; /* Of its code, or its subject's; all "" for data. */
    rtssi_ghc_role role;
} rtssi_ghc_kind;

void rtssi_ghc_kind_of(rtssi_ghc_heap *heap, const rtssi_ghc_info *info, rtssi_ghc_kind *kind);

static inline bool rtssi_ghc_is_slice(rtssi_ghc_role role)
{
    return role >= GHC_BYTE_SLICE;
}

/* Whether a user means this kind: by its name, the last parts of that, its step or its function. */
bool rtssi_ghc_is_named(const char *wanted, const rtssi_ghc_kind *kind);

#endif
