/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/go/goroutines.h"

size_t rtssi_go_plan_goroutines(const rtssi_go_program *program, rtssi_go_goroutines *g,
                                rtssi_range *ranges)
{
    const rtssi_go_variables *at = &program->at;
    if (!at->allglen || !at->allp || !at->sched)
        return 0;
    size_t count = 0;
    ranges[count++] = (rtssi_range){at->allglen, &g->allglen, sizeof g->allglen};
    ranges[count++] = (rtssi_range){at->allp, &g->allp, sizeof g->allp};
    ranges[count++] = (rtssi_range){at->sched, g->sched, sizeof g->sched};
    for (size_t i = 0; i < g->known_allp.length; i++)
        ranges[count++] = (rtssi_range){g->processors[i] + program->layout->p.free_count,
                                        &g->free_counts[i], sizeof g->free_counts[i]};
    return count;
}

static bool knows_processors(const rtssi_go_goroutines *g)
{
    return g->allp.address == g->known_allp.address && g->allp.length == g->known_allp.length;
}

/* A P is never freed or moved. But the list grows before the new ones are in it. */
bool rtssi_go_follow_processors(const rtssi_go_program *program, rtssi_go_goroutines *g)
{
    if (knows_processors(g))
        return false;
    g->known_allp = (struct rtssi_go_slice){0};
    if (g->allp.length > RTSSI_GO_MAX_PROCESSORS ||
        !rtssi_target_peek(program->target, g->allp.address, g->processors,
                           (size_t)g->allp.length * sizeof *g->processors))
        return false;
    for (size_t i = 0; i < g->allp.length; i++)
        if (g->processors[i] == 0)
            return false;
    g->known_allp = g->allp;
    return true;
}

static int64_t sched_count(const rtssi_go_goroutines *g, uint16_t offset)
{
    return offset && offset + sizeof(int32_t) <= sizeof g->sched
               ? (int32_t)rtssi_load32(g->sched + offset)
               : 0;
}

/* All that were ever made, less the runtime's own and those that wait to be used again. */
void rtssi_go_count_goroutines(const rtssi_go_program *program, const rtssi_go_goroutines *g,
                               rtss_stats *stats)
{
    if (g->allp.length == 0 || !knows_processors(g))
        return;
    const rtssi_go_layout *layout = program->layout;
    int64_t count = (uint32_t)g->allglen - sched_count(g, layout->sched.ngsys) -
                    sched_count(g, layout->sched.free_count) -
                    sched_count(g, layout->sched.second_free_count);
    for (size_t i = 0; i < g->allp.length; i++)
        count -= g->free_counts[i];
    RTSSI_SET(stats, processors, g->allp.length);
    /* Goroutines that move between two lists during the read may be subtracted twice. */
    if (count > 0)
        RTSSI_SET(stats, threads_total, count);
}
