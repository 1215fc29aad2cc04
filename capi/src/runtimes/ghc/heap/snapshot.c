/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/snapshot.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runtimes/ghc/threads/survey.h"

#define MB UINT64_C(1000000)
/* After a pause that was in vain, the program runs for this many times as long. */
#define REST 10
#define MAX_REST_NS (200 * RTSSI_MS)
#define CAPABILITY_TAIL_WORDS 48
/* The most that a mark takes, as a share of the copy. A chain of small thunks is the worst. */
#define MEMORY_PERCENT 150
#define FIXED_NEED (16 * RTSSI_MIB)
/* The heap may grow between our measuring it and the pause. */
#define GROWTH_ALLOWANCE(bytes) ((bytes) / 8 + 8 * RTSSI_MIB)

static bool is_running(const rtssi_ghc_heap *heap)
{
    return rtssi_target_identity(heap->target)->is_running;
}

/* We leave room for a second copy of the heap, which the program's next major GC may need. */
static rtss_status check_room(const rtssi_ghc_snapshot *snapshot, uint64_t bytes, rtss_error *error)
{
    const rtssi_ghc_heap *heap = snapshot->copy.heap;
    uint64_t need = bytes / 100 * MEMORY_PERCENT + FIXED_NEED;
    uint64_t spare = is_running(heap) ? bytes : 0;
    uint64_t room = rtssi_target_room_for_copy();
    if (need + spare <= room)
        return RTSS_OK;
    if (!is_running(heap))
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "this needs %" PRIu64 " MB of memory and only %" PRIu64 " MB are free: "
                          "take the core to a larger machine, or take a census instead",
                          need / MB, room / MB);
    return RTSSI_FAIL(
        error, RTSS_ERR_NO_STATS,
        "this needs %" PRIu64 " MB of memory, the next GC of process %d (%s) may need %" PRIu64
        " MB, and only %" PRIu64 " MB are free here: run rtsstats outside its cgroup, "
        "or save a core with gcore and use --core elsewhere",
        need / MB, RTSSI_PID_AND_NAME(heap->target), spare / MB, room / MB);
}

static rtss_status announce(rtssi_ghc_snapshot *snapshot, int64_t estimate_ns, rtss_error *error)
{
    const rtssi_ghc_heap *heap = snapshot->copy.heap;
    int64_t ms = estimate_ns / RTSSI_MS + 1;
    if (snapshot->paused_ns + estimate_ns > heap->options->max_pause_ns)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "process %d (%s) would be paused for about %" PRId64 " ms, which is more "
                          "than is allowed: raise --max-pause, or take a census instead",
                          RTSSI_PID_AND_NAME(heap->target), ms + snapshot->paused_ns / RTSSI_MS);
    if (!snapshot->has_warned)
        rtssi_log_line(&heap->log, RTSS_LOG_NOTE,
                       "pausing process %d (%s) for about %" PRId64 " ms",
                       RTSSI_PID_AND_NAME(heap->target), ms);
    snapshot->has_warned = true;
    return RTSS_OK;
}

static rtss_status prepare(rtssi_ghc_snapshot *snapshot, rtss_error *error)
{
    rtssi_ghc_heap *heap = snapshot->copy.heap;
    rtssi_ghc_guard guard;
    uint64_t bytes = 0;
    int64_t estimate_ns = 0;
    /* In a major GC the heap is up to twice its size, and the table of stable pointers may be
     * threaded. */
    rtss_status status =
        rtssi_ghc_guard_start(heap, &guard, rtssi_ghc_first_old_generation(heap), error);
    if (status == RTSS_OK)
        status = rtssi_ghc_heap_measure(heap, heap->log, error);
    if (status == RTSS_OK)
        status = rtssi_ghc_copy_measure(&snapshot->copy, &bytes, error);
    if (status == RTSS_OK)
        status = rtssi_ghc_find_stable_table(heap, &snapshot->stable, error);
    if (status == RTSS_OK && !snapshot->stable.variable) {
        status = rtssi_ghc_guard_check(heap, &guard, error);
        /* An entry may lead to memory that is newer than our map. */
        if (status == RTSS_OK)
            status = rtssi_ghc_heap_doubt(heap, "its stable pointers were not found", error);
    }
    if (status == RTSS_OK)
        status = check_room(snapshot, bytes, error);
    if (status != RTSS_OK)
        return status;
    /* A program that grows fast may use up what is left of the room. */
    uint64_t spare = rtssi_target_room_for_copy() / MEMORY_PERCENT * 100 / 2;
    uint64_t most = RTSSI_MAX(RTSSI_MIN(2 * bytes, spare), bytes) + GROWTH_ALLOWANCE(bytes);
    status = rtssi_ghc_copy_prepare(&snapshot->copy, most, &estimate_ns, error);
    return status == RTSS_OK && is_running(heap) ? announce(snapshot, estimate_ns, error) : status;
}

/*
 * The head of that list moves from release to release. But it is the first member of a capability,
 * after its registers, that can lead to a weak pointer.
 */
static uint64_t find_new_weak_pointers(rtssi_ghc_heap *heap, uint64_t capability)
{
    uint64_t words[CAPABILITY_TAIL_WORDS];
    if (!rtssi_target_peek(heap->target, capability + GHC_CAP_NUMBER, words, sizeof words))
        return 0;
    for (size_t i = 0; i < RTSSI_COUNT(words); i++) {
        const rtssi_ghc_info *info =
            rtssi_ghc_is_in_heap(heap, words[i])
                ? rtssi_ghc_info_at(&heap->infos, rtssi_target_follow(heap->target, words[i]))
                : NULL;
        if (info && info->type == GHC_WEAK)
            return words[i];
    }
    return 0;
}

/* This logs nothing, since the caller's function might block while the program is stopped. */
static rtss_status take_paused(rtssi_ghc_snapshot *snapshot, rtssi_ghc_block_count *expected,
                               rtss_error *error)
{
    rtssi_ghc_heap *heap = snapshot->copy.heap;
    rtssi_ghc_guard guard;
    rtss_status status = rtssi_ghc_guard_start(heap, &guard, 0, error);
    if (status == RTSS_OK)
        status = rtssi_ghc_heap_measure(heap, (rtssi_log){0}, error);
    if (status == RTSS_OK)
        status = rtssi_ghc_find_running(heap, &snapshot->stop, &snapshot->running, error);
    if (status == RTSS_OK)
        status = rtssi_ghc_count_blocks(heap, expected, error);
    if (status == RTSS_OK)
        status = rtssi_ghc_copy_stable_table(heap, &snapshot->stable, error);
    const rtssi_ghc_capabilities *capabilities = &heap->program->capabilities;
    for (uint32_t i = 0; i < capabilities->count && status == RTSS_OK; i++)
        snapshot->new_weak_pointers[i] = find_new_weak_pointers(heap, capabilities->addresses[i]);
    return status == RTSS_OK ? rtssi_ghc_copy_take(&snapshot->copy, &snapshot->stop, error)
                             : status;
}

rtss_status rtssi_ghc_snapshot_take(rtssi_ghc_snapshot *snapshot, rtss_error *error)
{
    rtssi_ghc_heap *heap = snapshot->copy.heap;
    rtssi_ghc_guard guard;
    rtss_status status = snapshot->copy.pool ? RTSS_OK : prepare(snapshot, error);
    /* A copy that lacks the threads cannot be marked, so it is not worth a pause. */
    if (status == RTSS_OK)
        status = rtssi_ghc_check_threads_are_listed(heap, error);
    if (status == RTSS_OK)
        status = rtssi_ghc_guard_start(heap, &guard, 0, error);
    if (status != RTSS_OK)
        return status;

    rtssi_stop *stop = &snapshot->stop;
    rtssi_ghc_block_count expected = {UINT64_MAX, 0};
    stop->max_ns = heap->options->max_pause_ns - snapshot->paused_ns;
    status = rtssi_target_pause(heap->target, stop, error);
    if (status == RTSS_OK)
        status = take_paused(snapshot, &expected, error);
    rtss_status held = rtssi_target_resume(heap->target, stop, error);
    status = held == RTSS_OK ? status : held;
    snapshot->paused_ns += stop->paused_ns;
    if (stop->paused_ns > 0)
        snapshot->taken_unix_ns = rtssi_clock(CLOCK_REALTIME) - stop->paused_ns;
    if (status == RTSS_OK)
        return rtssi_ghc_check_blocks(heap, expected, snapshot->copy.old_blocks, 0, error);
    if (snapshot->copy.is_full) /* The next try starts with a larger pool. */
        rtssi_ghc_copy_release(&snapshot->copy);
    if (status == RTSS_ERR_ABSENT)
        rtssi_nap(RTSSI_MIN(REST * stop->paused_ns, MAX_REST_NS));
    return status;
}

void rtssi_ghc_snapshot_release(rtssi_ghc_snapshot *snapshot)
{
    rtssi_ghc_copy_release(&snapshot->copy);
    free(snapshot->stable.entries);
    free(snapshot->running.threads);
    snapshot->stable = (rtssi_ghc_stable_table){0};
    snapshot->running = (rtssi_ghc_running){0};
}
