/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Finding objects in a copy of the heap. The copy is ours, so a mark is written over an object's
 * info pointer. It holds the place of the info table, and the object's account.
 */
#ifndef RTSSI_GHC_OBJECTS_H
#define RTSSI_GHC_OBJECTS_H

#include "runtimes/ghc/heap/copy.h"

#define GHC_MARK (UINT64_C(1) << 63)

typedef struct rtssi_ghc_object {
    uint64_t address;
    uint64_t *words;
    uint64_t readable;      /* How many words the copy has from there on. */
    rtssi_ghc_block *block; /* NULL for a static closure. */
    uint32_t info;          /* The place of its info table. */
    uint8_t family;
    bool is_marked;
} rtssi_ghc_object;

typedef enum rtssi_ghc_finding {
    GHC_FOUND,
    GHC_ELSEWHERE, /* It is outside the heap and the modules' data, so it leads to neither. */
    GHC_WILD,      /* There is no object. */
} rtssi_ghc_finding;

/* The object at a pointer, which may have a tag. A compact region is one object. */
rtssi_ghc_finding rtssi_ghc_object_at(const rtssi_ghc_copy *copy, uint64_t pointer,
                                      rtssi_ghc_object *object);

/* The same, past the indirections and selectors that a GC would remove. */
rtssi_ghc_finding rtssi_ghc_resolve(const rtssi_ghc_copy *copy, uint64_t pointer,
                                    rtssi_ghc_object *object);

rtssi_ghc_memory rtssi_ghc_memory_of(const rtssi_ghc_copy *copy);

static inline void rtssi_ghc_set_mark(const rtssi_ghc_object *object, uint32_t account)
{
    object->words[0] = GHC_MARK | (uint64_t)object->info << 32 | account;
}

static inline uint32_t rtssi_ghc_account_of(const rtssi_ghc_object *object)
{
    return (uint32_t)object->words[0];
}

/* This lasts only until another info table is looked up. */
static inline rtssi_ghc_info *rtssi_ghc_info_of(const rtssi_ghc_copy *copy,
                                                const rtssi_ghc_object *object)
{
    return &copy->heap->infos.items[object->info];
}

#endif
