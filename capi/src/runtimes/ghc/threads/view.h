/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Reading objects while the program runs. What has been read counts only if no GC has run
 * meanwhile, since a GC moves them. Between two GCs, new objects appear only at the ends of young
 * blocks, so all others are cached.
 */
#ifndef RTSSI_GHC_THREADS_VIEW_H
#define RTSSI_GHC_THREADS_VIEW_H

#include "runtimes/ghc/heap/heap.h"

/* Start it as zeros, with `heap` set, and release `filled`. */
typedef struct rtssi_ghc_view {
    rtssi_ghc_heap *heap;
    rtssi_ghc_guard guard; /* Against any GC. */
    bool is_open;
    rtssi_index filled; /* For each young block that has been met, how many bytes it had then. */
} rtssi_ghc_view;

/* Begin to read, or go on after a check. RTSS_ERR_ABSENT during a GC. */
rtss_status rtssi_ghc_view_open(rtssi_ghc_view *view, rtss_error *error);

/* RTSS_ERR_ABSENT if a GC has spoilt what was read since the last of these two calls. */
rtss_status rtssi_ghc_view_check(rtssi_ghc_view *view, rtss_error *error);

/* For words that do not change. Others must be read from the target. */
rtssi_ghc_memory rtssi_ghc_view_memory(rtssi_ghc_view *view);

/* A key for an object. One that may move gets another key after each GC. */
uint64_t rtssi_ghc_view_key(rtssi_ghc_view *view, uint64_t address);

#define RTSSI_GHC_VIEWED_WORDS 16

/* The start of an object. */
typedef struct rtssi_ghc_viewed {
    uint64_t address;
    rtssi_ghc_info info;
    uint64_t words[RTSSI_GHC_VIEWED_WORDS];
    /* For a constructor, function or thunk: its fields among those words, pointers first. */
    size_t first, pointers, others;
} rtssi_ghc_viewed;

/* Follows indirections. False if the pointer leads to no object. */
bool rtssi_ghc_view_object(rtssi_ghc_view *view, uint64_t pointer, rtssi_ghc_viewed *object);

#endif
