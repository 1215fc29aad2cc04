/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/program.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runtimes/ghc/find.h"
#include "source/reader.h"

void rtssi_ghc_assume_layout(rtssi_ghc_program *program, const rtssi_ghc_layout *layout)
{
    program->layout = layout;
    program->release = program->choice == RTSSI_GHC_NAMED_LAYOUT
                           ? layout->first
                           : rtssi_ghc_parse_release(program->anchors.version);
    program->flags_layout = rtssi_ghc_flags_layout_of(program->release);
}

rtss_status rtssi_ghc_choose_layout(rtssi_ghc_program *program, const char *named_layout,
                                    rtss_error *error)
{
    const rtssi_target *target = program->target;
    const char *version = program->anchors.version;
    uint64_t release = rtssi_ghc_parse_release(version);
    program->threaded = rtssi_ghc_way_has(&program->anchors, "thr");
    if (rtssi_ghc_is_too_old(release))
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "process %d (%s) was built with GHC %s, which keeps no RTSStats: "
                          "rebuild it with GHC %s",
                          RTSSI_PID_AND_NAME(target), version, rtssi_ghc_releases);
    const rtssi_ghc_layout *named = named_layout ? rtssi_ghc_layout_named(named_layout) : NULL;
    const rtssi_ghc_layout *layout = rtssi_ghc_layout_of(release);
    if (layout && named && named != layout)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "process %d (%s) was built with GHC %s, whose layout is %s and not %s: "
                          "leave out --ghc-layout",
                          RTSSI_PID_AND_NAME(target), version, layout->name, named->name);
    if (!layout) {
        program->choice = named ? RTSSI_GHC_NAMED_LAYOUT : RTSSI_GHC_KNOWN_SERIES;
        layout = named ? named : rtssi_ghc_layout_of_series(release);
    }
    if (!layout)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "process %d (%s) was built with GHC %s, and this rtsstats knows %s: "
                          "upgrade it, or choose a layout with --ghc-layout (%s)",
                          RTSSI_PID_AND_NAME(target), release ? version : "of an unknown version",
                          rtssi_ghc_releases, rtssi_ghc_layout_names);
    rtssi_ghc_assume_layout(program, layout);
    RTSSI_STEP(target, "taking GHC's layout %s", layout->name);
    return RTSS_OK;
}

rtss_status rtssi_ghc_identify(rtssi_target *target, const char *named_layout,
                               rtssi_ghc_program *program, rtss_error *error)
{
    *program = (rtssi_ghc_program){.target = target};
    rtss_status status = rtssi_ghc_find(target, named_layout != NULL, &program->anchors, error);
    return status == RTSS_OK ? rtssi_ghc_choose_layout(program, named_layout, error) : status;
}

/* A layout of the statistics does not settle that of the flags, so the data has to show it. */
static void find_flags(rtssi_ghc_program *program, const rtssi_ghc_bss *bss)
{
    program->flags_address = rtssi_ghc_bss_find_flags(bss, program->flags_layout);
    const rtssi_ghc_flags_layout *other;
    for (size_t i = 0; program->choice == RTSSI_GHC_NAMED_LAYOUT && !program->flags_address &&
                       (other = rtssi_ghc_flags_layout_at(i));
         i++) {
        program->flags_address = rtssi_ghc_bss_find_flags(bss, other);
        if (program->flags_address)
            program->flags_layout = other;
    }
}

static void find_structs(rtssi_ghc_program *program, const rtssi_ghc_bss *bss,
                         bool with_generations)
{
    uint64_t anchor = program->anchors.gc_allocated_bytes;
    program->stats_address = anchor ? anchor - program->layout->gc_allocated_bytes
                                    : rtssi_ghc_bss_find_stats(bss, program->layout);
    find_flags(program, bss);
    if (with_generations && program->stats_address && !program->generations.address) {
        const rtssi_ghc_heap_layout *heap = rtssi_ghc_heap_layout_of(program->release);
        program->generations = rtssi_ghc_find_generations(
            bss, program->target, program->stats_address,
            program->threaded ? heap->threaded_generation_size : heap->generation_size);
    }
    if (program->generations.address && program->capabilities.count == 0)
        rtssi_ghc_find_capabilities(bss, program->target, program->stats_address,
                                    &program->generations, &program->capabilities);
}

rtss_status rtssi_ghc_locate(rtssi_ghc_program *program, bool with_generations, rtss_error *error)
{
    /* A scan misses a struct that is in mid-update. */
    rtssi_patience patience = {0};
    rtss_status status;
    do {
        rtssi_ghc_bss bss;
        status = rtssi_ghc_bss_read(program->target, &program->anchors, &bss, error);
        if (status == RTSS_OK)
            find_structs(program, &bss, with_generations);
        free(bss.bytes);
    } while (status == RTSS_OK && !program->stats_address && rtssi_try_again(&patience));

    RTSSI_STEP(program->target,
               "its data shows the statistics at 0x%" PRIx64 " and the flags at 0x%" PRIx64,
               program->stats_address, program->flags_address);
    if (with_generations)
        RTSSI_STEP(program->target,
                   "it has %" PRIu32 " generations at 0x%" PRIx64 ", and %" PRIu32 " capabilities",
                   program->generations.count, program->generations.address,
                   program->capabilities.count);
    return status;
}
