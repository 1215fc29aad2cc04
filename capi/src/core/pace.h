/* SPDX-License-Identifier: BSD-3-Clause */
/* When to look at a collector. The gaps are random, so that no rhythm of a program can hide. */
#ifndef RTSSI_PACE_H
#define RTSSI_PACE_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RTSSI_DEFAULT_SAMPLE_HZ 100
#define RTSSI_MAX_SAMPLE_HZ 10000

/* The mean gap between rounds that look at `count` sources each. `hz` is above 0. */
int64_t rtssi_pace_period(uint32_t hz, size_t count);

/* The next gap: from a half to one and a half periods. */
int64_t rtssi_pace_gap(int64_t period_ns);

/*
 * Wait, and meanwhile call `look` after each gap until it returns false. A period of 0 only waits.
 * Returns false if a signal handler has ended the wait.
 */
bool rtssi_pace(int64_t duration_ns, int64_t period_ns, bool (*look)(void *context), void *context);

/* The same, but only a signal that asks a program to end counts, and not that of a timer. */
bool rtssi_pace_until_ended(int64_t duration_ns, int64_t period_ns, bool (*look)(void *context),
                            void *context);

/* For a caller with a loop of its own. Such a signal comes in only while it waits, so none is lost.
 */
typedef struct rtssi_endings {
    sigset_t usual, waiting;
    bool are_deferred;
} rtssi_endings;

void rtssi_endings_defer(rtssi_endings *endings);
/* False if one has ended the wait. */
bool rtssi_endings_wait(const rtssi_endings *endings, int64_t ns);
void rtssi_endings_restore(const rtssi_endings *endings);

#endif
