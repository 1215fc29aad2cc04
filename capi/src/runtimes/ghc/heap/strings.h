/* SPDX-License-Identifier: BSD-3-Clause */
/* The strings of a heap: which part of its buffer a slice uses, and what it says. */
#ifndef RTSSI_GHC_STRINGS_H
#define RTSSI_GHC_STRINGS_H

#include "runtimes/ghc/heap/kinds.h"
#include "runtimes/ghc/heap/objects.h"

#define RTSSI_GHC_MAX_VALUE 256

/* A ByteString or a Text. */
typedef struct rtssi_ghc_slice {
    rtssi_ghc_object wrapper; /* For a ByteString: what lies between it and its buffer. */
    rtssi_ghc_object buffer;
    uint64_t offset, length; /* In bytes. */
    rtssi_ghc_role role;
} rtssi_ghc_slice;

/* For an object with the role of a slice. False unless its buffer is a byte array in the heap. */
bool rtssi_ghc_read_slice(const rtssi_ghc_copy *copy, const rtssi_ghc_object *object,
                          rtssi_ghc_role role, rtssi_ghc_slice *slice);

/* These write the start of a string, quoted and in printable ASCII. False if there is none. */
bool rtssi_ghc_quote_slice(const rtssi_ghc_copy *copy, const rtssi_ghc_slice *slice,
                           char text[RTSSI_GHC_MAX_VALUE]);
/* `cell` is of a list whose first item is a Char. */
bool rtssi_ghc_quote_list(const rtssi_ghc_copy *copy, const rtssi_ghc_object *cell,
                          const rtssi_ghc_object *first, char text[RTSSI_GHC_MAX_VALUE]);

#endif
