/* SPDX-License-Identifier: BSD-3-Clause */
#include "source/ghc/layout.h"

#include <rtsstats/types.h>

#include "core/util.h"

#include "ghc_layouts.inc"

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

const rtssi_ghc_flags_layout *rtssi_ghc_flags_layout_of(uint64_t release)
{
    size_t i = RTSSI_COUNT(flags_layouts) - 1;
    while (i > 0 && release != 0 && release < flags_layouts[i].first)
        i--;
    return &flags_layouts[i];
}

const rtssi_ghc_ticky_layout *rtssi_ghc_ticky_layout_of(uint64_t release)
{
    size_t i = RTSSI_COUNT(ticky_layouts) - 1;
    while (i > 0 && release != 0 && release < ticky_layouts[i].first)
        i--;
    return &ticky_layouts[i];
}
