/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Stopping every thread of a process for a moment, with ptrace. If we die meanwhile, the kernel
 * lets the threads go, each with any signal that it was about to take.
 */
#ifndef RTSSI_STOP_H
#define RTSSI_STOP_H

#include <signal.h>

#include "core/index.h"
#include "linux/process.h"

#define RTSSI_MAX_REGISTERS 34

/* A thread's general registers, in the kernel's order for its processor. */
typedef struct rtssi_registers {
    uint64_t words[RTSSI_MAX_REGISTERS];
    size_t count;
} rtssi_registers;

/* 0 for a processor that we do not know. */
uint64_t rtssi_stack_pointer(const rtssi_registers *registers);

typedef struct rtssi_stopped_thread {
    pid_t id;
    enum {
        RTSSI_THREAD_STOPPING,
        RTSSI_THREAD_STOPPED,
        RTSSI_THREAD_FREE, /* It has been let go, or has ended. */
    } state;
    int signal; /* The one that it was about to take, or 0. */
    rtssi_registers registers;
} rtssi_stopped_thread;

/* Start it as zeros. */
typedef struct rtssi_stop {
    rtssi_stopped_thread *threads;
    size_t count, capacity;
    rtssi_index index;
    sigset_t our_mask; /* Our own signals wait, so that Ctrl-Z cannot prolong the pause. */
    int64_t start_ns;
} rtssi_stop;

/* RTSS_ERR_NO_STATS if the threads have not all stopped by the deadline. Always end the pause. */
rtss_status rtssi_stop_begin(rtssi_stop *stop, const rtssi_process *process, int64_t deadline_ns,
                             rtss_error *error);

/* Let the threads go, and return for how long they were stopped. */
int64_t rtssi_stop_end(rtssi_stop *stop, const rtssi_process *process);

#endif
