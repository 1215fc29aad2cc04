/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Each generation has a list of its threads, which a GC of that generation takes apart. A minor GC
 * only puts threads at the head of an older list. So the young list and the heads of the old ones
 * are read between two GCs of any kind. The old lists may be long, so only a major GC spoils them,
 * and a minor one costs one thread another try.
 */
#include "runtimes/ghc/threads/survey.h"

#include <stdlib.h>

#include "core/array.h"
#include "table/table.h"

#define LIST_END UINT64_MAX
#define THREADS_WITHOUT_ASKING 2048
#define BYTES_PER_THREAD 256
/* A thread that has changed during each of this many reads is as good as running. */
#define MAX_CHANGES 20
#define GC_POLL_NS (20 * RTSSI_US)
/* After this long, the caller's limits are looked at again. */
#define PATIENCE_NS RTSSI_SECOND

typedef rtssi_ghc_survey survey;

static bool has_family(rtssi_ghc_heap *heap, uint64_t info_pointer, unsigned family)
{
    const rtssi_ghc_info *info = rtssi_ghc_info_at(&heap->infos, info_pointer);
    return info && info->family == family;
}

/* `*next` is the thread after it, or LIST_END where the list has ended in its static closure. */
static rtss_status add_thread(survey *s, uint64_t address, bool checks, uint64_t *next,
                              rtss_error *error)
{
    rtssi_ghc_thread_reader *r = s->reader;
    rtssi_ghc_heap *heap = r->view.heap;
    rtssi_ghc_memory memory = rtssi_ghc_view_memory(&r->view);
    if (s->count == s->capacity && s->count >= THREADS_WITHOUT_ASKING &&
        !rtssi_target_has_room(BYTES_PER_THREAD * s->count))
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "too little memory is free here for the threads of process %d (%s), "
                          "which are over %zu: run rtsstats outside its cgroup",
                          RTSSI_PID_AND_NAME(heap->target), s->count);
    if (!RTSSI_RESERVE(s->threads, s->capacity, s->count + 1))
        return RTSSI_FAIL_MEMORY(error);
    rtssi_ghc_thread *thread = &s->threads[s->count];
    const size_t claims = r->claim_count;
    rtss_status status = RTSSI_GHC_CHANGED;
    *next = LIST_END;
    for (int changes = 0; status == RTSSI_GHC_CHANGED; changes++) {
        uint64_t words[RTSSI_GHC_MAX_TSO_WORDS];
        bool is_read = memory.read(memory.context, address, words, 1);
        if (is_read && has_family(heap, words[0], GHC_CONSTR))
            return RTSS_OK;
        if (!is_read || !has_family(heap, words[0], GHC_TSO) ||
            !memory.read(memory.context, address, words, heap->layout->tso_size / 8)) {
            s->damage = "its list of threads leads to something else";
            return RTSS_OK;
        }
        rtssi_ghc_tso tso = rtssi_ghc_decode_tso(heap->layout, words);
        *next = tso.global_link;
        if (tso.is_finished)
            return RTSS_OK;
        *thread = (rtssi_ghc_thread){.address = address,
                                     .stack_bytes = tso.stack_bytes,
                                     .id = tso.id,
                                     .wait = GHC_IS_RUNNING};
        if (changes == MAX_CHANGES && !rtssi_target_identity(heap->target)->is_running)
            s->damage = "the stack of one of its threads does not parse";
        bool is_wanted = !s->only_lists && changes < MAX_CHANGES;
        status =
            is_wanted ? rtssi_ghc_read_thread(r, address, words, checks, thread, error) : RTSS_OK;
        if (status == RTSSI_GHC_CHANGED && changes > 0)
            rtssi_cache_clear(&heap->cache);
        r->claim_count = status == RTSS_OK ? r->claim_count : claims;
    }
    s->count += status == RTSS_OK;
    return status;
}

/* Wait for a minor GC to end. RTSS_ERR_ABSENT after a major one, or when that takes too long. */
static rtss_status reopen_view(survey *s, const rtssi_ghc_guard *old, int64_t start_ns,
                               rtss_error *error)
{
    rtssi_ghc_view *view = &s->reader->view;
    while (!view->is_open) {
        rtss_status status = rtssi_ghc_guard_check(view->heap, old, error);
        if (status != RTSS_OK)
            return status;
        if (rtssi_clock(CLOCK_MONOTONIC) - start_ns > PATIENCE_NS ||
            !rtssi_target_identity(view->heap->target)->is_running)
            return RTSS_ERR_ABSENT;
        status = rtssi_ghc_view_open(view, error);
        if (status == RTSS_ERR_ABSENT)
            rtssi_nap(GC_POLL_NS);
        else if (status != RTSS_OK)
            return status;
    }
    return RTSS_OK;
}

/* `old` is NULL for the young list, which any GC spoils. */
static rtss_status walk_list(survey *s, uint64_t address, const rtssi_ghc_guard *old,
                             rtss_error *error)
{
    /* Brent's method: a cycle comes back to a mark that is moved at each power of two. */
    uint64_t mark = LIST_END;
    rtss_status status = RTSS_OK;
    for (uint64_t count = 1; address != LIST_END && status == RTSS_OK && !s->damage; count++) {
        if (address == mark)
            s->damage = "its list of threads goes round in a circle";
        mark = count & (count - 1) ? mark : address;
        uint64_t next = LIST_END;
        int64_t start_ns = rtssi_clock(CLOCK_MONOTONIC);
        status = add_thread(s, address, old != NULL, &next, error);
        while (status == RTSS_ERR_ABSENT && old &&
               (status = reopen_view(s, old, start_ns, error)) == RTSS_OK)
            status = add_thread(s, address, true, &next, error);
        address = next;
        if (rtssi_is_cancelled(s->reader->view.heap->options))
            return RTSS_ERR_ABSENT;
    }
    return status;
}

static rtss_status walk_lists(survey *s, rtss_error *error)
{
    rtssi_ghc_view *view = &s->reader->view;
    rtssi_ghc_heap *heap = view->heap;
    s->count = s->reader->claim_count = 0;
    s->damage = NULL;
    view->is_open = false;
    rtssi_ghc_guard old;
    rtss_status status = heap->end ? RTSS_OK : rtssi_ghc_heap_measure(heap, heap->log, error);
    if (status == RTSS_OK)
        status = rtssi_ghc_guard_start(heap, &old, rtssi_ghc_first_old_generation(heap), error);
    if (status == RTSS_OK)
        status = rtssi_ghc_view_open(view, error);
    uint32_t count = heap->program->generations.count;
    uint64_t heads[RTSSI_GHC_MAX_GENERATIONS];
    for (uint32_t i = 0; i < count; i++)
        heads[i] = rtssi_ghc_heap_generation(heap, i).threads;
    for (uint32_t i = 0; i < count && status == RTSS_OK; i++) {
        status = walk_list(s, heads[i], i == 0 ? NULL : &old, error);
        if (status == RTSS_OK)
            status = i == 0 ? rtssi_ghc_view_check(view, error)
                            : rtssi_ghc_guard_check(heap, &old, error);
    }
    return status;
}

static bool are_hidden(const survey *s)
{
    uint32_t lowest_id = UINT32_MAX;
    for (size_t i = 0; i < s->count; i++)
        lowest_id = RTSSI_MIN(lowest_id, s->threads[i].id);
    return rtssi_ghc_threads_are_hidden(s->reader->view.heap, lowest_id);
}

rtss_status rtssi_ghc_check_threads_are_listed(rtssi_ghc_heap *heap, rtss_error *error)
{
    if (!rtssi_ghc_threads_are_hidden(heap, UINT32_MAX))
        return RTSS_OK; /* This runtime never hides them. */
    survey s = {.reader = rtssi_ghc_thread_reader_new(heap, false), .only_lists = true};
    rtss_status status = s.reader ? walk_lists(&s, error) : RTSSI_FAIL_MEMORY(error);
    if (status == RTSS_OK && !s.damage && are_hidden(&s))
        status = RTSS_ERR_ABSENT;
    rtssi_ghc_thread_reader_free(s.reader);
    free(s.threads);
    return status;
}

static rtss_status try_survey(rtssi_ghc_heap *heap, void *context, rtss_error *error)
{
    survey *s = context;
    rtss_status status = walk_lists(s, error);
    if (status != RTSS_OK)
        return status;
    /* A list may also break where a thread was caught as it moved to memory that is new. */
    if (s->damage)
        return rtssi_ghc_heap_doubt(heap, s->damage, error);
    return are_hidden(s) ? RTSS_ERR_ABSENT : RTSS_OK;
}

static int by_id(const void *left, const void *right)
{
    const rtssi_ghc_thread *a = left;
    const rtssi_ghc_thread *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

rtss_status rtssi_ghc_take_survey(survey *s, rtss_error *error)
{
    rtss_status status = rtssi_ghc_heap_retry(s->reader->view.heap, try_survey, s, error);
    if (status == RTSS_OK && s->count > 0)
        qsort(s->threads, s->count, sizeof *s->threads, by_id);
    return status == RTSS_OK && s->reader->texts.lacks_memory ? RTSSI_FAIL_MEMORY(error) : status;
}

rtssi_ghc_thread *rtssi_ghc_thread_with_id(const survey *s, uint32_t id)
{
    return s->count > 0 ? bsearch(&(rtssi_ghc_thread){.id = id}, s->threads, s->count,
                                  sizeof *s->threads, by_id)
                        : NULL;
}
