/* SPDX-License-Identifier: BSD-3-Clause */
/* What a source keeps from one mark to the next. */
#ifndef RTSSI_GHC_SERIES_H
#define RTSSI_GHC_SERIES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How the retainers have named a thread, so that its paths stay the same. */
typedef struct rtssi_ghc_known_thread {
    uint32_t id;
    bool keeps_id;
    uint64_t code; /* The address that its group is named for; or 0. */
} rtssi_ghc_known_thread;

/* Start it as zeros. */
typedef struct rtssi_ghc_series {
    unsigned char *pool; /* The memory for a copy of the heap. */
    size_t pool_size;
    rtssi_ghc_known_thread *threads; /* In order of id. */
    size_t thread_count;
} rtssi_ghc_series;

/* Make the pool `size` bytes long, and have the kernel back the first `needed` of them. */
bool rtssi_ghc_pool_claim(rtssi_ghc_series *series, size_t size, size_t needed);

/* The kernel may now take the pool's memory whenever it wants, and counts it as available. */
void rtssi_ghc_pool_yield(rtssi_ghc_series *series);

void rtssi_ghc_series_release(rtssi_ghc_series *series);

#endif
