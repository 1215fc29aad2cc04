/* SPDX-License-Identifier: BSD-3-Clause */
/* Finding the live objects of a snapshot, from the roots that a major GC would start at. */
#ifndef RTSSI_GHC_MARK_H
#define RTSSI_GHC_MARK_H

#include "core/graph.h"
#include "runtimes/ghc/heap/snapshot.h"
#include "runtimes/ghc/heap/tally.h"
#include "runtimes/ghc/threads/tso.h"

/* The `kind` of a node is the place of its info table, or one of these. */
enum {
    GHC_STABLE_POINTERS_NODE = RTSSI_GHC_MAX_INFO_TABLES,
    GHC_WEAK_POINTERS_NODE,
    GHC_FIRST_THREAD_NODE, /* Then one for each of `threads`. */
};

typedef struct rtssi_ghc_live_thread {
    uint32_t id;
    char *label; /* NULL if it has none. */
} rtssi_ghc_live_thread;

/* Start it as zeros, with `wants_graph` set. */
typedef struct rtssi_ghc_marks {
    rtssi_ghc_tally tally;
    bool wants_graph;
    /* Below the root are the threads, the evaluated CAFs, and the stable and weak pointers. */
    rtssi_graph graph;
    rtssi_ghc_live_thread *threads;
    size_t thread_count, thread_capacity;
} rtssi_ghc_marks;

/*
 * This writes over the snapshot. If it does not make sense, `*damage` says why, for
 * rtssi_ghc_heap_refuse(). RTSS_ERR_ABSENT if it was taken in a concurrent GC.
 */
rtss_status rtssi_ghc_mark(rtssi_ghc_snapshot *snapshot, rtssi_ghc_marks *marks,
                           const char **damage, rtss_error *error);

void rtssi_ghc_marks_release(rtssi_ghc_marks *marks);

#endif
