/* SPDX-License-Identifier: BSD-3-Clause */
/* The reader of a running Go program. */
#include "runtimes/go/read.h"

#include <stdio.h>
#include <stdlib.h>

#include "runtimes/go/goroutines.h"

/* The runtime keeps the pauses of this many GCs, in a ring. */
#define RING_SIZE 256
/* It spreads the changes in the heap's statistics over this many records. */
#define HEAP_STATS_RECORDS 3
#define COLLECTOR_RANGES 4

/* What the end of one GC has written. */
typedef struct ended_gc {
    uint32_t number;
    bool is_whole; /* No part of it comes from the next GC. */
    uint64_t live_bytes;
    int64_t total_pause_ns;
    int64_t pauses_ns[RING_SIZE];
} ended_gc;

typedef struct remote {
    rtssi_go_program program;
    rtssi_go_goroutines goroutines;
    ended_gc last;
    rtss_stats previous;

    /* Copies of the runtime's variables, each as far as its last member that we use. */
    unsigned char *memstats, *controller;
    int64_t mark_termination_ns; /* When the last or the running GC began to end. */
    rtssi_range ranges[COLLECTOR_RANGES + RTSSI_GO_GOROUTINE_RANGES];
} remote;

static size_t memstats_size(const rtssi_go_layout *layout)
{
    return layout->memstats.last_gc_nanotime + sizeof(uint64_t);
}

static size_t controller_size(const rtssi_go_layout *layout)
{
    return layout->controller.total_alloc + sizeof(uint64_t);
}

static size_t stacks_offset(const rtssi_go_layout *layout, size_t record)
{
    return layout->memstats.in_stacks + record * layout->memstats.heap_stats_size;
}

/* The order matters: see is_one_gc(). Without `with_gc`, only the count and the sizes are copied.
 */
static rtss_status copy_variables(remote *r, bool with_gc, rtss_error *error)
{
    const rtssi_go_layout *layout = r->program.layout;
    const rtssi_go_variables *at = &r->program.at;
    size_t numgc = layout->memstats.numgc;
    size_t count = 0;
    r->ranges[count++] =
        (rtssi_range){at->memstats + numgc, r->memstats + numgc, memstats_size(layout) - numgc};
    r->ranges[count++] = (rtssi_range){
        at->memstats, r->memstats,
        with_gc ? numgc : stacks_offset(layout, HEAP_STATS_RECORDS - 1) + sizeof(uint64_t)};
    r->ranges[count++] = (rtssi_range){at->controller, r->controller, controller_size(layout)};
    if (with_gc)
        r->ranges[count++] = (rtssi_range){at->work + layout->work.mark_termination,
                                           &r->mark_termination_ns, sizeof r->mark_termination_ns};
    count += rtssi_go_plan_goroutines(&r->program, &r->goroutines, r->ranges + count);
    return rtssi_target_read(r->program.target, r->ranges, count, error);
}

static int64_t word_at(const unsigned char *copy, size_t offset)
{
    return (int64_t)rtssi_load64(copy + offset);
}

/* GCs are numbered from 1. */
static size_t place_in_ring(uint64_t number)
{
    return (size_t)((number - 1) % RING_SIZE);
}

/*
 * As a GC ends, it writes in turn: when it began to end, the live data, last_gc_unix,
 * last_gc_nanotime, its pause, and last the count. We copy the count and last_gc_nanotime first, so
 * the counted GC had written everything. If last_gc_unix is still that GC's, so is
 * last_gc_nanotime. If the time that we copy last is no later than that, the next GC had written
 * nothing.
 */
static bool is_one_gc(const remote *r, uint32_t number)
{
    const rtssi_go_layout *layout = r->program.layout;
    size_t end = layout->memstats.pause_end + place_in_ring(number) * sizeof(int64_t);
    return word_at(r->memstats, end) == word_at(r->memstats, layout->memstats.last_gc_unix) &&
           r->mark_termination_ns <= word_at(r->memstats, layout->memstats.last_gc_nanotime);
}

static uint32_t copied_count(const remote *r)
{
    return rtssi_load32(r->memstats + r->program.layout->memstats.numgc);
}

static void take_last_gc(remote *r)
{
    const rtssi_go_layout *layout = r->program.layout;
    uint32_t number = copied_count(r);
    r->last.number = number;
    r->last.is_whole = is_one_gc(r, number);
    r->last.live_bytes = (uint64_t)word_at(r->controller, layout->controller.heap_marked);
    r->last.total_pause_ns = word_at(r->memstats, layout->memstats.pause_total_ns);
    memcpy(r->last.pauses_ns, r->memstats + layout->memstats.pause_ns, sizeof r->last.pauses_ns);
}

/* What an earlier read saw of the last GC stands until the count moves, even as the next one ends.
 */
static rtss_status look(remote *r, rtss_error *error)
{
    rtss_status status = r->last.is_whole ? copy_variables(r, false, error) : RTSS_OK;
    if (status != RTSS_OK || (r->last.is_whole && r->last.number == copied_count(r)))
        return status;
    status = copy_variables(r, true, error);
    if (status == RTSS_OK)
        take_last_gc(r);
    return status;
}

/* Of a GC that is in the ring. Only the last one's live data is known. */
static void set_details(const ended_gc *last, uint64_t number, rtss_stats *stats)
{
    RTSSI_SET(stats, gc.number, number);
    RTSSI_SET(stats, gc.major, 1);
    RTSSI_SET(stats, gc.gen, 0);
    RTSSI_SET(stats, gc.elapsed_ns, RTSSI_MAX(last->pauses_ns[place_in_ring(number)], 0));
    if (number == last->number && last->is_whole)
        RTSSI_SET(stats, gc.live_bytes, last->live_bytes);
}

static void set_gcs(const ended_gc *last, rtss_stats *stats)
{
    RTSSI_SET(stats, consistency,
              last->is_whole ? RTSS_CONSISTENCY_EXACT : RTSS_CONSISTENCY_BEST_EFFORT);
    RTSSI_SET(stats, collector, RTSS_COLLECTOR_CONCURRENT);
    RTSSI_SET(stats, generations, 1);
    RTSSI_SET(stats, gcs, last->number);
    RTSSI_SET(stats, major_gcs, last->number);
    RTSSI_SET(stats, gc_elapsed_ns, RTSSI_MAX(last->total_pause_ns, 0));
    if (last->number == 0)
        return;
    set_details(last, last->number, stats);
    RTSSI_SET(stats, major_live_bytes, last->live_bytes);
}

static void set_sizes(const remote *r, rtss_stats *stats)
{
    const rtssi_go_layout *layout = r->program.layout;
    RTSSI_SET(stats, allocated_bytes, word_at(r->controller, layout->controller.total_alloc));
    RTSSI_SET(stats, heap_bytes,
              rtssi_load64(r->controller + layout->controller.heap_in_use) +
                  rtssi_load64(r->controller + layout->controller.heap_free));
    int64_t limit = word_at(r->controller, layout->controller.memory_limit);
    if (limit > 0 && limit < INT64_MAX)
        RTSSI_SET(stats, heap_limit_bytes, limit);

    uint64_t stacks = 0;
    for (size_t i = 0; i < HEAP_STATS_RECORDS; i++)
        stacks += rtssi_load64(r->memstats + stacks_offset(layout, i));
    if ((int64_t)stacks > 0)
        RTSSI_SET(stats, stack_bytes, stacks);
}

static rtss_status remote_read(void *state, rtss_stats *stats, rtss_error *error)
{
    remote *r = state;
    rtssi_patience patience = {0};
    bool must_repeat;
    do {
        rtss_status status = look(r, error);
        if (status != RTSS_OK)
            return status;
        rtssi_stats_reset(stats);
        rtssi_go_count_goroutines(&r->program, &r->goroutines, stats);
        must_repeat = rtssi_go_follow_processors(&r->program, &r->goroutines) || !r->last.is_whole;
    } while (must_repeat && rtssi_try_again(&patience));

    set_gcs(&r->last, stats);
    set_sizes(r, stats);
    rtssi_stats_hold(stats, &r->previous);
    r->previous = *stats;
    return RTSS_OK;
}

/* From the ring as the last read saw it. Its oldest entry is the first that a GC overwrites. */
static bool remote_read_gc(void *state, uint64_t after, rtss_gc_details *gc)
{
    const ended_gc *last = &((remote *)state)->last;
    if (after >= last->number)
        return false;
    uint64_t held = RTSSI_MIN(last->number - after, RING_SIZE - 1);
    rtss_stats stats;
    rtssi_stats_reset(&stats);
    set_details(last, last->number - held + 1, &stats);
    *gc = stats.gc;
    return true;
}

static bool remote_timing(void *state)
{
    (void)state;
    return true;
}

static rtss_status remote_open(rtssi_opening *opening, rtss_error *error)
{
    rtssi_go_program program;
    rtss_status status = rtssi_go_find(opening->target, opening->request, &program, error);
    if (status != RTSS_OK)
        return status;
    remote *r = opening->state = calloc(1, sizeof *r);
    if (!r)
        return RTSSI_FAIL_MEMORY(error);
    r->program = program;
    r->memstats = malloc(memstats_size(program.layout));
    r->controller = malloc(controller_size(program.layout));
    if (!r->memstats || !r->controller)
        return RTSSI_FAIL_MEMORY(error);
    rtssi_stats_reset(&r->previous);
    (void)snprintf(opening->version, sizeof opening->version, "%s", program.version);
    return RTSS_OK;
}

static void remote_close(void *state)
{
    remote *r = state;
    free(r->memstats);
    free(r->controller);
    free(r);
}

const rtssi_reader rtssi_go_process_reader = {
    .describes_gcs = true,
    .trust_ns = RTSSI_MS,
    .open = remote_open,
    .read = remote_read,
    .read_gc = remote_read_gc,
    .timing = remote_timing,
    .close = remote_close,
};
