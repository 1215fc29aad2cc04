/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Keeping every thread of a process from running for a moment. A thread that sleeps in a call which
 * a stop would disturb is left asleep, and watched.
 */
#ifndef RTSSI_STOP_H
#define RTSSI_STOP_H

#include "linux/thread.h"

/* Start it as zeros, with the first two members set. */
typedef struct rtssi_stop {
    int64_t max_ns; /* The process resumes after this long, whatever we do. */
    atomic_bool
        wakes_sleepers; /* Stop those threads too. This is set when one has spoilt a stop. */
    rtssi_stopped_thread *threads;
    atomic_size_t count;
    int64_t paused_ns; /* Once it is over. */
    struct rtssi_stopper *stopper;
} rtssi_stop;

/* End the stop after a failure too. The results are those of rtssi_stop_check(). */
rtss_status rtssi_stop_begin(rtssi_stop *stop, const rtssi_process *process, rtss_error *error);

/* RTSS_ERR_ABSENT if a thread has run after all; RTSS_ERR_NO_STATS once the time is up. */
rtss_status rtssi_stop_check(const rtssi_stop *stop, rtss_error *error);

/* Let the threads go. What was read during the stop is of one moment only if this is RTSS_OK. */
rtss_status rtssi_stop_end(rtssi_stop *stop, rtss_error *error);

#endif
