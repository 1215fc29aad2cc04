/* SPDX-License-Identifier: BSD-3-Clause */
#include "target/sampler.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/pace.h"

#define SAMPLE_WORDS (1 + RTSSI_MAX_SAMPLE_SIZE / 8) /* Each follows its length. */
#define QUEUE_WORDS (RTSSI_MIB / 8)
#define PERIOD_NS (RTSSI_SECOND / RTSSI_DEFAULT_SAMPLE_HZ)
/* With many threads the rounds grow rarer, so that they take no more than 1/20 of a core. */
#define PERIOD_PER_COST 20
#define LONGEST_PERIOD_NS (200 * RTSSI_MS)
/* For how long to wait for a thread that is deep in the kernel, and for any other. */
#define PATIENCE_IN_KERNEL_NS (50 * RTSSI_MS)
#define PATIENCE_NS (5 * RTSSI_SECOND)

#define LISTING_PERIOD_NS (100 * RTSSI_MS)

/* The kernel's clocks of a process. The first two count the ticks of the timer. */
typedef enum cpu_clock {
    TICKS,
    USER_TICKS,
    EXACT
} cpu_clock;

/* -1 once it has ended. */
static int64_t cpu_time(const rtssi_sampler *s, cpu_clock which)
{
    return rtssi_clock((clockid_t)(~(unsigned)s->process->pid << 3 | which));
}

/* A sample is never split at the end of the queue. */
static uint64_t next_start(uint64_t position)
{
    uint64_t left = QUEUE_WORDS - position % QUEUE_WORDS;
    return left < SAMPLE_WORDS ? position + left : position;
}

/* In the tracer. */

static bool goes_on(const rtssi_sampler *s)
{
    return !s->refusal && !s->needs_new_tracer && rtssi_tracer_is_wanted(&s->tracer) &&
           rtssi_clock(CLOCK_MONOTONIC) - s->start_ns < s->span_ns;
}

static bool await_room(const rtssi_sampler *s)
{
    for (; goes_on(s); rtssi_nap(PERIOD_NS))
        if (next_start(s->written) + SAMPLE_WORDS - s->taken <= QUEUE_WORDS)
            return true;
    return false;
}

static bool await_stop(const rtssi_sampler *s, rtssi_stopped_thread *thread)
{
    int64_t start_ns = rtssi_clock(CLOCK_MONOTONIC);
    for (;;) {
        rtssi_tracer_await_stop(&s->tracer);
        if (rtssi_thread_settle(s->process, thread))
            return thread->hold == RTSSI_THREAD_STOPPED;
        int64_t waited_ns = rtssi_clock(CLOCK_MONOTONIC) - start_ns;
        if (waited_ns > PATIENCE_NS || (waited_ns > PATIENCE_IN_KERNEL_NS &&
                                        rtssi_thread_state(s->process, thread->id) == 'D'))
            return false;
    }
}

/*
 * A stop takes microseconds to reach another processor, and a system call in that time ends in it
 * at once. A thread that has been woken also counts as running while it waits for a processor. So
 * too many samples are in calls, and they are held to the share that the kernel has measured.
 */
static bool is_fair(rtssi_sampler *s, bool is_in_call)
{
    if (!is_in_call) {
        s->in_code++;
        return true;
    }
    int64_t user_ns = cpu_time(s, USER_TICKS) - s->at_start.user_ticks_ns;
    int64_t system_ns = cpu_time(s, TICKS) - s->at_start.ticks_ns - user_ns;
    bool has_share = system_ns > 0 && (double)s->in_calls * (double)user_ns <=
                                          (double)s->in_code * (double)system_ns;
    s->in_calls += has_share;
    return has_share;
}

/*
 * No other thread is held meanwhile, so an exec cannot deadlock with the seizing. Returns true to
 * end the round.
 */
static bool sample(rtssi_sampler *s, pid_t id)
{
    if (!await_room(s))
        return true;
    rtssi_stopped_thread thread = {.id = id};
    s->refused_thread = id;
    s->refusal = rtssi_thread_seize(s->process, &thread);
    if (thread.hold != RTSSI_THREAD_SEIZED)
        return s->refusal != 0;
    rtssi_thread_interrupt(&thread);
    /* Only the tracer's end lets go of a thread that has ended, or that does not stop. */
    s->needs_new_tracer = !await_stop(s, &thread);
    if (s->needs_new_tracer)
        return true;

    int64_t stopped_ns = rtssi_clock(CLOCK_MONOTONIC);
    uint64_t start = next_start(s->written);
    uint64_t *place = s->queue + start % QUEUE_WORDS;
    *place = (s->copy(&thread, place + 1, s->context) + 7) / 8;
    bool is_in_call = rtssi_thread_is_in_call(&thread);
    s->paused_ns += rtssi_clock(CLOCK_MONOTONIC) - stopped_ns;
    s->needs_new_tracer = !rtssi_thread_release(&thread);
    if (is_fair(s, is_in_call))
        s->written = start + 1 + *place;
    return false;
}

static bool sample_if_running(int id, void *context)
{
    rtssi_sampler *s = context;
    return rtssi_thread_state(s->process, id) == 'R' && sample(s, id);
}

/* To open a file costs more than to read it, so those of a few threads are kept. */
static bool keep_thread(int id, void *context)
{
    rtssi_sampler *s = context;
    for (size_t i = 0; i < s->known_count; i++)
        if (s->known[i].id == id)
            return false;
    int file = s->known_count < RTSSI_KNOWN_THREADS ? rtssi_thread_open_state(s->process, id) : -1;
    s->has_more_threads |= file < 0;
    if (file >= 0) {
        s->known[s->known_count].id = id;
        s->known[s->known_count++].state_file = file;
    }
    return false;
}

static void sample_known(rtssi_sampler *s)
{
    for (size_t i = s->known_count; i-- > 0;) {
        char state = rtssi_thread_read_state(s->known[i].state_file);
        if (state == 'R' && sample(s, s->known[i].id))
            return;
        if (state == 'Z') {
            int file = s->known[i].state_file;
            s->known[i] = s->known[--s->known_count];
            close(file);
        }
    }
}

static bool sample_in_rounds(rtssi_tracer *tracer, void *context)
{
    (void)tracer;
    rtssi_sampler *s = context;
    s->refusal = 0;
    int64_t cost_ns = 0; /* It follows slowly, so that no phase of the program gets fewer rounds. */
    int64_t used_ns = rtssi_clock(CLOCK_THREAD_CPUTIME_ID);
    for (int64_t due_ns = rtssi_clock(CLOCK_MONOTONIC), listing_ns = 0; goes_on(s);) {
        if (due_ns >= listing_ns) {
            s->has_more_threads = false;
            rtssi_visit_threads(s->process, keep_thread, s);
            listing_ns = due_ns + LISTING_PERIOD_NS;
        }
        if (s->has_more_threads)
            rtssi_visit_threads(s->process, sample_if_running, s);
        else
            sample_known(s);
        int64_t before_ns = used_ns;
        used_ns = rtssi_clock(CLOCK_THREAD_CPUTIME_ID);
        cost_ns += (used_ns - before_ns - cost_ns) / 64;
        int64_t period_ns =
            RTSSI_MIN(RTSSI_MAX(PERIOD_NS, cost_ns * PERIOD_PER_COST), LONGEST_PERIOD_NS);
        int64_t now_ns = rtssi_clock(CLOCK_MONOTONIC);
        due_ns = RTSSI_MAX(due_ns, now_ns - period_ns / 4) + rtssi_pace_gap(period_ns);
        if (goes_on(s))
            rtssi_nap(due_ns - now_ns);
    }
    return !s->refusal;
}

/* In the caller. */

static rtss_status start_tracer(rtssi_sampler *s, rtss_error *error)
{
    s->needs_new_tracer = false;
    rtss_status status = rtssi_tracer_start(&s->tracer, sample_in_rounds, s, error);
    s->has_tracer = status == RTSS_OK;
    return status;
}

static void dismiss_tracer(rtssi_sampler *s)
{
    if (s->has_tracer)
        rtssi_tracer_dismiss(&s->tracer);
    s->has_tracer = false;
}

static void empty_queue(rtssi_sampler *s, rtssi_sample_taker *take)
{
    int64_t cpu_ns = cpu_time(s, EXACT) - s->at_start.cpu_ns;
    s->cpu_ns = RTSSI_MAX(s->cpu_ns, cpu_ns);
    for (uint64_t end = s->written; s->taken < end;) {
        uint64_t start = next_start(s->taken);
        const uint64_t *place = s->queue + start % QUEUE_WORDS;
        take(place + 1, s->context);
        s->taken = start + 1 + *place;
    }
}

rtss_status rtssi_sampler_begin(rtssi_sampler *s, rtss_error *error)
{
    s->start_ns = rtssi_clock(CLOCK_MONOTONIC);
    s->at_start.ticks_ns = cpu_time(s, TICKS);
    s->at_start.user_ticks_ns = cpu_time(s, USER_TICKS);
    s->at_start.cpu_ns = cpu_time(s, EXACT);
    s->queue = malloc(QUEUE_WORDS * sizeof *s->queue);
    return s->queue ? start_tracer(s, error) : RTSSI_FAIL_MEMORY(error);
}

rtss_status rtssi_sampler_collect(rtssi_sampler *s, rtssi_sample_taker *take, rtss_error *error)
{
    empty_queue(s, take);
    if (!s->tracer.has_ended)
        return RTSS_OK;
    dismiss_tracer(s);
    return s->refusal ? rtssi_thread_explain(s->process, s->refused_thread, s->refusal, error)
                      : start_tracer(s, error);
}

void rtssi_sampler_end(rtssi_sampler *s, rtssi_sample_taker *take)
{
    dismiss_tracer(s);
    if (take)
        empty_queue(s, take);
    while (s->known_count > 0)
        close(s->known[--s->known_count].state_file);
    free(s->queue);
    s->queue = NULL;
}
