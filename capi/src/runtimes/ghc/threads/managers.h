/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The threaded runtime's managers of timers and of I/O. A thread waits for either on an MVar, under
 * an exception handler that would take its request back. So that handler shows what the request is.
 */
#ifndef RTSSI_GHC_THREADS_MANAGERS_H
#define RTSSI_GHC_THREADS_MANAGERS_H

#include "runtimes/ghc/threads/view.h"

/* Start it as zeros, with `view` set. */
typedef struct rtssi_ghc_managers {
    rtssi_ghc_view *view;
    rtssi_index roles;      /* Of the constructors that have been met, by info pointer. */
    rtssi_index irrelevant; /* The handlers that have nothing to do with timers, likewise. */
} rtssi_ghc_managers;

void rtssi_ghc_managers_release(rtssi_ghc_managers *managers);

/* Whether it is the handler of threadWaitRead or threadWaitWrite. The descriptor may be -1. */
bool rtssi_ghc_awaits_descriptor(rtssi_ghc_managers *managers, const rtssi_ghc_viewed *handler,
                                 int *descriptor);

/* Whether it is that of threadDelay, on this MVar. The time is 0 if it is not known. */
bool rtssi_ghc_awaits_timer(rtssi_ghc_managers *managers, const rtssi_ghc_viewed *handler,
                            uint64_t mvar, int64_t *due_ns);

/* If it is that of `timeout`, when this thread will be interrupted; else 0. */
int64_t rtssi_ghc_timeout_of(rtssi_ghc_managers *managers, const rtssi_ghc_viewed *handler,
                             uint64_t tso);

#endif
