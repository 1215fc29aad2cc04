/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/bss.h"

#include <stdlib.h>

#include "runtimes/ghc/decode.h"

/* The runtime's own part is some 20 KiB. A program's C code may add any amount. */
#define MAX_WINDOW (4 * RTSSI_MIB)
#define RUNTIME_REACH (UINT64_C(128) * 1024)
#define ALIGNMENT 8
#define POINTERS_PER_READ 32

rtss_status rtssi_ghc_bss_read(rtssi_target *target, const rtssi_ghc_anchors *anchors,
                               rtssi_ghc_bss *bss, rtss_error *error)
{
    uint64_t start = (anchors->bss_start + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    uint64_t end = RTSSI_MAX(start, anchors->bss_end / ALIGNMENT * ALIGNMENT);
    if (anchors->gc_allocated_bytes > start)
        end = RTSSI_MIN(end, anchors->gc_allocated_bytes + MAX_WINDOW / 2);
    bss->length = (size_t)RTSSI_MIN(end - start, MAX_WINDOW);
    bss->address = end - bss->length;
    bss->bytes = malloc(bss->length + 1);
    if (!bss->bytes)
        return RTSSI_FAIL_MEMORY(error);
    return rtssi_target_read(target, &(rtssi_range){bss->address, bss->bytes, bss->length}, 1,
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

/* Some variables, and what they point to. */
typedef struct pointers {
    uint64_t variables[POINTERS_PER_READ];
    rtssi_range ranges[POINTERS_PER_READ];
    unsigned char bytes[POINTERS_PER_READ][RTSSI_GHC_MAX_POINTEE];
    size_t count;
} pointers;

static bool offer_pointers(rtssi_target *target, pointers *batch, rtssi_ghc_pointer_taker *take,
                           void *context)
{
    size_t count = batch->count;
    batch->count = 0;
    rtssi_target_gather_all(target, batch->ranges, count);
    for (size_t i = 0; i < count; i++)
        if (take(batch->variables[i], batch->ranges[i].address, batch->bytes[i], context))
            return true;
    return false;
}

bool rtssi_ghc_bss_any_pointer(const rtssi_ghc_bss *bss, rtssi_target *target, uint64_t near,
                               size_t size, rtssi_ghc_pointer_taker *take, void *context)
{
    uint64_t middle = near > bss->address ? (near - bss->address) / ALIGNMENT * ALIGNMENT : 0;
    uint64_t end = RTSSI_MIN(bss->length, middle + RUNTIME_REACH);
    pointers batch;
    batch.count = 0;
    for (uint64_t at = middle - RTSSI_MIN(middle, RUNTIME_REACH); at < end; at += ALIGNMENT) {
        uint64_t pointer = rtssi_load64(bss->bytes + at);
        const rtssi_region *region = pointer != 0 && pointer % ALIGNMENT == 0
                                         ? rtssi_map_region_at(rtssi_target_map(target), pointer)
                                         : NULL;
        if (!region || !region->writable)
            continue;
        batch.variables[batch.count] = bss->address + at;
        batch.ranges[batch.count] = (rtssi_range){pointer, batch.bytes[batch.count], size};
        if (++batch.count == POINTERS_PER_READ && offer_pointers(target, &batch, take, context))
            return true;
    }
    return offer_pointers(target, &batch, take, context);
}
