/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Where a mark writes down what it finds. Each object is charged to an account: a line of the tally
 * for a census, and a step of the paths for the retainers.
 */
#ifndef RTSSI_GHC_LEDGER_H
#define RTSSI_GHC_LEDGER_H

#include "runtimes/ghc/heap/kinds.h"
#include "runtimes/ghc/heap/tally.h"
#include "table/paths.h"

/* What is known of the objects or frames of one info table. A census has only the role. */
typedef struct rtssi_ghc_traits {
    rtssi_label label;
    rtssi_ghc_role role;
    bool is_known;
    bool is_wanted; /* The option `of` names it, or is not set. */
    bool is_in_base;
} rtssi_ghc_traits;

/* Start it as zeros, with the first two members set. */
typedef struct rtssi_ghc_ledger {
    rtssi_ghc_heap *heap;
    bool wants_paths;
    rtssi_ghc_tally tally;
    rtssi_paths paths;
    rtssi_ghc_traits *traits;
    size_t traits_count, traits_capacity;
    uint64_t total_bytes;
    uint64_t transient_bytes;        /* Of the threads that the series does not know. */
    rtssi_ghc_known_thread *threads; /* For the series to keep. */
    size_t thread_count;
    bool lacks_memory;
} rtssi_ghc_ledger;

rtssi_ghc_traits rtssi_ghc_learn_traits(rtssi_ghc_ledger *ledger, uint32_t info);

/* By the place of an info table. */
static inline rtssi_ghc_traits rtssi_ghc_traits_of(rtssi_ghc_ledger *ledger, uint32_t info)
{
    return info < ledger->traits_count && ledger->traits[info].is_known
               ? ledger->traits[info]
               : rtssi_ghc_learn_traits(ledger, info);
}

/* The same for an info pointer; zeros if it is none. */
rtssi_ghc_traits rtssi_ghc_traits_at(rtssi_ghc_ledger *ledger, uint64_t address);

/* A new root of the paths. */
uint32_t rtssi_ghc_add_root(rtssi_ghc_ledger *ledger, const char *name, uint32_t code);

/* Charge an object to a step. */
void rtssi_ghc_charge(rtssi_ghc_ledger *ledger, uint32_t step, rtssi_ghc_traits traits,
                      uint64_t bytes);

/* Some of an account's bytes are a buffer of slices, or have turned out to be in use. */
void rtssi_ghc_charge_use(rtssi_ghc_ledger *ledger, uint32_t account, uint64_t buffer_bytes,
                          uint64_t used_bytes);

void rtssi_ghc_ledger_release(rtssi_ghc_ledger *ledger);

#endif
