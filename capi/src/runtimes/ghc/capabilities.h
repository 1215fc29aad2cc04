/* SPDX-License-Identifier: BSD-3-Clause */
/* GHC's capabilities, which are reached through the array gc_threads. A program may add more. */
#ifndef RTSSI_GHC_CAPABILITIES_H
#define RTSSI_GHC_CAPABILITIES_H

#include "runtimes/ghc/generations.h"

#define RTSSI_GHC_MAX_CAPABILITIES 512
#define RTSSI_GHC_MAX_SIGNS 4

typedef struct rtssi_ghc_capabilities {
    uint64_t variable;    /* The address of gc_threads; 0 if it was not found. */
    uint64_t generations; /* The address that each gc_thread refers to. */
    /* Both are 0 if they are not known. setNumCapabilities disables the last, and frees none. */
    uint32_t count, enabled;
    uint64_t addresses[RTSSI_GHC_MAX_CAPABILITIES], gc_threads[RTSSI_GHC_MAX_CAPABILITIES];

    /* A few words of which one changes whenever those numbers do, so that a read is one call. */
    size_t sign_count;
    struct {
        uint64_t address, value;
        size_t length;
    } signs[RTSSI_GHC_MAX_SIGNS];
    bool may_be_changing;
} rtssi_ghc_capabilities;

void rtssi_ghc_find_capabilities(const rtssi_ghc_bss *bss, rtssi_target *target, uint64_t near,
                                 const rtssi_ghc_generations *generations,
                                 rtssi_ghc_capabilities *capabilities);

/* When a capability last asked for a GC, and last started one. GHC notes both without timing too.
 */
typedef struct rtssi_ghc_stamps {
    int64_t asked_ns, started_ns;
} rtssi_ghc_stamps;

/* Add the ranges that read the stamps of each capability, and return how many they are. */
size_t rtssi_ghc_stamp_ranges(const rtssi_ghc_capabilities *capabilities, uint64_t release,
                              bool threaded, rtssi_ghc_stamps *stamps, rtssi_range *ranges);

/* The latest of each kind. While the request is the later one, a GC waits for threads to stop. */
rtssi_ghc_stamps rtssi_ghc_latest_stamps(const rtssi_ghc_stamps *stamps, size_t count);

/* Add the ranges that read the signs into `values`, and return how many they are. */
size_t rtssi_ghc_sign_ranges(const rtssi_ghc_capabilities *capabilities,
                             uint64_t values[RTSSI_GHC_MAX_SIGNS], rtssi_range *ranges);

/* Count again if the signs have changed. `values` is NULL if they could not be read. */
void rtssi_ghc_update_capabilities(rtssi_ghc_capabilities *capabilities, rtssi_target *target,
                                   const uint64_t *values);

#endif
