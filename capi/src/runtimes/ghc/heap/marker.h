/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A depth-first search of a snapshot. An object belongs to the first root whose search finds it.
 * Threads and static closures are roots wherever they are met, so they wait in lists.
 */
#ifndef RTSSI_GHC_MARKER_H
#define RTSSI_GHC_MARKER_H

#include "runtimes/ghc/heap/ledger.h"
#include "runtimes/ghc/heap/pointers.h"
#include "runtimes/ghc/heap/snapshot.h"

typedef struct rtssi_ghc_address {
    uint64_t address;
    uint32_t number; /* See each list. */
} rtssi_ghc_address;

typedef struct rtssi_ghc_addresses {
    rtssi_ghc_address *items;
    size_t count, capacity;
} rtssi_ghc_addresses;

/* Start it as zeros, with the members up to `budget` set. */
typedef struct rtssi_ghc_marker {
    const rtssi_ghc_snapshot *snapshot;
    const rtssi_ghc_copy *copy;
    rtssi_ghc_ledger *ledger;
    rtssi_ghc_pointer_finder finder;
    int64_t budget; /* Objects that overlap could make us follow more pointers than there are. */

    struct rtssi_ghc_run *runs;
    size_t run_count, run_capacity;
    rtssi_ghc_addresses threads; /* With the text of each one's label. */
    rtssi_ghc_addresses statics, cafs;
    rtssi_ghc_addresses weak_pointers; /* Their keys are still to be looked at. */
    /* Those whose keys are not known to be live, each with the place of another with that key. */
    rtssi_ghc_addresses waiting;
    rtssi_index waiting_by_key;
    bool defers_functions;
    rtssi_ghc_addresses deferred; /* With the step that leads to each. */
    uint64_t rest_of_string;      /* The next cell of the last list that was shown. */
    uint32_t static_root;         /* The step for what static closures other than CAFs hold. */
    uint64_t wild_pointers;
    bool lacks_memory;
} rtssi_ghc_marker;

void rtssi_ghc_marker_release(rtssi_ghc_marker *m);

bool rtssi_ghc_marker_lacks_memory(const rtssi_ghc_marker *m);
bool rtssi_ghc_can_go_on(const rtssi_ghc_marker *m);

void rtssi_ghc_add_address(rtssi_ghc_marker *m, rtssi_ghc_addresses *list, uint64_t address,
                           uint32_t number);

/* In words; 0 if the object cannot be, or if the copy lacks a part that may hold pointers. */
uint64_t rtssi_ghc_size_of(const rtssi_ghc_marker *m, const rtssi_ghc_object *object);

/* Put pointers aside, for rtssi_ghc_follow_all() to take, the last first. `from` is a step. */
void rtssi_ghc_push(rtssi_ghc_marker *m, rtssi_ghc_pointers pointers, uint32_t from);

/* Mark an object that the caller charges. */
void rtssi_ghc_mark_as(rtssi_ghc_marker *m, const rtssi_ghc_object *object, uint32_t account);

/* Mark and charge an object of this size, and push its pointers. */
void rtssi_ghc_claim(rtssi_ghc_marker *m, rtssi_ghc_object *object, uint64_t size, uint32_t from);

/* The same for what a pointer leads to, if that is new and no root. */
void rtssi_ghc_follow(rtssi_ghc_marker *m, uint64_t pointer, uint32_t from, bool is_guess);

void rtssi_ghc_follow_all(rtssi_ghc_marker *m);

/* Stop deferring functions, and follow those that were. */
void rtssi_ghc_follow_deferred(rtssi_ghc_marker *m);

/* Follow the static closures that have been met, up to the evaluated CAFs, which are listed. */
void rtssi_ghc_find_cafs(rtssi_ghc_marker *m);

/* Push the registers of a thread, if it is running. */
void rtssi_ghc_push_registers(rtssi_ghc_marker *m, uint64_t thread, uint32_t from);

/* Follow the value and the finalizer of each weak pointer whose key is now known to be live. */
void rtssi_ghc_follow_weak_values(rtssi_ghc_marker *m, uint32_t from);

#endif
