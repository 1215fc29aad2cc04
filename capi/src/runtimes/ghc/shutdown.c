/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The runtime keeps three arrays of times by generation, GC_coll_*, whose pointers lie together
 * beside `stats`. The last thing that it does with its statistics is to free those arrays and clear
 * the pointers, whatever the collector and the way. A bare exit() or a signal leaves them set.
 */
#include "runtimes/ghc/shutdown.h"

#define ARRAYS 3
#define REACH 24 /* In words, on either side of `stats`. */

static uint64_t distance(uint64_t a, uint64_t b)
{
    return a > b ? a - b : b - a;
}

static bool are_from_one_run_of_malloc(rtssi_target *target, const uint64_t *pointers)
{
    const uint64_t alignment = 16;
    const uint64_t reach = 64 * RTSSI_MIB;
    for (size_t i = 0; i < ARRAYS; i++) {
        char byte;
        uint64_t next = pointers[(i + 1) % ARRAYS];
        if (pointers[i] % alignment != 0 || pointers[i] == next ||
            distance(pointers[i], next) > reach ||
            !rtssi_target_peek(target, pointers[i], &byte, 1))
            return false;
    }
    return true;
}

/* stat_endGC() loads all three, to add the GC's times to them. */
static bool are_used_by_the_code(const rtssi_ghc_anchors *anchors, uint64_t address)
{
    for (size_t i = 0; i < ARRAYS; i++)
        if (!rtssi_ghc_is_loaded(anchors, address + 8 * i))
            return false;
    return true;
}

bool rtssi_ghc_has_shut_down(const rtssi_ghc_program *program, const rtss_stats *last)
{
    uint64_t words[2][REACH];
    const rtssi_range sides[] = {
        {program->stats_address - sizeof words[0], words[0], sizeof words[0]},
        {program->stats_address + program->layout->size, words[1], sizeof words[1]},
    };
    if (last->gcs == 0 ||
        rtssi_target_read(program->target, sides, RTSSI_COUNT(sides), NULL) != RTSS_OK)
        return false;

    bool code_shows_them = false;
    bool are_cleared = false;
    for (size_t side = 0; side < RTSSI_COUNT(sides); side++) {
        for (size_t i = 0; i + ARRAYS <= REACH; i++) {
            const uint64_t *pointers = &words[side][i];
            if (are_from_one_run_of_malloc(program->target, pointers))
                return false;
            bool are_used = are_used_by_the_code(&program->anchors, sides[side].address + 8 * i);
            code_shows_them |= are_used;
            are_cleared |= are_used && (pointers[0] | pointers[1] | pointers[2]) == 0;
        }
    }
    /* In code that we cannot follow, the major GC that shutting down begins with must bear it out.
     */
    return code_shows_them ? are_cleared : last->gc.major;
}
