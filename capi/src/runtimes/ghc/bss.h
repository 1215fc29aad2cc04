/* SPDX-License-Identifier: BSD-3-Clause */
/* Finding GHC's structs by the shape of their contents, on any processor. */
#ifndef RTSSI_GHC_BSS_H
#define RTSSI_GHC_BSS_H

#include "runtimes/ghc/anchors.h"
#include "runtimes/ghc/layout.h"

/* A copy of the runtime's zero-initialised data. */
typedef struct rtssi_ghc_bss {
    unsigned char *bytes; /* For the caller to free, after a failure too. */
    size_t length;
    uint64_t address;
} rtssi_ghc_bss;

rtss_status rtssi_ghc_bss_read(rtssi_target *target, const rtssi_ghc_anchors *anchors,
                               rtssi_ghc_bss *bss, rtss_error *error);

/* The address of the one block that has the shape; 0 if none has, or several. */
uint64_t rtssi_ghc_bss_find_stats(const rtssi_ghc_bss *bss, const rtssi_ghc_layout *layout);
uint64_t rtssi_ghc_bss_find_flags(const rtssi_ghc_bss *bss, const rtssi_ghc_flags_layout *layout);

/*
 * Offer `take` the words that point into writable memory, each with the first `size` bytes there,
 * until it returns true. Only the runtime's own part of the .bss is tried, which surrounds `near`.
 */
#define RTSSI_GHC_MAX_POINTEE 512
typedef bool rtssi_ghc_pointer_taker(uint64_t variable, uint64_t pointer,
                                     const unsigned char *bytes, void *context);
bool rtssi_ghc_bss_any_pointer(const rtssi_ghc_bss *bss, rtssi_target *target, uint64_t near,
                               size_t size, rtssi_ghc_pointer_taker *take, void *context);

#endif
