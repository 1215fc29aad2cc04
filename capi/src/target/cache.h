/* SPDX-License-Identifier: BSD-3-Clause */
/* Pages of a target's memory, so that many small reads take few system calls. */
#ifndef RTSSI_CACHE_H
#define RTSSI_CACHE_H

#include "target/target.h"

#define RTSSI_CACHED_PAGES 256

/* Start it as zeros, with `target` set. */
typedef struct rtssi_cache {
    rtssi_target *target;
    unsigned char *bytes;
    uint64_t pages[RTSSI_CACHED_PAGES]; /* The number of the page in each slot; or 0. */
} rtssi_cache;

/* As rtssi_target_peek(), but what it gives may be as old as the last rtssi_cache_clear(). */
bool rtssi_cache_read(rtssi_cache *cache, uint64_t address, void *into, size_t length);

/* Forget the pages of one range; or all. */
void rtssi_cache_forget(rtssi_cache *cache, uint64_t address, size_t length);
void rtssi_cache_clear(rtssi_cache *cache);

void rtssi_cache_release(rtssi_cache *cache);

#endif
