/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/glance.h"

#define MAJOR_GCS 4 /* Its offset in every layout, after `gcs`. */
#define MAX_SEARCHES 20
#define REACH 24 /* In words, on either side of `stats`. */

/*
 * The address of the time that all major GCs have taken, or 0. GC_coll_elapsed lies beside `stats`,
 * and points to a time for each generation. These add up to the total in `stats`.
 */
static uint64_t find_major_time(const rtssi_ghc_program *program)
{
    const uint64_t sides[] = {program->stats_address - REACH * sizeof(uint64_t),
                              program->stats_address + program->layout->size};
    uint64_t words[RTSSI_COUNT(sides) * REACH] = {0};
    for (size_t i = 0; i < RTSSI_COUNT(sides); i++)
        rtssi_target_peek(program->target, sides[i], words + i * REACH, REACH * sizeof *words);
    size_t count = program->generations.count;
    for (size_t i = 0; i < RTSSI_COUNT(words); i++) {
        uint64_t times[RTSSI_GHC_MAX_GENERATIONS];
        uint64_t total;
        const rtssi_range ranges[] = {
            {words[i], times, count * sizeof *times},
            {program->stats_address + program->layout->gc_elapsed_ns, &total, sizeof total},
        };
        if (!words[i] || rtssi_target_gather(program->target, ranges, 2) != 2 || total == 0)
            continue;
        for (size_t generation = 0; generation < count; generation++)
            total -= times[generation];
        if (total == 0)
            return words[i] + (count - 1) * sizeof *times;
    }
    return 0;
}

/* What one system call copies, in this order. */
typedef struct copy {
    unsigned char stats[RTSSI_GHC_MAX_SIZE];
    rtssi_ghc_generations_copy generations;
    rtssi_ghc_stamps stamps[RTSSI_GHC_MAX_CAPABILITIES];
    int64_t major_time_ns;
    uint32_t gcs_after;
} copy;

static bool take_copy(const rtssi_ghc_program *program, const rtssi_ghc_glancer *glancer, copy *c)
{

    rtssi_range ranges[4 + RTSSI_GHC_MAX_CAPABILITIES];
    size_t count = 0;
    ranges[count++] = (rtssi_range){program->stats_address, c->stats, program->layout->size};
    ranges[count++] = rtssi_ghc_generations_range(&program->generations, &c->generations);
    count += rtssi_ghc_stamp_ranges(&program->capabilities, program->release, program->threaded,
                                    c->stamps, ranges + count);
    c->major_time_ns = 0;
    if (glancer->major_time_address)
        ranges[count++] =
            (rtssi_range){glancer->major_time_address, &c->major_time_ns, sizeof(int64_t)};
    ranges[count++] = (rtssi_range){program->stats_address, &c->gcs_after, sizeof c->gcs_after};
    return rtssi_target_gather(program->target, ranges, count) == count &&
           rtssi_ghc_are_generations(&program->generations, &c->generations);
}

/* A GC is counted in its generation before it frees old blocks, and in `gcs` at its very end. */
static bool is_finishing(const rtssi_ghc_program *program, rtssi_ghc_glancer *glancer,
                         const copy *c)
{
    uint32_t surplus =
        rtssi_ghc_count_collections(&program->generations, &c->generations) - c->gcs_after;
    if (glancer->has_surplus && surplus == glancer->surplus + 1)
        return true;
    glancer->surplus = surplus;
    glancer->has_surplus = true;
    return false;
}

/* Minor GCs soon overwrite the figure of a major one, which is the pause that matters most. */
static void add_major_time(const rtssi_ghc_program *program, rtssi_ghc_glancer *glancer,
                           const copy *c, rtssi_glance *glance)
{
    uint32_t major_gcs = rtssi_load32(c->stats + MAJOR_GCS);
    int64_t major_ns = rtssi_less(c->major_time_ns, glancer->major_time_ns);
    if (glancer->major_time_address && major_gcs == glancer->major_gcs + 1 &&
        major_ns != glance->last_pause_ns)
        glance->earlier_pause_ns = major_ns;
    glancer->major_gcs = major_gcs;
    glancer->major_time_ns = c->major_time_ns;

    /* Until one generation has had two GCs, the longest pauses beside them add up to it too. */
    bool can_tell = glance->last_pause_ns > 0 && glance->gcs > program->generations.count;
    if (glancer->major_time_address || !can_tell || glancer->searches == MAX_SEARCHES ||
        program->layout->totals_lag)
        return;
    glancer->searches++;
    glancer->major_time_address = find_major_time(program);
    glancer->major_time_ns =
        (int64_t)rtssi_target_follow(program->target, glancer->major_time_address);
}

bool rtssi_ghc_glance(const rtssi_ghc_program *program, rtssi_ghc_glancer *glancer,
                      rtssi_glance *glance)
{
    copy c;
    if (!program->generations.address || !take_copy(program, glancer, &c))
        return false;
    const rtssi_ghc_layout *layout = program->layout;
    uint64_t last_ns = rtssi_load64(c.stats + layout->last_gc_elapsed_ns);
    uint64_t total_ns = rtssi_load64(c.stats + layout->gc_elapsed_ns);
    *glance = (rtssi_glance){
        .gcs = rtssi_load32(c.stats),
        .is_collecting = rtssi_ghc_is_collecting(&program->generations, &c.generations),
        .total_pause_ns = (int64_t)(total_ns + (layout->totals_lag ? last_ns : 0)),
        .last_pause_ns = (int64_t)last_ns,
        .last_wait_ns = program->threaded && last_ns
                            ? (int64_t)rtssi_load64(c.stats + layout->last_gc_sync_ns)
                            : 0,
        .threads = rtssi_load32(c.stats + layout->last_gc_threads),
    };
    /* If a GC ended during the copy, the other parts may be of either side of it. */
    if (glance->gcs != c.gcs_after)
        return true;
    glance->is_collecting |= is_finishing(program, glancer, &c);
    rtssi_ghc_stamps stamps = rtssi_ghc_latest_stamps(c.stamps, program->capabilities.count);
    bool was_asked = program->threaded && stamps.asked_ns > 0;
    glance->started_ns = was_asked ? stamps.asked_ns : stamps.started_ns;
    glance->is_stopping = was_asked && stamps.asked_ns > stamps.started_ns;
    glance->is_collecting |= glance->is_stopping;
    glance->wait_ns = was_asked ? rtssi_less(stamps.started_ns, stamps.asked_ns) : 0;
    add_major_time(program, glancer, &c, glance);
    return true;
}
