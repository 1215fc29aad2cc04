/* SPDX-License-Identifier: BSD-3-Clause */
#include "target/cache.h"

#include <stdlib.h>

#define PAGE ((size_t)4096)

/* The same page of each megabyte is often wanted, so those get different slots. */
static size_t slot_of(uint64_t page)
{
    return (size_t)((page + page / RTSSI_CACHED_PAGES * 37) % RTSSI_CACHED_PAGES);
}

bool rtssi_cache_read(rtssi_cache *cache, uint64_t address, void *into, size_t length)
{
    uint64_t page = address / PAGE;
    size_t offset = (size_t)(address % PAGE);
    if (!cache->bytes)
        cache->bytes = malloc(RTSSI_CACHED_PAGES * PAGE);
    if (!cache->bytes || page == 0 || length > PAGE - offset)
        return rtssi_target_peek(cache->target, address, into, length);
    size_t slot = slot_of(page);
    if (cache->pages[slot] != page)
        cache->pages[slot] =
            rtssi_target_peek(cache->target, page * PAGE, cache->bytes + slot * PAGE, PAGE) ? page
                                                                                            : 0;
    if (cache->pages[slot] != page)
        return false;
    memcpy(into, cache->bytes + slot * PAGE + offset, length);
    return true;
}

void rtssi_cache_forget(rtssi_cache *cache, uint64_t address, size_t length)
{
    for (uint64_t page = address / PAGE; page <= (address + length) / PAGE; page++)
        if (cache->pages[slot_of(page)] == page)
            cache->pages[slot_of(page)] = 0;
}

void rtssi_cache_clear(rtssi_cache *cache)
{
    memset(cache->pages, 0, sizeof cache->pages);
}

void rtssi_cache_release(rtssi_cache *cache)
{
    free(cache->bytes);
    *cache = (rtssi_cache){.target = cache->target};
}
