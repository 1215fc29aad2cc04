/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Each generation has a list of its threads, which a GC of that generation takes apart. A minor GC
 * only puts threads at the head of an older list. So the young list and the heads of the old ones
 * are read between two GCs of any kind, and the old lists, which may be long, between two major
 * GCs.
 */
#include "runtimes/ghc/threads/threads.h"

#include <stdlib.h>

#include "core/array.h"
#include "runtimes/ghc/threads/tso.h"
#include "table/table.h"

#define MAX_TRIES 3

typedef struct group {
    const char *state;
    char *label; /* "" if there is none. */
    uint64_t count, stack_bytes;
} group;

typedef struct survey {
    rtssi_ghc_heap *heap;
    group *groups;
    size_t count, capacity;
    rtssi_index index;
    uint32_t lowest_id;
    const char *damage; /* What was wrong with a list, unless a GC explains it. */
    unsigned tries;     /* How many times there was such damage. */
} survey;

static const char *state_of(uint32_t why_blocked)
{
    switch (why_blocked) {
    case GHC_NOT_BLOCKED:
    case GHC_MIGRATING:
        return "runnable";
    case GHC_ON_MVAR:
    case GHC_ON_MVAR_READ:
        return "mvar";
    case GHC_ON_STM:
        return "stm";
    case GHC_ON_DELAY:
        return "delay";
    case GHC_ON_READ:
    case GHC_ON_WRITE:
        return "io";
    case GHC_IN_C_CALL:
    case GHC_IN_INTERRUPTIBLE_C_CALL:
        return "foreign";
    default:
        return "other";
    }
}

static bool has_family(rtssi_ghc_heap *heap, uint64_t info_pointer, unsigned family)
{
    const rtssi_ghc_info *info = rtssi_ghc_info_at(&heap->infos, info_pointer);
    return info && info->family == family;
}

static void read_label(rtssi_ghc_heap *heap, uint64_t address, char *label)
{
    uint64_t header[2];
    bool is_there = rtssi_ghc_is_in_heap(heap, address) &&
                    rtssi_target_peek(heap->target, address, header, sizeof header) &&
                    has_family(heap, header[0], GHC_ARR_WORDS);
    size_t length = is_there ? (size_t)RTSSI_MIN(header[1], RTSSI_GHC_MAX_LABEL) : 0;
    if (length > 0 && !rtssi_target_peek(heap->target, address + sizeof header, label, length))
        length = 0;
    label[length] = '\0';
}

/* False if memory ran out. */
static bool count_thread(survey *s, const rtssi_ghc_tso *thread)
{
    char label[RTSSI_GHC_MAX_LABEL + 1];
    read_label(s->heap, thread->label, label);
    const char *state = state_of(thread->why_blocked);
    uint64_t key = rtssi_key_of_text((uintptr_t)state, label, strlen(label));
    uint32_t place = rtssi_index_find(&s->index, key);
    if (place == RTSSI_NO_PLACE) {
        place = (uint32_t)s->count;
        if (!RTSSI_RESERVE(s->groups, s->capacity, s->count + 1))
            return false;
        s->groups[s->count++] = (group){.state = state, .label = strdup(label)};
        if (!s->groups[place].label || !rtssi_index_add(&s->index, key, place))
            return false;
    }
    s->groups[place].count++;
    s->groups[place].stack_bytes += thread->stack_bytes;
    s->lowest_id = RTSSI_MIN(s->lowest_id, thread->id);
    return true;
}

/* A list ends in a static closure, outside the heap. */
static rtss_status walk_list(survey *s, uint64_t address, rtss_error *error)
{
    rtssi_ghc_heap *heap = s->heap;
    /* Brent's method: a cycle comes back to a mark that is moved at each power of two. */
    uint64_t mark = 0;
    for (uint64_t count = 1; rtssi_ghc_is_in_heap(heap, address); count++) {
        uint64_t words[RTSSI_GHC_MAX_TSO_WORDS];
        if (address == mark)
            s->damage = "its list of threads goes round in a circle";
        else if (!rtssi_target_peek(heap->target, address, words, heap->layout->tso_size) ||
                 !has_family(heap, words[0], GHC_TSO))
            s->damage = "its list of threads leads to something else";
        if (s->damage)
            return RTSS_OK;
        mark = count & (count - 1) ? mark : address;
        rtssi_ghc_tso thread = rtssi_ghc_decode_tso(heap->layout, words);
        if (!thread.is_finished && !count_thread(s, &thread))
            return RTSSI_FAIL_MEMORY(error);
        address = thread.global_link;
    }
    if (!has_family(heap, rtssi_target_follow(heap->target, address), GHC_CONSTR))
        s->damage = "its list of threads leads outside the heap";
    return RTSS_OK;
}

static void start_over(survey *s)
{
    for (size_t i = 0; i < s->count; i++)
        free(s->groups[i].label);
    free(s->groups);
    rtssi_index_release(&s->index);
    *s = (survey){.heap = s->heap, .tries = s->tries, .lowest_id = UINT32_MAX};
}

static rtss_status walk_lists(survey *s, rtss_error *error)
{
    rtssi_ghc_heap *heap = s->heap;
    start_over(s);
    rtssi_ghc_guard old;
    rtssi_ghc_guard all;
    rtss_status status = rtssi_ghc_heap_measure(heap, heap->log, error);
    if (status == RTSS_OK)
        status = rtssi_ghc_guard_start(heap, &old, rtssi_ghc_first_old_generation(heap), error);
    if (status == RTSS_OK)
        status = rtssi_ghc_guard_start(heap, &all, 0, error);

    uint32_t count = heap->program->generations.count;
    uint64_t heads[RTSSI_GHC_MAX_GENERATIONS];
    for (uint32_t i = 0; i < count; i++)
        heads[i] = rtssi_ghc_heap_generation(heap, i).threads;
    for (uint32_t i = 0; i < count && status == RTSS_OK; i++) {
        status = walk_list(s, heads[i], error);
        if (status == RTSS_OK)
            status = rtssi_ghc_guard_check(heap, i == 0 ? &all : &old, error);
    }
    return status;
}

rtss_status rtssi_ghc_check_threads_are_listed(rtssi_ghc_heap *heap, rtss_error *error)
{
    if (!rtssi_ghc_threads_are_hidden(heap, UINT32_MAX))
        return RTSS_OK; /* This runtime never hides them. */
    survey s = {.heap = heap};
    rtss_status status = walk_lists(&s, error);
    if (status == RTSS_OK && !s.damage && rtssi_ghc_threads_are_hidden(heap, s.lowest_id))
        status = RTSS_ERR_ABSENT;
    start_over(&s);
    return status;
}

static rtss_status try_survey(rtssi_ghc_heap *heap, void *context, rtss_error *error)
{
    survey *s = context;
    rtss_status status = walk_lists(s, error);
    if (status != RTSS_OK)
        return status;
    /* A list may also break where a thread was caught as it moved to memory that is new. */
    if (s->damage && rtssi_target_identity(heap->target)->is_running && ++s->tries < MAX_TRIES)
        return RTSS_ERR_ABSENT;
    if (s->damage)
        return rtssi_ghc_heap_refuse(heap, s->damage, error);
    return rtssi_ghc_threads_are_hidden(heap, s->lowest_id) ? RTSS_ERR_ABSENT : RTSS_OK;
}

static void add_rows(const survey *s, rtss_table *table)
{
    uint64_t total = 0;
    bool has_mvar = false;
    for (size_t i = 0; i < s->count; i++) {
        const group *g = &s->groups[i];
        rtssi_table_add_row(table);
        rtssi_table_set_text(table, "state", g->state);
        rtssi_table_set_text(table, "label", g->label);
        rtssi_table_set(table, "count", g->count);
        rtssi_table_set(table, "stack_bytes", g->stack_bytes);
        total += g->count;
        has_mvar |= strcmp(g->state, "mvar") == 0;
    }
    rtssi_table_sort(table, "count");
    rtssi_table_set(table, "total", total);
    if (has_mvar && s->heap->program->threaded)
        rtssi_table_note(table,
                         "In the threaded runtime, a thread in threadDelay or one that waits "
                         "for I/O is waiting for an MVar, so those are counted as mvar.");
    if (!s->heap->layout->tso_label)
        rtssi_table_note(table, "Labels can be read only from GHC 9.6 on.");
}

rtss_status rtssi_ghc_count_threads(rtssi_ghc_heap *heap, rtss_table *table, rtss_error *error)
{
    survey s = {.heap = heap};
    rtss_status status = rtssi_ghc_heap_retry(heap, try_survey, &s, error);
    if (status == RTSS_OK)
        add_rows(&s, table);
    start_over(&s);
    return status;
}
