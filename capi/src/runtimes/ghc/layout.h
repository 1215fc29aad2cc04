/* SPDX-License-Identifier: BSD-3-Clause */
/* GHC's struct layouts, from abi/ghc-*.json. No other code tests a GHC version. */
#ifndef RTSSI_GHC_LAYOUT_H
#define RTSSI_GHC_LAYOUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "ghc_constants.h"

#define RTSSI_GHC_MAX_SIZE 512

/* A version as a number that sorts. */
#define RTSSI_GHC_RELEASE(major, minor, patch)                                                     \
    ((uint64_t)(major) << 48 | (uint64_t)(minor) << 32 | (uint64_t)(patch))

/* What must be true of a runtime for a member to hold a real value. */
enum {
    RTSSI_GHC_INITIALISED = 1 << 0,
    RTSSI_GHC_COLLECTED = 1 << 1,
    RTSSI_GHC_TIMED = 1 << 2,
    RTSSI_GHC_THREADED = 1 << 3,
};

/* One member of RTSStats, and its place in rtss_stats. */
typedef struct rtssi_ghc_move {
    uint16_t from, to;
    uint8_t width, needs;
} rtssi_ghc_move;

typedef struct rtssi_ghc_layout {
    const char *name;
    uint64_t first, last; /* The releases that have it; 0 if none does yet. */
    bool has_lock;        /* The threaded runtime guards the struct with stats_mutex. */
    bool totals_lag;      /* The total times of the GCs leave out the last GC. */
    uint16_t size;
    uint16_t gc_allocated_bytes, gc_elapsed_ns, elapsed_ns;
    uint16_t last_gc_elapsed_ns, last_gc_sync_ns, last_gc_threads;
    uint16_t init_elapsed_ns; /* 0 if there is no such member. */
    uint16_t unwritten_time;  /* A member of `gc` that GHC leaves at zero; 0 if there is none. */
    const rtssi_ghc_move *moves;
    size_t move_count;
} rtssi_ghc_layout;

/* Offsets in RtsFlags.GcFlags. */
typedef struct rtssi_ghc_flags_layout {
    uint64_t first;
    uint16_t pc_free_heap;
    uint16_t use_nonmoving; /* 0 if there is no such member. */
    uint16_t generations;
} rtssi_ghc_flags_layout;

/* Offsets in StgEntCounter, a ticky counter. */
typedef struct rtssi_ghc_ticky_layout {
    uint64_t first;
    uint16_t size, arity, allocd, str, arg_kinds, entry_count, allocs, link;
    bool is_sampled; /* The eventlog can take samples, each of which zeroes the counters. */
} rtssi_ghc_ticky_layout;

/* What differs by release in the storage manager. */
typedef struct rtssi_ghc_heap_layout {
    uint64_t first;
    uint16_t generation_size, threaded_generation_size;
    /* Offsets in a thread, which GHC calls a TSO. That of the label is 0 if there is none. */
    uint16_t tso_size, tso_why_blocked, tso_block_info, tso_id, tso_cap, tso_trec, tso_label;
    uint16_t tso_exceptions, tso_queues, tso_allocation, tso_stack_words;
    /* In GcFlags: how many small sizes of the nonmoving collector have a slot each. 0 if none has.
     */
    uint16_t dense_classes_flag;
    bool has_srt_tables; /* Code names its static closures by a bitmap over a table. */

    bool has_info_map, info_map_is_inline;
} rtssi_ghc_heap_layout;

/* Offsets in gc_thread, the collector's state for one capability. */
typedef struct rtssi_ghc_thread_layout {
    uint64_t first;
    uint16_t gc_start_elapsed, threaded_gc_start_elapsed;
} rtssi_ghc_thread_layout;

/* For messages. */
extern const char rtssi_ghc_layout_names[];
extern const char rtssi_ghc_releases[];

/* RTSSI_GHC_RELEASE for text such as "9.6.4", or 0 if that is no version. */
uint64_t rtssi_ghc_parse_release(const char *version);

/* Whether a release is from before GHC had an RTSStats. */
bool rtssi_ghc_is_too_old(uint64_t release);

/* These return NULL if there is none. A name may also be a release. */
const rtssi_ghc_layout *rtssi_ghc_layout_of(uint64_t release);
const rtssi_ghc_layout *rtssi_ghc_layout_named(const char *name);
/* That of the last known release of the same series: 9.14.1's for 9.14.2. */
const rtssi_ghc_layout *rtssi_ghc_layout_of_series(uint64_t release);
/* Oldest first. */
const rtssi_ghc_layout *rtssi_ghc_layout_at(size_t index);
const rtssi_ghc_flags_layout *rtssi_ghc_flags_layout_at(size_t index);

/* Whether a threaded generation has this size only in releases with other layouts than this. */
bool rtssi_ghc_is_other_generation_size(const rtssi_ghc_layout *layout, uint32_t size);

/* The newest if the release is 0. */
const rtssi_ghc_ticky_layout *rtssi_ghc_ticky_layout_of(uint64_t release);
const rtssi_ghc_thread_layout *rtssi_ghc_thread_layout_of(uint64_t release);
const rtssi_ghc_flags_layout *rtssi_ghc_flags_layout_of(uint64_t release);
const rtssi_ghc_heap_layout *rtssi_ghc_heap_layout_of(uint64_t release);

#endif
