/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/threads/stacks.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtimes/ghc/threads/deadlocks.h"
#include "runtimes/ghc/threads/running.h"
#include "runtimes/ghc/threads/stall.h"
#include "runtimes/ghc/threads/waits.h"
#include "table/table.h"
#include "target/live.h"

#define IDS_SHOWN 100
#define DEADLOCKS_SPELT 3
#define THREADS_SPELT 6
/* A shorter wait for threads to stop is part of every GC. */
#define MIN_STALL_NS (20 * RTSSI_MS)

typedef struct job {
    rtssi_ghc_heap *heap;
    rtssi_ghc_survey survey;
    int64_t now_ns; /* By the target's clock; 0 for a core file. */
    int64_t stalled_ns;
    /* From a stop: the running threads, each with its id and the end of its steps. */
    rtssi_stop stop;
    int64_t paused_ns;
    rtssi_ghc_running running;
    uint32_t ids[RTSSI_GHC_MAX_CAPABILITIES];
    size_t step_ends[RTSSI_GHC_MAX_CAPABILITIES];
} job;

/* The threads that run. */

static rtss_status read_stopped(job *j, rtss_error *error)
{
    rtssi_ghc_thread_reader *r = j->survey.reader;
    r->view.is_open = false;
    r->step_count = 0;
    rtss_status status = rtssi_ghc_view_open(&r->view, error);
    if (status == RTSS_OK)
        status = rtssi_ghc_heap_measure(j->heap, (rtssi_log){0}, error);
    if (status == RTSS_OK)
        status = rtssi_ghc_find_running(j->heap, &j->stop, &j->running, error);
    for (size_t i = 0; i < j->running.count && status == RTSS_OK; i++) {
        const rtssi_ghc_running_thread *t = &j->running.threads[i];
        j->ids[i] =
            (uint32_t)rtssi_target_follow(j->heap->target, t->tso + j->heap->layout->tso_id);
        status = rtssi_ghc_read_running_stack(r, t->stack, t->stack_pointer, error);
        j->step_ends[i] = r->step_count;
    }
    return status;
}

static rtss_status try_stop(rtssi_ghc_heap *heap, void *context, rtss_error *error)
{
    job *j = context;
    rtssi_ghc_guard guard;
    rtss_status status = rtssi_ghc_guard_start(heap, &guard, 0, error);
    if (status != RTSS_OK)
        return status;
    j->stop.max_ns = heap->options->max_pause_ns - j->paused_ns;
    status = rtssi_target_pause(heap->target, &j->stop, error);
    if (status == RTSS_OK)
        status = read_stopped(j, error);
    rtss_status held = rtssi_target_resume(heap->target, &j->stop, error);
    j->paused_ns += j->stop.paused_ns;
    return held == RTSS_OK ? status : held;
}

static uint64_t instruction_of(const job *j, uint32_t id)
{
    for (size_t i = 0; i < j->running.count; i++)
        if (j->ids[i] == id)
            return rtssi_instruction_pointer(&j->running.threads[i].registers);
    return 0;
}

/* Whichever threads run at the moment of the stop get their frames, and the innermost code first.
 */
static rtss_status add_running(job *j, rtss_error *error)
{
    rtssi_ghc_thread_reader *r = j->survey.reader;
    bool has_any = false;
    for (size_t i = 0; i < j->survey.count; i++)
        has_any |= j->survey.threads[i].wait == GHC_IS_RUNNING;
    rtss_status status = has_any ? rtssi_ghc_heap_retry(j->heap, try_stop, j, error) : RTSS_OK;
    for (size_t i = 0, first = 0; i < j->running.count && status == RTSS_OK;
         first = j->step_ends[i++]) {
        rtssi_ghc_thread *thread = rtssi_ghc_thread_with_id(&j->survey, j->ids[i]);
        if (!thread || thread->is_deadlocked)
            continue;
        *thread = (rtssi_ghc_thread){.address = j->running.threads[i].tso,
                                     .stack_bytes = thread->stack_bytes,
                                     .id = thread->id,
                                     .label = thread->label,
                                     .wait = GHC_IS_RUNNING};
        thread->frames = rtssi_ghc_name_steps(r, instruction_of(j, thread->id), r->steps + first,
                                              j->step_ends[i] - first);
    }
    return status;
}

static const char *describe_runner(const job *j, const rtssi_ghc_thread *thread)
{
    uint64_t instruction = instruction_of(j, thread->id);
    rtssi_ghc_place place = {.language = GHC_IN_C};
    if (instruction)
        rtssi_ghc_place_of(j->heap->names, instruction, &place);
    if (place.language == GHC_IN_HASKELL)
        return "it is in Haskell code that does not allocate. Compile that with -fno-omit-yields";
    if (instruction || rtssi_ghc_sleeps_in_c(j->heap, thread->address))
        return "it is in an unsafe foreign call. Import that function as safe";
    return "it computes, in Haskell code that does not allocate or in an unsafe foreign call. "
           "--running shows where";
}

/* The table. */

static bool holds_up_gc(const job *j, const rtssi_ghc_thread *thread)
{
    return j->stalled_ns > 0 && thread->wait == GHC_IS_RUNNING;
}

static void note_stall(const job *j, rtss_table *table)
{
    rtssi_table_set(table, "stalled_ns", (uint64_t)j->stalled_ns);
    for (size_t i = 0, spelt = 0; i < j->survey.count && spelt < DEADLOCKS_SPELT; i++) {
        const rtssi_ghc_thread *t = &j->survey.threads[i];
        if (!holds_up_gc(j, t))
            continue;
        rtssi_table_note(
            table,
            "A GC has waited for %.1f s, and so has the whole program, as thread %" PRIu32
            " does not stop: %s.",
            (double)j->stalled_ns / RTSSI_SECOND, t->id, describe_runner(j, t));
        spelt++;
    }
}

/* Each cycle is told from its lowest thread. */
static bool leads_its_cycle(const rtssi_ghc_survey *s, const rtssi_ghc_thread *first)
{
    const rtssi_ghc_thread *t = first;
    do
        t = rtssi_ghc_thread_with_id(s, t->holder);
    while (t->id > first->id);
    return t == first;
}

static void note_deadlocks(const job *j, rtss_table *table)
{
    const rtssi_ghc_survey *s = &j->survey;
    uint64_t cycles = 0;
    for (size_t at = 0; at < s->count; at++) {
        const rtssi_ghc_thread *first = &s->threads[at];
        if (!first->is_deadlocked || !leads_its_cycle(s, first) || ++cycles > DEADLOCKS_SPELT)
            continue;
        const rtssi_ghc_thread *t = first;
        for (int i = 0; i < THREADS_SPELT && (i == 0 || t != first); i++) {
            char wait[RTSSI_GHC_MAX_WAIT];
            char holder[48] = "";
            rtssi_ghc_describe_wait(s->reader, t, 1, 0, wait);
            if (t->wait != GHC_WAITS_TO_THROW)
                (void)snprintf(holder, sizeof holder, ", which thread %" PRIu32 " %s", t->holder,
                               t->wait == GHC_WAITS_FOR_THUNK ? "computes" : "holds");
            rtssi_table_note(table, "%s %" PRIu32 " waits for %s%s.",
                             i ? "Thread" : "Deadlock: thread", t->id, wait, holder);
            t = rtssi_ghc_thread_with_id(s, t->holder);
        }
    }
    rtssi_table_set(table, "deadlocks", cycles);
}

#define ORDER(member)                                                                              \
    if (a->member != b->member)                                                                    \
    return a->member < b->member ? -1 : 1

static int by_row(const rtssi_ghc_thread *a, const rtssi_ghc_thread *b)
{
    ORDER(frames);
    ORDER(wait);
    ORDER(label);
    ORDER(holder);
    ORDER(is_deadlocked);
    return 0;
}

static int by_row_and_id(const void *left, const void *right)
{
    const rtssi_ghc_thread *a = left;
    const rtssi_ghc_thread *b = right;
    return by_row(a, b) ? by_row(a, b) : (a->id > b->id) - (a->id < b->id);
}

static void add_row(const job *j, const rtssi_ghc_thread *threads, size_t count, rtss_table *table)
{
    const rtssi_ghc_thread_reader *r = j->survey.reader;
    char text[RTSSI_MAX(RTSSI_GHC_MAX_WAIT, 11 * IDS_SHOWN + 8)];
    size_t length = 0;
    uint64_t stack_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        stack_bytes += threads[i].stack_bytes;
        if (i < IDS_SHOWN)
            length += (size_t)snprintf(text + length, sizeof text - length, "%s%" PRIu32 "%s",
                                       i ? " " : "", threads[i].id,
                                       i + 1 == IDS_SHOWN && count > IDS_SHOWN ? " ..." : "");
    }
    rtssi_table_add_row(table);
    rtssi_table_set(table, "count", count);
    rtssi_table_set_text(table, "threads", text);
    rtssi_table_set_text(table, "state", rtssi_ghc_state_of(threads->wait));
    rtssi_table_set_text(table, "label", rtssi_text_at(&r->texts, threads->label));
    rtssi_ghc_describe_wait(r, threads, count, j->now_ns, text);
    rtssi_table_set_text(table, "waits_for", text);
    (void)snprintf(text, sizeof text, "%" PRIu32, threads->holder);
    rtssi_table_set_text(table, "held_by", threads->holder ? text : NULL);
    rtssi_table_set(table, "deadlocked", threads->is_deadlocked);
    rtssi_table_set(table, "holds_up_gc", holds_up_gc(j, threads));
    rtssi_table_set(table, "stack_bytes", stack_bytes);
    if (threads->wait != GHC_IS_RUNNING)
        rtssi_table_set(table, "progress_stamp", (uint32_t)-threads->allocation);
    rtssi_table_set_text(table, "frames", rtssi_text_at(&r->texts, threads->frames));
}

static void add_rows(const job *j, rtssi_ghc_thread *threads, size_t count, rtss_table *table)
{
    bool lacks_holder = false;
    bool lacks_frames = false;
    if (count > 0)
        qsort(threads, count, sizeof *threads, by_row_and_id);
    for (size_t first = 0, end = 0; first < count; first = end) {
        const rtssi_ghc_thread *t = &threads[first];
        while (end < count && by_row(t, &threads[end]) == 0)
            end++;
        add_row(j, t, end - first, table);
        lacks_holder |=
            (t->wait == GHC_WAITS_TO_TAKE || t->wait == GHC_WAITS_TO_READ) && !t->holder;
        lacks_frames |= t->wait == GHC_IS_RUNNING && !t->frames;
    }
    rtssi_table_sort(table, "count");
    rtssi_table_sort(table, "holds_up_gc");
    rtssi_table_sort(table, "deadlocked");
    if (lacks_holder)
        rtssi_table_note(table,
                         "An MVar has no owner, so its holder can be known only within withMVar "
                         "and its like. A deadlock through a bare takeMVar is not found.");
    if (lacks_frames && j->stalled_ns == 0 && !(j->heap->options->flags & RTSS_TABLE_RUNNING))
        rtssi_table_note(
            table,
            "The frames of running threads need --running, which stops the program for a moment.");
}

static rtss_status fill(job *j, rtss_table *table, rtss_error *error)
{
    rtssi_ghc_heap *heap = j->heap;
    bool is_running = rtssi_target_identity(heap->target)->is_running;
    int64_t stalled_before_ns = rtssi_ghc_stalled_ns(heap);
    int64_t start_ns = rtssi_clock(CLOCK_MONOTONIC);
    rtss_status status = rtssi_ghc_survey_with_holders(&j->survey, error);
    if (status == RTSS_OK && (!is_running || heap->options->flags & RTSS_TABLE_RUNNING))
        status = add_running(j, error);
    if (status != RTSS_OK)
        return status;
    /* The threads that ran hold up a GC only if that one GC has waited all along. */
    int64_t taken_ns = rtssi_clock(CLOCK_MONOTONIC) - start_ns;
    int64_t stalled_ns = stalled_before_ns ? rtssi_ghc_stalled_ns(heap) : 0;
    j->stalled_ns = stalled_ns >= RTSSI_MAX(taken_ns, MIN_STALL_NS) ? stalled_ns : 0;
    j->now_ns =
        is_running ? rtssi_target_clock_offset_ns(heap->target) + rtssi_clock(CLOCK_MONOTONIC) : 0;

    uint64_t id = heap->options->thread_id;
    rtssi_ghc_thread *only =
        id && id <= UINT32_MAX ? rtssi_ghc_thread_with_id(&j->survey, (uint32_t)id) : NULL;
    if (id && !only)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "process %d (%s) has no thread %" PRIu64
                          ": it may have ended; leave out --thread to see all",
                          RTSSI_PID_AND_NAME(heap->target), id);
    rtssi_table_set(table, "total", j->survey.count);
    rtssi_table_set(table, "paused_ns", (uint64_t)j->paused_ns);
    note_deadlocks(j, table);
    if (j->stalled_ns > 0)
        note_stall(j, table);
    add_rows(j, only ? only : j->survey.threads, only ? 1 : j->survey.count, table);
    rtssi_ghc_names_note(heap->names, table);
    return j->survey.reader->texts.lacks_memory ? RTSSI_FAIL_MEMORY(error)
                                                : rtssi_target_check(heap->target, error);
}

rtss_status rtssi_ghc_take_stacks(rtssi_ghc_heap *heap, rtss_table *table, rtss_error *error)
{
    job j = {.heap = heap, .survey = {.reader = rtssi_ghc_thread_reader_new(heap, true)}};
    rtss_status status = j.survey.reader ? fill(&j, table, error) : RTSSI_FAIL_MEMORY(error);
    rtssi_ghc_thread_reader_free(j.survey.reader);
    free(j.survey.threads);
    free(j.running.threads);
    return status;
}
