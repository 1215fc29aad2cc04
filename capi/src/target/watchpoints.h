/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Hardware watchpoints on all threads of a process, as perf events. A write to a watched word is
 * recorded and stops nothing, and the kernel removes them when we end. They must never be set
 * through ptrace, whose watchpoints outlive the tracer and then kill the program.
 */
#ifndef RTSSI_WATCHPOINTS_H
#define RTSSI_WATCHPOINTS_H

#include "linux/thread.h"

#define RTSSI_MAX_WATCHPOINTS 4

typedef struct rtssi_hit {
    uint64_t address, instruction; /* On x86-64, that is the instruction after the write. */
    rtssi_registers registers;     /* Only r12 to r15, or x19 to x28. */
} rtssi_hit;

/* Start it as zeros, with `process` set. */
typedef struct rtssi_watchpoints {
    const rtssi_process *process;
    size_t slots; /* How many words can be watched at once. */
    struct rtssi_watched_thread *threads;
    size_t count, capacity;
    uint64_t addresses[RTSSI_MAX_WATCHPOINTS];
    int refusal; /* Why some thread could not be watched, as an errno; or 0. */
} rtssi_watchpoints;

/* Take up new threads, and drop those that have ended. It fails if none can be watched. */
rtss_status rtssi_watchpoints_update(rtssi_watchpoints *watch, rtss_error *error);

/* Watch these words in place of the last. 0 stands for none. */
void rtssi_watchpoints_move(rtssi_watchpoints *watch,
                            const uint64_t addresses[RTSSI_MAX_WATCHPOINTS]);

void rtssi_watchpoints_collect(rtssi_watchpoints *watch,
                               void (*take)(const rtssi_hit *hit, void *context), void *context);

void rtssi_watchpoints_release(rtssi_watchpoints *watch);

#endif
