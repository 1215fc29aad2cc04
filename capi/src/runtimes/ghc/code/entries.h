/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Where the procedures of a program or library start. No symbols are needed, since each function,
 * thunk and constructor has an info table just before its code.
 */
#ifndef RTSSI_GHC_CODE_ENTRIES_H
#define RTSSI_GHC_CODE_ENTRIES_H

#include "runtimes/ghc/code/closure_types.h"
#include "runtimes/ghc/program.h"

#define RTSSI_NO_ENTRY SIZE_MAX

typedef struct rtssi_ghc_entries {
    const rtssi_image *image;
    rtssi_span code;   /* Of under 4 GiB. */
    uint32_t *offsets; /* Into that code, in order. */
    uint8_t *types;
    size_t count, capacity;
} rtssi_ghc_entries;

/* Takes each constructor, with its description, as its entry is added. */
typedef void rtssi_ghc_constructor_taker(size_t entry, const char *description, void *context);

/* False if memory ran out. Release the entries in either case. */
bool rtssi_ghc_find_entries(rtssi_ghc_entries *entries, const rtssi_image *image,
                            const rtssi_ghc_heap_layout *layout, rtssi_ghc_constructor_taker *take,
                            void *context);
void rtssi_ghc_entries_release(rtssi_ghc_entries *entries);

/* The last entry at or before an address; and the one at that very address. */
size_t rtssi_ghc_entry_before(const rtssi_ghc_entries *entries, uint64_t address);
size_t rtssi_ghc_entry_at(const rtssi_ghc_entries *entries, uint64_t address);

static inline uint64_t rtssi_ghc_entry_address(const rtssi_ghc_entries *entries, size_t entry)
{
    return entries->code.start + entries->offsets[entry];
}

static inline bool rtssi_ghc_is_constructor(const rtssi_ghc_entries *entries, size_t entry)
{
    return entries->types[entry] <= GHC_CONSTR_NOCAF;
}

/* Whether it is a top-level function or value, and not a closure within one. */
static inline bool rtssi_ghc_is_top_level(const rtssi_ghc_entries *entries, size_t entry)
{
    return entries->types[entry] == GHC_FUN_STATIC || entries->types[entry] == GHC_THUNK_STATIC;
}

#endif
