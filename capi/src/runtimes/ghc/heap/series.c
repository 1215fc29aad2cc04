/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/series.h"

#include <stdlib.h>
#include <sys/mman.h>

#ifndef MADV_FREE /* Older C libraries lack it. */
#define MADV_FREE 8
#endif

#define SMALLEST_PAGE 4096

static void unmap_pool(rtssi_ghc_series *series)
{
    if (series->pool)
        munmap(series->pool, series->pool_size);
    series->pool = NULL;
    series->pool_size = 0;
}

bool rtssi_ghc_pool_claim(rtssi_ghc_series *series, size_t size, size_t needed)
{
    void *pool = series->pool
                     ? mremap(series->pool, series->pool_size, size, MREMAP_MAYMOVE)
                     : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pool == MAP_FAILED)
        return false;
    series->pool = pool;
    series->pool_size = size;
    madvise(pool, size, MADV_HUGEPAGE);
    madvise(pool, size, MADV_DONTDUMP); /* It has another program's secrets. */
    /* The first write to a page takes several times as long as to copy it. */
    for (size_t at = 0; at < needed; at += SMALLEST_PAGE)
        series->pool[at] = 1;
    return true;
}

void rtssi_ghc_pool_yield(rtssi_ghc_series *series)
{
    if (series->pool && madvise(series->pool, series->pool_size, MADV_FREE) != 0)
        unmap_pool(series);
}

void rtssi_ghc_series_release(rtssi_ghc_series *series)
{
    unmap_pool(series);
    free(series->threads);
    *series = (rtssi_ghc_series){0};
}
