/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/heap.h"

#include <inttypes.h>

#include "runtimes/ghc/heap/blocks.h"
#include "table/table.h"

#define RESERVATION (RTSSI_MIB * RTSSI_MIB) /* Unless +RTS -xr asks for more. */
#define TABLE_NEED (3 * RTSSI_MIB)
#define MAX_DOUBTS 3
#define RETRY_SLEEP_NS (200 * RTSSI_US)

static rtss_status refuse_build(const rtssi_ghc_program *program, rtss_error *error)
{
    const char *version = program->anchors.version;
    if (program->choice == RTSSI_GHC_NAMED_LAYOUT)
        return RTSSI_FAIL(
            error, RTSS_ERR_NO_STATS,
            "process %d (%s) was built with GHC %s, whose heap this rtsstats does not "
            "know: upgrade it, as it knows %s",
            RTSSI_PID_AND_NAME(program->target), version[0] ? version : "of an unknown version",
            rtssi_ghc_releases);
    if (rtssi_ghc_way_has(&program->anchors, "p"))
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "process %d (%s) is a profiling build, whose objects have another "
                          "shape: use GHC's own profiler, with +RTS -hc or -hr",
                          RTSSI_PID_AND_NAME(program->target));
    return RTSS_OK;
}

/* The runtime notes how long its start took, once that is over. The oldest releases do not. */
static bool may_be_starting(const rtssi_ghc_program *program)
{
    unsigned char raw[RTSSI_GHC_MAX_SIZE];
    if (!rtssi_target_identity(program->target)->is_running ||
        !rtssi_target_peek(program->target, program->stats_address, raw, program->layout->size))
        return false;
    rtss_stats stats;
    rtssi_ghc_decode(program->layout, raw, 0, &stats);
    return stats.gcs == 0 && !RTSS_HAS(&stats, init_elapsed_ns);
}

rtss_status rtssi_ghc_heap_open(rtssi_ghc_heap *heap, rtssi_ghc_program *program,
                                rtssi_ghc_names *names, rtssi_ghc_series *series,
                                const rtss_table_options *options, rtss_error *error)
{
    *heap = (rtssi_ghc_heap){.target = program->target,
                             .program = program,
                             .layout = rtssi_ghc_heap_layout_of(program->release),
                             .was_starting = may_be_starting(program),
                             .options = options,
                             .log = {.function = options->log, .context = options->log_context},
                             .infos = {.program = program},
                             .names = names,
                             .series = series,
                             .cache = {.target = program->target}};
    rtss_status status = refuse_build(program, error);
    if (status == RTSS_OK && !rtssi_target_has_room(TABLE_NEED))
        status = RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                            "too little memory is free here to look into the heap of process %d "
                            "(%s) without putting it at risk: run rtsstats outside its cgroup",
                            RTSSI_PID_AND_NAME(heap->target));
    if (status == RTSS_OK)
        status = rtssi_target_begin_search(heap->target, heap->log, error);
    if (status == RTSS_OK)
        status = rtssi_ghc_names_begin(names, program, options->symbols, error);
    if (status == RTSS_OK && !program->generations.address)
        status = rtssi_ghc_locate(program, true, error);
    if (status != RTSS_OK)
        return status;
    unsigned char flags[RTSSI_GHC_FLAGS_SIZE];
    if (!program->generations.address ||
        !rtssi_target_peek(heap->target, program->flags_address, flags, sizeof flags))
        return RTSSI_FAIL(
            error, RTSS_ERR_NO_STATS,
            "the generations of process %d (%s) were not found: it may be starting or "
            "ending, or have more than %d",
            RTSSI_PID_AND_NAME(heap->target), RTSSI_GHC_MAX_GENERATIONS);
    heap->flags = rtssi_ghc_decode_flags(program->flags_layout, flags);
    if (heap->layout->dense_classes_flag)
        heap->dense_classes = rtssi_load32(flags + heap->layout->dense_classes_flag) & UINT16_MAX;
    return RTSS_OK;
}

void rtssi_ghc_heap_close(rtssi_ghc_heap *heap)
{
    rtssi_ghc_infos_release(&heap->infos);
    rtssi_cache_release(&heap->cache);
    rtssi_target_end_search(heap->target);
}

static bool may_be_heap(const rtssi_region *region)
{
    return !region->path[0] && region->writable && region->start % GHC_MEGABLOCK_SIZE == 0 &&
           region->end % GHC_MEGABLOCK_SIZE == 0;
}

/*
 * The runtime reserves one range of addresses, which +RTS -xb can move, and makes it writable as
 * the heap grows. The writable part may be several regions, with holes between them.
 */
rtss_status rtssi_ghc_heap_measure(rtssi_ghc_heap *heap, rtssi_log log, rtss_error *error)
{
    rtss_status status = rtssi_target_begin_search(heap->target, log, error);
    if (status != RTSS_OK)
        return status;
    const rtssi_map *map = rtssi_target_map(heap->target);
    heap->start = heap->end = 0;
    for (const rtssi_region *r = map->regions; r < map->regions + map->region_count; r++) {
        if (!may_be_heap(r) || !(r->start == heap->end || r->start == RTSSI_GHC_HEAP_ADDRESS ||
                                 rtssi_ghc_is_megablock(heap->target, r->start)))
            continue;
        if (heap->end && r->start != heap->end && r->start - heap->start >= RESERVATION)
            break;
        heap->start = heap->end ? heap->start : r->start;
        heap->end = r->end;
    }
    RTSSI_STEP(heap->target, "its heap is from 0x%" PRIx64 " to 0x%" PRIx64, heap->start,
               heap->end);
    if (heap->end - heap->start > RTSSI_GHC_MAX_HEAP_TIB * RTSSI_MIB * RTSSI_MIB)
        return rtssi_ghc_heap_refuse(heap, "it spans over 4 TiB, which is the limit", error);
    return heap->end ? RTSS_OK : rtssi_ghc_heap_refuse(heap, "no memory has its shape", error);
}

static bool read_cached(void *context, uint64_t address, uint64_t *words, size_t count)
{
    return rtssi_cache_read(context, address, words, count * sizeof *words);
}

rtssi_ghc_memory rtssi_ghc_cached_memory(rtssi_ghc_heap *heap)
{
    return (rtssi_ghc_memory){&heap->infos, read_cached, &heap->cache};
}

rtss_status rtssi_ghc_heap_look(rtssi_ghc_heap *heap, rtss_error *error)
{
    rtssi_range range =
        rtssi_ghc_generations_range(&heap->program->generations, &heap->generations);
    return rtssi_target_read(heap->target, &range, 1, error);
}

/* A count of collections is not enough, since it rises only as a GC ends. */
rtss_status rtssi_ghc_guard_start(rtssi_ghc_heap *heap, rtssi_ghc_guard *guard, uint32_t youngest,
                                  rtss_error *error)
{
    *guard = (rtssi_ghc_guard){.youngest = youngest};
    rtss_status status = rtssi_ghc_heap_look(heap, error);
    for (uint32_t i = youngest; status == RTSS_OK && i < heap->program->generations.count; i++) {
        rtssi_ghc_generation generation = rtssi_ghc_heap_generation(heap, i);
        guard->collections += generation.collections;
        if (generation.is_being_collected)
            status = RTSS_ERR_ABSENT;
    }
    return status;
}

rtss_status rtssi_ghc_guard_check(rtssi_ghc_heap *heap, const rtssi_ghc_guard *guard,
                                  rtss_error *error)
{
    rtssi_ghc_guard now;
    rtss_status status = rtssi_ghc_guard_start(heap, &now, guard->youngest, error);
    return status == RTSS_OK && now.collections != guard->collections ? RTSS_ERR_ABSENT : status;
}

uint32_t rtssi_ghc_first_old_generation(const rtssi_ghc_heap *heap)
{
    return heap->program->generations.count > 1 ? 1 : 0;
}

rtss_status rtssi_ghc_heap_retry(rtssi_ghc_heap *heap, rtssi_ghc_attempt *attempt, void *context,
                                 rtss_error *error)
{
    int64_t start = rtssi_clock(CLOCK_MONOTONIC);
    for (;;) {
        rtssi_cache_clear(&heap->cache);
        rtss_status status = attempt(heap, context, error);
        heap->log.omits_steps = true;
        if (status == RTSS_OK && heap->infos.fault)
            return rtssi_ghc_heap_refuse(heap, heap->infos.fault, error);
        if (status != RTSS_ERR_ABSENT)
            return status;
        if (rtssi_is_cancelled(heap->options))
            return rtssi_fail_cancelled(error);
        if (!rtssi_target_identity(heap->target)->is_running)
            return RTSSI_FAIL(error, RTSS_ERR_BAD_DATA,
                              "process %d (%s) was in the middle of a GC when this core was taken, "
                              "so its heap is half moved: take another core; `get` still works",
                              RTSSI_PID_AND_NAME(heap->target));
        if (rtssi_clock(CLOCK_MONOTONIC) - start >= heap->options->wait_ns)
            return RTSSI_FAIL(error, RTSS_ERR_ABSENT,
                              "a GC of process %d (%s) was in the way of every try: try again, and "
                              "if the heap is large, without --exact",
                              RTSSI_PID_AND_NAME(heap->target));
        rtssi_nap(RETRY_SLEEP_NS);
    }
}

rtss_status rtssi_ghc_heap_refuse(const rtssi_ghc_heap *heap, const char *what, rtss_error *error)
{
    rtss_status status = rtssi_target_check(heap->target, error);
    if (status != RTSS_OK)
        return status;
    if (heap->was_starting)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "the heap of process %d (%s) cannot be read, as %s: it may still be "
                          "starting, so try again",
                          RTSSI_PID_AND_NAME(heap->target), what);
    return RTSSI_FAIL(error, RTSS_ERR_BAD_DATA,
                      "the heap of process %d (%s) cannot be read, as %s: if its memory is not "
                      "damaged, report this with the output of --verbose",
                      RTSSI_PID_AND_NAME(heap->target), what);
}

rtss_status rtssi_ghc_heap_doubt(rtssi_ghc_heap *heap, const char *what, rtss_error *error)
{
    if (rtssi_target_identity(heap->target)->is_running && ++heap->doubts < MAX_DOUBTS)
        return RTSS_ERR_ABSENT;
    return rtssi_ghc_heap_refuse(heap, what, error);
}
