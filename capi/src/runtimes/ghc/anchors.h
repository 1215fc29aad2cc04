/* SPDX-License-Identifier: BSD-3-Clause */
/* What the machine code of GHC's runtime says about it. No symbols are needed. */
#ifndef RTSSI_GHC_ANCHORS_H
#define RTSSI_GHC_ANCHORS_H

#include "target/image.h"

/* A 64-bit runtime reserves its heap here when it starts. */
#define RTSSI_GHC_HEAP_ADDRESS UINT64_C(0x4200000000)

/* An address that was not found is 0. */
typedef struct rtssi_ghc_anchors {
    char version[32]; /* "" if not known. */
    char way[48];     /* Such as "rts_thr"; "" if not known. */
    uint64_t data_start, bss_start, bss_end;
    uint64_t gc_allocated_bytes; /* The address of stats.gc.allocated_bytes. */
    uint64_t lock;               /* The address of stats_mutex. */
    /* The words of the .bss that stat_endGC() loads. */
    uint64_t loaded[96];
    size_t loaded_count;
} rtssi_ghc_anchors;

/* Fill what the code shows. False if the image is not GHC's runtime, or cannot be decoded. */
bool rtssi_ghc_find_anchors(rtssi_image *image, rtssi_ghc_anchors *anchors);

/* Whether the image has a string that every GHC runtime has. This needs no decoder. */
bool rtssi_ghc_has_label(rtssi_image *image);

/* Whether the way has this part, such as "thr" for -threaded or "p" for -prof. */
bool rtssi_ghc_way_has(const rtssi_ghc_anchors *anchors, const char *part);

bool rtssi_ghc_is_loaded(const rtssi_ghc_anchors *anchors, uint64_t address);

#endif
