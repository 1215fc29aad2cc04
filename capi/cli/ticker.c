/* SPDX-License-Identifier: BSD-3-Clause */
#include "ticker.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "core/pace.h"
#include "source/source.h"

static volatile sig_atomic_t interrupted;

static void interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = 1;
    /* A write that was about to begin has not been ended by this signal, and may block. */
    alarm(1);
}

void ticker_catch_interrupts(void)
{
    /* Without SA_RESTART, so that a blocked write ends too. */
    struct sigaction action = {.sa_handler = interrupt};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGALRM, &action, NULL);
}

void ticker_start(ticker *ticks, int64_t interval_ns)
{
    ticker_catch_interrupts();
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
