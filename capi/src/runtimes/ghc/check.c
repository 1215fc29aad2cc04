/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/check.h"

#include <stdio.h>

#include "runtimes/ghc/decode.h"
#include "source/reader.h"

#define BLOCK_SIZE 4096

/* The statistics as they were before and after the generations were copied. */
typedef struct evidence {
    unsigned char before[RTSSI_GHC_MAX_SIZE], after[RTSSI_GHC_MAX_SIZE];
    rtssi_ghc_generations_copy generations;
} evidence;

/* A GC is counted in its generation a moment before it is counted in `gcs`. */
static bool collections_add_up(const rtssi_ghc_program *program, const evidence *e)
{
    uint32_t first = rtssi_load32(e->before);
    uint32_t counted = rtssi_ghc_count_collections(&program->generations, &e->generations);
    return counted - first <= rtssi_load32(e->after) - first + 1;
}

/* A layout that is a word off puts a size, or nothing, where one of these times should be. */
static bool times_add_up(const rtssi_ghc_layout *layout, const unsigned char *raw,
                         const rtss_stats *s)
{
    if (layout->unwritten_time && rtssi_load64(raw + layout->unwritten_time) != 0)
        return false;
    if (!RTSS_HAS(s, elapsed_ns))
        return rtssi_load64(raw + layout->last_gc_elapsed_ns) == 0;
    return s->gc.elapsed_ns > 0 && s->gc.elapsed_ns <= s->elapsed_ns;
}

static bool sizes_add_up(const rtss_stats *s)
{
    return s->gc.par_max_copied_bytes <= s->gc.copied_bytes &&
           s->gc.block_fragmentation_bytes % BLOCK_SIZE == 0 &&
           s->gc.block_fragmentation_bytes <= s->gc.mem_in_use_bytes;
}

/* The flags and the generations change their layout in other releases than the statistics do. */
static const char *find_foreign_struct(const rtssi_ghc_program *program)
{
    const rtssi_ghc_layout *layout = program->layout;
    if (program->flags_layout < rtssi_ghc_flags_layout_of(layout->first) ||
        program->flags_layout > rtssi_ghc_flags_layout_of(layout->last))
        return "its flags are those of another release";
    uint32_t size = program->generations.size;
    if (program->threaded && program->generations.count > 1 &&
        rtssi_ghc_is_other_generation_size(layout, size))
        return "its generations are those of another release";
    return NULL;
}

/* NULL if all fits. */
static const char *find_misfit(const rtssi_ghc_program *program, const evidence *e)
{
    rtss_stats stats;
    rtssi_ghc_decode(program->layout, e->after, 0, &stats);
    if (program->generations.address && !collections_add_up(program, e))
        return "the collections of its generations do not add up to its count of GCs";
    if (!rtssi_ghc_is_well_formed(&stats) || !rtssi_ghc_is_coherent(&stats) ||
        !sizes_add_up(&stats))
        return "its sizes contradict each other";
    if (!times_add_up(program->layout, e->after, &stats))
        return "its times contradict each other";
    if (!program->generations.address && program->choice == RTSSI_GHC_KNOWN_SERIES)
        return "its generations were not found";
    return find_foreign_struct(program);
}

static rtss_status examine(const rtssi_ghc_program *program, const char **misfit, bool *is_settled,
                           rtss_error *error)
{
    evidence e;
    const rtssi_range ranges[] = {
        {program->stats_address, e.before, program->layout->size},
        rtssi_ghc_generations_range(&program->generations, &e.generations),
        {program->stats_address, e.after, program->layout->size},
    };
    rtssi_patience patience = {0};
    do {
        rtss_status status = rtssi_target_read(program->target, ranges, RTSSI_COUNT(ranges), error);
        if (status != RTSS_OK)
            return status;
        *misfit = find_misfit(program, &e);
    } while (*misfit && rtssi_try_again(&patience)); /* The runtime may have been in mid-update. */
    *is_settled = !*misfit && rtssi_load32(e.after) > 0;
    return RTSS_OK;
}

rtss_status rtssi_ghc_check_layout(const rtssi_ghc_program *program, bool *is_settled,
                                   rtss_error *error)
{
    const char *misfit;
    rtss_status status = examine(program, &misfit, is_settled, error);
    if (status != RTSS_OK || !misfit)
        return status;
    if (program->choice == RTSSI_GHC_KNOWN_SERIES)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "process %d (%s) was built with GHC %s, which does not have the layout "
                          "of its series, as %s: upgrade rtsstats, or try --ghc-layout (%s)",
                          RTSSI_PID_AND_NAME(program->target), program->anchors.version, misfit,
                          rtssi_ghc_layout_names);
    return RTSSI_FAIL(error, RTSS_ERR_BAD_DATA,
                      "the statistics of process %d do not fit GHC's layout %s, as %s: leave out "
                      "--ghc-layout to learn which layouts fit",
                      rtssi_target_identity(program->target)->pid, program->layout->name, misfit);
}

/* `*is_settled` tells whether the program has collected, if the layout fits. */
static bool fits(rtssi_ghc_program *program, const rtssi_ghc_layout *layout, bool *is_settled)
{
    const char *misfit = "its statistics were not found";
    rtssi_ghc_assume_layout(program, layout);
    if (rtssi_ghc_locate(program, true, NULL) == RTSS_OK && program->stats_address)
        examine(program, &misfit, is_settled, NULL);
    RTSSI_STEP(program->target, "layout %s: %s", layout->name, misfit ? misfit : "it fits");
    return !misfit;
}

rtss_status rtssi_ghc_refuse_series(rtssi_ghc_program *program, rtss_error *error)
{
    char passed[128] = "";
    bool has_collected = false;
    program->choice = RTSSI_GHC_NAMED_LAYOUT;
    const rtssi_ghc_layout *layout;
    for (size_t i = 0; (layout = rtssi_ghc_layout_at(i)); i++) {
        size_t length = strlen(passed);
        bool is_settled = false;
        if (fits(program, layout, &is_settled))
            (void)snprintf(passed + length, sizeof passed - length, "%s%s", length ? " or " : "",
                           layout->name);
        has_collected |= is_settled;
    }
    const char *version = program->anchors.version;
    char remedy[256] = "upgrade it, since no --ghc-layout passes the checks";
    if (passed[0])
        (void)snprintf(remedy, sizeof remedy, "upgrade it, or pass --ghc-layout %s, which %s",
                       passed,
                       has_collected ? "passed the checks" : "can be checked only after a GC");
    return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                      "process %d (%s) was built with GHC %s, and this rtsstats knows %s: %s",
                      RTSSI_PID_AND_NAME(program->target),
                      version[0] ? version : "of an unknown version", rtssi_ghc_releases, remedy);
}
