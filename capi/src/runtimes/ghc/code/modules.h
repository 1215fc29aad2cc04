/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The Haskell module of a piece of code, without symbols. A module's code is one run of entries,
 * which its constructors end. An anchor is an entry whose module is known.
 */
#ifndef RTSSI_GHC_CODE_MODULES_H
#define RTSSI_GHC_CODE_MODULES_H

#include "core/index.h"
#include "runtimes/ghc/code/data.h"

typedef struct rtssi_ghc_anchor {
    uint32_t entry;
    uint32_t module; /* Its place in `names`. */
} rtssi_ghc_anchor;

typedef struct rtssi_ghc_anchor_list {
    rtssi_ghc_anchor *items;
    size_t count, capacity;
} rtssi_ghc_anchor_list;

/* Start it as zeros, with `entries` set. */
typedef struct rtssi_ghc_modules {
    const rtssi_ghc_entries *entries;
    char **names; /* As "package:Module". The package is empty where only a source path is known. */
    size_t name_count, name_capacity;
    rtssi_index by_name, by_bare_name, by_path_address, guessed_gaps;
    rtssi_span paths;                 /* Where the strings with a source path lie. */
    rtssi_ghc_anchor_list anchors;    /* In order, as are the next two. */
    rtssi_ghc_anchor_list path_users; /* Entries whose static data has such a path. */
    rtssi_ghc_anchor_list guesses;    /* Each holds from its entry on, within the gap it is in. */
    uint32_t *closures; /* For each top-level entry, 1 more than its closure's offset in the data;
                           or 0. */
    bool lacks_memory;
} rtssi_ghc_modules;

/* Give the entries to this as they are found, with the modules as its context. */
rtssi_ghc_constructor_taker rtssi_ghc_anchor_constructor;

/* Then find the other anchors. The code of Haskell modules ends by `code_end`. */
void rtssi_ghc_anchor_data(rtssi_ghc_modules *modules, const rtssi_ghc_data *data,
                           uint64_t code_end);

/* Its texts last as long as the modules. */
typedef struct rtssi_ghc_origin {
    const char *package;
    size_t package_length;
    const char *module; /* NULL if there is not even a guess. */
    bool is_guess;
} rtssi_ghc_origin;

rtssi_ghc_origin rtssi_ghc_origin_of(rtssi_ghc_modules *modules, size_t entry);

/* The next entry whose code refers to a top-level one, if that is near. */
size_t rtssi_ghc_user_of(const rtssi_ghc_modules *modules, size_t entry);

void rtssi_ghc_modules_release(rtssi_ghc_modules *modules);

/* Where the last part of a qualified name starts. That may be an operator with dots in it. */
const char *rtssi_ghc_unqualified(const char *name);

#endif
