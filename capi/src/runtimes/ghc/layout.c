/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/layout.h"

#include <rtsstats/types.h>

#include "core/util.h"

#include "ghc_layouts.inc"

#define SERIES(release) ((release) >> 32)

uint64_t rtssi_ghc_parse_release(const char *version)
{
    /* A fourth number marks a candidate for the release that the first three name. */
    const uint64_t limits[] = {UINT16_MAX, UINT16_MAX, UINT32_MAX, UINT32_MAX};
    uint64_t numbers[RTSSI_COUNT(limits)] = {0};
    size_t index = 0;
    bool has_digit = false;
    for (const char *c = version; *c; c++) {
        if (*c == '.' && has_digit && ++index < RTSSI_COUNT(limits)) {
            has_digit = false;
        } else if (*c >= '0' && *c <= '9') {
            has_digit = true;
            numbers[index] = numbers[index] * 10 + (uint64_t)(*c - '0');
            if (numbers[index] > limits[index])
                return 0;
        } else {
            return 0;
        }
    }
    return has_digit && index > 0 ? RTSSI_GHC_RELEASE(numbers[0], numbers[1], numbers[2]) : 0;
}

bool rtssi_ghc_is_too_old(uint64_t release)
{
    return release != 0 && release < layouts[0].first;
}

const rtssi_ghc_layout *rtssi_ghc_layout_of(uint64_t release)
{
    for (size_t i = 0; release != 0 && i < RTSSI_COUNT(layouts); i++)
        if (release >= layouts[i].first && release <= layouts[i].last)
            return &layouts[i];
    return NULL;
}

const rtssi_ghc_layout *rtssi_ghc_layout_named(const char *name)
{
    for (size_t i = 0; i < RTSSI_COUNT(layouts); i++)
        if (strcmp(name, layouts[i].name) == 0)
            return &layouts[i];
    /* "8.10" is no answer: its series has two layouts. */
    uint64_t release = rtssi_ghc_parse_release(name);
    return (uint32_t)release != 0 ? rtssi_ghc_layout_of(release) : NULL;
}

const rtssi_ghc_layout *rtssi_ghc_layout_of_series(uint64_t release)
{
    const rtssi_ghc_layout *last = NULL;
    for (size_t i = 0; release != 0 && i < RTSSI_COUNT(layouts); i++)
        if (SERIES(layouts[i].last) == SERIES(release))
            last = &layouts[i];
    return last;
}

const rtssi_ghc_layout *rtssi_ghc_layout_at(size_t index)
{
    return index < RTSSI_COUNT(layouts) ? &layouts[index] : NULL;
}

const rtssi_ghc_flags_layout *rtssi_ghc_flags_layout_at(size_t index)
{
    return index < RTSSI_COUNT(flags_layouts) ? &flags_layouts[index] : NULL;
}

/* In a table whose rows open with their first release, the row that applies to `release`. */
static const void *row_of(const void *rows, size_t count, size_t size, uint64_t release)
{
    const char *row = (const char *)rows + (count - 1) * size;
    while (row != rows && release != 0 && release < rtssi_load64(row))
        row -= size;
    return row;
}
#define ROW_OF(rows, release) row_of(rows, RTSSI_COUNT(rows), sizeof *(rows), release)

const rtssi_ghc_flags_layout *rtssi_ghc_flags_layout_of(uint64_t release)
{
    return ROW_OF(flags_layouts, release);
}

const rtssi_ghc_thread_layout *rtssi_ghc_thread_layout_of(uint64_t release)
{
    return ROW_OF(thread_layouts, release);
}

const rtssi_ghc_ticky_layout *rtssi_ghc_ticky_layout_of(uint64_t release)
{
    return ROW_OF(ticky_layouts, release);
}

const rtssi_ghc_heap_layout *rtssi_ghc_heap_layout_of(uint64_t release)
{
    return ROW_OF(heap_layouts, release);
}

bool rtssi_ghc_is_other_generation_size(const rtssi_ghc_layout *layout, uint32_t size)
{
    const rtssi_ghc_heap_layout *first = rtssi_ghc_heap_layout_of(layout->first);
    const rtssi_ghc_heap_layout *last = rtssi_ghc_heap_layout_of(layout->last);
    bool is_known = false;
    for (const rtssi_ghc_heap_layout *row = heap_layouts;
         row < heap_layouts + RTSSI_COUNT(heap_layouts); row++) {
        if (row->threaded_generation_size == size && row >= first && row <= last)
            return false;
        is_known |= row->threaded_generation_size == size;
    }
    return is_known;
}
