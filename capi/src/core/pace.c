/* SPDX-License-Identifier: BSD-3-Clause */
#include "core/pace.h"

#include <poll.h>

#include "core/util.h"

/* Many sources share 2,000 looks a second, but each gets two. */
#define BUDGET_PER_LOOK_NS (500 * RTSSI_US)
#define MAX_SHARED_PERIOD_NS (500 * RTSSI_MS)

int64_t rtssi_pace_period(uint32_t hz, size_t count)
{
    size_t sharers = RTSSI_MIN(count, (size_t)(MAX_SHARED_PERIOD_NS / BUDGET_PER_LOOK_NS));
    int64_t budget_ns = count > 1 ? (int64_t)sharers * BUDGET_PER_LOOK_NS : 0;
    return RTSSI_MAX(RTSSI_SECOND / hz, budget_ns);
}

/* The clock's last digits are random enough, once a multiplication has spread them. */
static int64_t random_below(int64_t limit)
{
    uint64_t bits = (uint64_t)rtssi_clock(CLOCK_MONOTONIC) * UINT64_C(0x9e3779b97f4a7c15);
    return (int64_t)((bits >> 32) * (uint64_t)limit >> 32);
}

int64_t rtssi_pace_gap(int64_t period_ns)
{
    return period_ns / 2 + random_below(period_ns);
}

static void defer(const sigset_t *ending, rtssi_endings *endings)
{
    pthread_sigmask(SIG_BLOCK, ending, &endings->usual);
    sigfillset(&endings->waiting);
    for (int number = 1; number < NSIG; number++)
        if (sigismember(ending, number) == 1 && sigismember(&endings->usual, number) == 0)
            sigdelset(&endings->waiting, number);
    endings->are_deferred = true;
}

void rtssi_endings_defer(rtssi_endings *endings)
{
    const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t ending;
    sigemptyset(&ending);
    for (size_t i = 0; i < RTSSI_COUNT(numbers); i++)
        sigaddset(&ending, numbers[i]);
    defer(&ending, endings);
}

bool rtssi_endings_wait(const rtssi_endings *endings, int64_t ns)
{
    struct timespec rest = rtssi_timespec(RTSSI_MAX(ns, 0));
    return ppoll(NULL, 0, &rest, &endings->waiting) == 0;
}

void rtssi_endings_restore(const rtssi_endings *endings)
{
    if (endings->are_deferred)
        pthread_sigmask(SIG_SETMASK, &endings->usual, NULL);
}

static bool pace(const rtssi_endings *endings, int64_t duration_ns, int64_t period_ns,
                 bool (*look)(void *context), void *context)
{
    int64_t start = rtssi_clock(CLOCK_MONOTONIC);
    /* This call may follow another, so it starts as if somewhere within a gap. */
    int64_t gap_ns = period_ns > 0 ? random_below(period_ns) : INT64_MAX;
    bool is_undisturbed = true;
    for (int64_t left_ns = duration_ns; left_ns > 0;) {
        is_undisturbed = rtssi_endings_wait(endings, RTSSI_MIN(gap_ns, left_ns));
        if (!is_undisturbed || gap_ns > left_ns || !look(context))
            break;
        gap_ns = rtssi_pace_gap(period_ns);
        left_ns = duration_ns - (rtssi_clock(CLOCK_MONOTONIC) - start);
    }
    rtssi_endings_restore(endings);
    return is_undisturbed;
}

bool rtssi_pace(int64_t duration_ns, int64_t period_ns, bool (*look)(void *context), void *context)
{
    sigset_t all;
    sigfillset(&all);
    rtssi_endings endings;
    defer(&all, &endings);
    return pace(&endings, duration_ns, period_ns, look, context);
}

bool rtssi_pace_until_ended(int64_t duration_ns, int64_t period_ns, bool (*look)(void *context),
                            void *context)
{
    rtssi_endings endings;
    rtssi_endings_defer(&endings);
    return pace(&endings, duration_ns, period_ns, look, context);
}
