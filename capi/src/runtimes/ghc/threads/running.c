/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Haskell code keeps its stack pointer and the limit of its stack in registers that C code saves.
 * So the system thread that runs it has the limit in a register or on its C stack, beside the
 * pointer.
 */
#include "runtimes/ghc/threads/running.h"

#include <stdlib.h>

#include "core/array.h"
#include "runtimes/ghc/threads/tso.h"

#define POLL_NS (100 * RTSSI_US)
/* For a thread that is to be seen but has not stopped, as when it waits for a processor. */
#define PATIENCE_NS (20 * RTSSI_MS)
#define C_STACK_WORDS ((size_t)16 * 1024)

typedef rtssi_ghc_chunk chunk;

chunk rtssi_ghc_chunk_at(uint64_t address, uint32_t words)
{
    uint64_t start = address + UINT64_C(8) * GHC_STACK_HEADER;
    return (chunk){start, start + UINT64_C(8) * GHC_RESERVED_STACK_WORDS,
                   start + UINT64_C(8) * words};
}

static bool has_word(const uint64_t *words, size_t count, uint64_t word)
{
    for (size_t i = 0; i < count; i++)
        if (words[i] == word)
            return true;
    return false;
}

/* The first word that could be the stack pointer, or the lowest; 0 if there is none. */
static uint64_t find_pointer(const chunk *c, const uint64_t *words, size_t count, bool wants_lowest)
{
    uint64_t found = 0;
    for (size_t i = 0; i < count && (wants_lowest || !found); i++)
        if (words[i] >= c->start && words[i] < c->end && words[i] % 8 == 0 &&
            words[i] != c->limit && (!found || words[i] < found))
            found = words[i];
    return found;
}

uint64_t rtssi_ghc_find_stack_pointer(const chunk *c, const rtssi_registers *r,
                                      const uint64_t *c_stack, size_t depth)
{
    if (!has_word(r->words, r->count, c->limit) && !has_word(c_stack, depth, c->limit))
        return 0;
    uint64_t pointer = find_pointer(c, r->words, r->count, true);
    return pointer ? pointer : find_pointer(c, c_stack, depth, false);
}

static size_t read_c_stack(rtssi_target *target, const rtssi_registers *registers, uint64_t *words)
{
    uint64_t top = rtssi_stack_pointer(registers);
    const rtssi_region *region = rtssi_map_region_at(rtssi_target_map(target), top);
    size_t count = region ? (size_t)RTSSI_MIN((region->end - top) / 8, C_STACK_WORDS) : 0;
    return rtssi_target_peek(target, top, words, 8 * count) ? count : 0;
}

/* `c_stack` is room to read one into, or NULL to look only at registers. */
static bool find_runner(rtssi_target *target, const rtssi_stop *stop, const chunk *c,
                        uint64_t *c_stack, rtssi_ghc_running_thread *thread)
{
    for (size_t i = 0; i < stop->count; i++) {
        if (stop->threads[i].hold != RTSSI_THREAD_STOPPED)
            continue;
        const rtssi_registers *r = &stop->threads[i].registers;
        size_t depth = c_stack ? read_c_stack(target, r, c_stack) : 0;
        uint64_t pointer = rtssi_ghc_find_stack_pointer(c, r, c_stack, depth);
        if (pointer) {
            thread->stack_pointer = pointer;
            thread->registers = *r;
            return true;
        }
    }
    return false;
}

/* False if the capability runs no thread. */
static bool find_current(rtssi_ghc_heap *heap, uint64_t capability,
                         rtssi_ghc_running_thread *thread, chunk *c)
{

    uint64_t address = rtssi_target_follow(heap->target, capability + GHC_CAP_CURRENT_TSO);
    uint64_t words[RTSSI_GHC_MAX_TSO_WORDS];
    if (!rtssi_ghc_is_in_heap(heap, address) ||
        !rtssi_target_peek(heap->target, address, words, heap->layout->tso_size))
        return false;
    rtssi_ghc_tso tso = rtssi_ghc_decode_tso(heap->layout, words);
    uint64_t size = rtssi_target_follow(heap->target, tso.stack + UINT64_C(8) * GHC_STACK_SIZE);
    *c = rtssi_ghc_chunk_at(tso.stack, (uint32_t)size);
    *thread = (rtssi_ghc_running_thread){.tso = address, .stack = tso.stack};
    return tso.capability == capability && !rtssi_ghc_is_in_foreign_call(&tso);
}

static bool has_thread(const rtssi_stop *stop, rtssi_hold hold)
{
    for (size_t i = 0; i < stop->count; i++)
        if (stop->threads[i].hold == hold)
            return true;
    return false;
}

/* Without a runner the thread is still in the scheduler, unless some system thread is unseen. */
static rtss_status await_runner(rtssi_target *target, rtssi_stop *stop, const chunk *c,
                                uint64_t *c_stack, rtssi_ghc_running_thread *thread)
{
    for (int64_t start_ns = rtssi_clock(CLOCK_MONOTONIC);; rtssi_nap(POLL_NS)) {
        bool is_stopping = has_thread(stop, RTSSI_THREAD_STOPPING);
        if (find_runner(target, stop, c, NULL, thread) ||
            find_runner(target, stop, c, c_stack, thread))
            return RTSS_OK;
        if (!is_stopping)
            break;
        if (rtssi_clock(CLOCK_MONOTONIC) - start_ns >= PATIENCE_NS)
            return RTSS_ERR_ABSENT;
    }
    if (!has_thread(stop, RTSSI_THREAD_LEFT_ASLEEP))
        return RTSS_OK;
    stop->wakes_sleepers = true; /* One of them may be in an unsafe foreign call. */
    return RTSS_ERR_ABSENT;
}

rtss_status rtssi_ghc_find_running(rtssi_ghc_heap *heap, rtssi_stop *stop,
                                   rtssi_ghc_running *running, rtss_error *error)
{
    const rtssi_ghc_capabilities *capabilities = &heap->program->capabilities;
    if (capabilities->count == 0)
        return rtssi_ghc_heap_refuse(heap, "its capabilities were not found", error);
    running->count = 0;
    uint64_t *c_stack = malloc(8 * C_STACK_WORDS);
    if (!c_stack || !RTSSI_RESERVE(running->threads, running->capacity, capabilities->count)) {
        free(c_stack);
        return RTSSI_FAIL_MEMORY(error);
    }
    rtss_status status = RTSS_OK;
    for (uint32_t i = 0; i < capabilities->count && status == RTSS_OK; i++) {
        rtssi_ghc_running_thread *thread = &running->threads[running->count];
        chunk c;
        if (!find_current(heap, capabilities->addresses[i], thread, &c))
            continue;
        running->count++;
        status = await_runner(heap->target, stop, &c, c_stack, thread);
    }
    free(c_stack);
    return status;
}
