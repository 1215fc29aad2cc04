/* SPDX-License-Identifier: BSD-3-Clause */
#include "ticker.h"

#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/pace.h"
#include "source/source.h"

#define SHORTEST_SLICE_NS (100 * RTSSI_US)

static volatile sig_atomic_t interrupted;

static void interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = 1;
    /* A write that was about to begin has not been ended by this signal, and may block. */
    alarm(1);
}

const volatile int *ticker_catch_interrupts(void)
{
    /* Without SA_RESTART, so that a blocked write ends too. */
    struct sigaction action = {.sa_handler = interrupt};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGALRM, &action, NULL);
    return &interrupted;
}

/* From Linux 6.12 on, a thread with short slices wakes ahead of others. It gets no more time. */
void ticker_wake_promptly(void)
{
    struct { /* The kernel's sched_attr, which few C libraries declare. */
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t slice_ns, deadline_ns, period_ns;
    } own = {0};
    if (syscall(SYS_sched_getattr, 0, &own, sizeof own, 0) != 0 || own.policy != SCHED_OTHER)
        return;
    own.slice_ns = SHORTEST_SLICE_NS;
    syscall(SYS_sched_setattr, 0, &own, 0);
}

void ticker_start(ticker *ticks, int64_t interval_ns)
{
    ticker_catch_interrupts();
    ticker_wake_promptly();
    *ticks = (ticker){.interval_ns = interval_ns,
                      .next_ns = rtssi_clock(CLOCK_MONOTONIC),
                      .next_look_ns = INT64_MAX};
}

static void plan_look(ticker *ticks)
{
    ticks->next_look_ns =
        rtssi_clock(CLOCK_MONOTONIC) + rtssi_pace_gap(rtssi_pace_period(ticks->sample_hz, 1));
}

void ticker_observe(ticker *ticks, rtss_source *source, uint32_t sample_hz)
{
    if (sample_hz == 0 || !rtssi_source_look(source))
        return;
    ticks->sample_hz = sample_hz;
    if (!ticks->observed)
        plan_look(ticks);
    ticks->observed = source;
}

bool ticker_is_interrupted(void)
{
    return interrupted;
}

bool ticker_wait(ticker *ticks, FILE *file)
{
    /* Ticks stay on one grid. Those that were missed are dropped, not made up in a burst. */
    int64_t now = rtssi_clock(CLOCK_MONOTONIC);
    ticks->next_ns += ((now - ticks->next_ns) / ticks->interval_ns + 1) * ticks->interval_ns;

    /* Signals are let in only within ppoll, so none slips between the test and the wait. */
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    struct pollfd reader = {.fd = file ? fileno(file) : -1};
    while (!interrupted && !reader.revents && now < ticks->next_ns) {
        struct timespec rest =
            rtssi_timespec(rtssi_less(RTSSI_MIN(ticks->next_ns, ticks->next_look_ns), now));
        ppoll(&reader, 1, &rest, &usual);
        if (rtssi_clock(CLOCK_MONOTONIC) >= ticks->next_look_ns) {
            rtssi_source_look(ticks->observed);
            plan_look(ticks);
        }
        now = rtssi_clock(CLOCK_MONOTONIC);
    }
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return !interrupted && !reader.revents;
}
