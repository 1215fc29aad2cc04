/* SPDX-License-Identifier: BSD-3-Clause */
/* Finding GHC's structs without machine code, on any processor. */
#include <stdlib.h>

#include "source/ghc/find.h"

/* The runtime's own part is some 20 KiB. A program's C code may add any amount. */
#define MAX_WINDOW (4 * RTSSI_MIB)
#define ALIGNMENT 8

rtss_status rtssi_ghc_bss_read(rtssi_memory *memory, const rtssi_ghc_runtime *runtime,
                               rtssi_ghc_bss *bss, rtss_error *error)
{
    uint64_t start = (runtime->bss_start + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    uint64_t end = RTSSI_MAX(start, runtime->bss_end / ALIGNMENT * ALIGNMENT);
    if (runtime->gc_allocated_bytes > start)
        end = RTSSI_MIN(end, runtime->gc_allocated_bytes + MAX_WINDOW / 2);
    bss->length = (size_t)RTSSI_MIN(end - start, MAX_WINDOW);
    bss->address = end - bss->length;
    bss->bytes = malloc(bss->length + 1);
    if (!bss->bytes)
        return RTSSI_FAIL_MEMORY(error);
    return rtssi_memory_read(memory, &(rtssi_range){bss->address, bss->bytes, bss->length}, 1,
                             error);
}

static uint64_t find_only(const rtssi_ghc_bss *bss, size_t size,
                          bool (*fits)(const void *layout, const unsigned char *raw),
                          const void *layout)
{
    uint64_t found = 0;
    for (size_t at = 0; at + size <= bss->length; at += ALIGNMENT) {
        if (!fits(layout, bss->bytes + at))
            continue;
        if (found)
            return 0;
        found = bss->address + at;
    }
    return found;
}

static bool fits_stats(const void *layout, const unsigned char *raw)
{
    /* Before the first GC the struct is zero, like most of what surrounds it. */
    if (rtssi_load32(raw) == 0)
        return false;
    rtss_stats stats;
    rtssi_ghc_decode(layout, raw, 0, &stats);
    return rtssi_ghc_is_well_formed(&stats) && rtssi_ghc_is_coherent(&stats) &&
           stats.gc.live_bytes > 0 && stats.allocated_bytes > 0;
}

static bool fits_flags(const void *layout, const unsigned char *raw)
{
    return rtssi_ghc_decode_flags(layout, raw).generations != 0;
}

uint64_t rtssi_ghc_bss_find_stats(const rtssi_ghc_bss *bss, const rtssi_ghc_layout *layout)
{
    return find_only(bss, layout->size, fits_stats, layout);
}

uint64_t rtssi_ghc_bss_find_flags(const rtssi_ghc_bss *bss, const rtssi_ghc_flags_layout *layout)
{
    return find_only(bss, RTSSI_GHC_FLAGS_SIZE, fits_flags, layout);
}
