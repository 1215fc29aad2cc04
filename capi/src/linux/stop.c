/* SPDX-License-Identifier: BSD-3-Clause */
#include "linux/stop.h"

#include <stdlib.h>
#include <sys/wait.h>

#include "linux/tracer.h"

#define POLL_NS (20 * RTSSI_US)
#define WATCH_NS (100 * RTSSI_US)
/* A thread that has not stopped by then is in the kernel, or is waiting for a processor. */
#define SETTLE_NS RTSSI_MS
/* For how long to stay with a thread that has not stopped, in order to resume its system call. */
#define LINGER_IN_KERNEL_NS (50 * RTSSI_MS)
#define LINGER_NS (5 * RTSSI_SECOND)
/*
 * During an exec, Linux makes PTRACE_SEIZE wait for the exec, and the exec wait until the tracer
 * has collected the threads that it ended. So a tracer that takes this long is put out of the way.
 */
#define SEIZE_NS (100 * RTSSI_MS)
#define SPARE_THREADS 64
#define TURNS_PER_LOOK_AT_OWNER 16

typedef enum phase {
    BEGINNING,
    HOLDING,
    HELD_TO_THE_END,
    SPOILT,
    OVERDUE,
} phase;

/* What the caller and the tracer share. */
typedef struct rtssi_stopper {
    rtssi_tracer tracer;
    rtssi_stop *stop;
    const rtssi_process *process;
    size_t capacity;
    _Atomic phase phase;
    _Atomic int64_t start_ns;
    bool has_new_thread;
    pid_t refused_thread;
    int refusal;
} stopper;

/* In the tracer. */

static bool add_if_new(int id, void *context)
{
    stopper *s = context;
    rtssi_stop *stop = s->stop;
    for (size_t i = 0; i < stop->count; i++)
        if (stop->threads[i].id == id)
            return false;
    s->has_new_thread = true;
    if (stop->count == s->capacity || s->phase != BEGINNING) {
        s->phase = SPOILT;
        return true;
    }
    rtssi_stopped_thread *thread = &stop->threads[stop->count];
    *thread = (rtssi_stopped_thread){.id = id,
                                     .switches = rtssi_thread_switches(s->process, id),
                                     .call = rtssi_thread_call(s->process, id)};
    if (stop->wakes_sleepers || !thread->call.is_known ||
        rtssi_call_resumes_exactly(s->process, &thread->call) ||
        rtssi_thread_state(s->process, id) != 'S') {
        rtssi_tracer_set_fuse(&s->tracer, SEIZE_NS);
        s->refusal = rtssi_thread_seize(s->process, thread);
        s->refused_thread = id;
        rtssi_tracer_set_fuse(&s->tracer, 0);
    }
    stop->count++;
    return s->refusal != 0;
}

static bool settle_all(stopper *s)
{
    bool all_have = true;
    for (size_t i = 0; i < s->stop->count; i++)
        all_have &= rtssi_thread_settle(s->process, &s->stop->threads[i]);
    return all_have;
}

static int64_t elapsed_ns(const stopper *s)
{
    return s->start_ns ? rtssi_clock(CLOCK_MONOTONIC) - s->start_ns : 0;
}

/* A thread may start another until it has been interrupted, so we look until there is no new one.
 */
static void stop_all(stopper *s)
{
    do {
        s->has_new_thread = false;
        rtssi_visit_threads(s->process, add_if_new, s);
        if (!s->start_ns)
            s->start_ns = rtssi_clock(CLOCK_MONOTONIC);
        for (size_t i = 0; i < s->stop->count; i++)
            rtssi_thread_interrupt(&s->stop->threads[i]);
        int64_t limit_ns = elapsed_ns(s) + SETTLE_NS;
        while (s->has_new_thread && !settle_all(s) && elapsed_ns(s) < limit_ns)
            rtssi_nap(POLL_NS);
    } while (s->has_new_thread && s->phase == BEGINNING && !s->refusal &&
             elapsed_ns(s) < s->stop->max_ns);
}

static void check_sleeper(stopper *s, const rtssi_stopped_thread *thread)
{
    if (thread->hold != RTSSI_THREAD_LEFT_ASLEEP ||
        (rtssi_thread_state(s->process, thread->id) == 'S' &&
         rtssi_thread_switches(s->process, thread->id) == thread->switches))
        return;
    s->stop->wakes_sleepers = true;
    s->phase = SPOILT;
}

static void hold(stopper *s)
{
    for (size_t turn = 0; s->phase == HOLDING && rtssi_tracer_is_wanted(&s->tracer); turn++) {
        settle_all(s);
        if (s->stop->count > 0)
            check_sleeper(s, &s->stop->threads[turn % s->stop->count]);
        rtssi_nap(WATCH_NS);
        if (turn % TURNS_PER_LOOK_AT_OWNER == TURNS_PER_LOOK_AT_OWNER - 1 &&
            rtssi_tracer_owner_is_stopped(&s->tracer))
            s->phase = SPOILT;
        if (elapsed_ns(s) >= s->stop->max_ns)
            s->phase = OVERDUE;
    }
    for (size_t i = 0; i < s->stop->count && s->phase == HOLDING; i++)
        check_sleeper(s, &s->stop->threads[i]);
    if (s->phase == HOLDING)
        s->phase = HELD_TO_THE_END;
}

/* Returns whether any thread is left that is worth waiting for. */
static bool release_stopped(stopper *s, int64_t waited_ns)
{
    bool must_wait = false;
    for (size_t i = 0; i < s->stop->count; i++) {
        rtssi_stopped_thread *thread = &s->stop->threads[i];
        if (rtssi_thread_settle(s->process, thread))
            rtssi_thread_release(thread);
        else
            must_wait |=
                waited_ns < (rtssi_thread_state(s->process, thread->id) == 'D' ? LINGER_IN_KERNEL_NS
                                                                               : LINGER_NS);
    }
    return must_wait;
}

static bool do_stop(rtssi_tracer *tracer, void *context)
{
    (void)tracer;
    stopper *s = context;
    s->stop->count = 0;
    s->start_ns = s->refusal = 0;
    stop_all(s);
    if (s->phase == BEGINNING && !s->refusal) {
        s->phase = s->has_new_thread ? OVERDUE : HOLDING;
        hold(s);
    }
    release_stopped(s, 0);
    s->stop->paused_ns = elapsed_ns(s);
    while (release_stopped(s, elapsed_ns(s) - s->stop->paused_ns))
        rtssi_nap(WATCH_NS);
    return !s->refusal;
}

/* In the caller. */

static bool count_one(int id, void *context)
{
    (void)id;
    ++*(size_t *)context;
    return false;
}

/* A tracer that is a thread has no fuse, but we can collect in its place. */
static void collect_ended(const stopper *s)
{
    for (size_t i = 0; i < s->stop->count; i++) {
        pid_t id = s->stop->threads[i].id;
        if (id != s->process->pid && rtssi_thread_state(s->process, id) == 'Z')
            waitpid(id, NULL, __WALL | WNOHANG);
    }
}

rtss_status rtssi_stop_begin(rtssi_stop *stop, const rtssi_process *process, rtss_error *error)
{
    size_t count = 0;
    stop->paused_ns = 0;
    if (!rtssi_visit_threads(process, count_one, &count))
        return rtssi_process_fail(process, errno, "list the threads", error);
    stopper *s = calloc(1, sizeof *s);
    stop->threads = calloc(2 * count + SPARE_THREADS, sizeof *stop->threads);
    rtss_status status = s && stop->threads ? RTSS_OK : RTSSI_FAIL_MEMORY(error);
    if (status == RTSS_OK) {
        *s = (stopper){.stop = stop, .process = process, .capacity = 2 * count + SPARE_THREADS};
        status = rtssi_tracer_start(&s->tracer, do_stop, s, error);
    }
    if (status != RTSS_OK) {
        free(s);
        return status;
    }
    stop->stopper = s;
    int64_t stuck_ns = rtssi_clock(CLOCK_MONOTONIC) + SEIZE_NS;
    while (s->phase == BEGINNING && !s->tracer.has_ended) {
        rtssi_nap(POLL_NS);
        if (s->tracer.is_thread && rtssi_clock(CLOCK_MONOTONIC) > stuck_ns)
            collect_ended(s);
    }
    return rtssi_stop_check(stop, error);
}

rtss_status rtssi_stop_check(const rtssi_stop *stop, rtss_error *error)
{
    const stopper *s = stop->stopper;
    if (!s)
        return RTSS_OK;
    bool has_ended = s->tracer.has_ended;
    phase now = s->phase;
    if (has_ended && s->tracer.was_refused)
        return rtssi_thread_explain(s->process, s->refused_thread, s->refusal, error);
    if (now == OVERDUE)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "process %d (%s) was not read within the longest pause allowed, so it "
                          "runs on: raise --max-pause, or use a command that needs no pause",
                          s->process->pid, s->process->name);
    return now == HELD_TO_THE_END || (now == HOLDING && !has_ended) ? RTSS_OK : RTSS_ERR_ABSENT;
}

rtss_status rtssi_stop_end(rtssi_stop *stop, rtss_error *error)
{
    if (stop->stopper)
        rtssi_tracer_dismiss(&stop->stopper->tracer);
    rtss_status status = rtssi_stop_check(stop, error);
    free(stop->stopper);
    free(stop->threads);
    stop->stopper = NULL;
    stop->threads = NULL;
    stop->count = 0;
    return status;
}
