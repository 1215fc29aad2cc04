/* SPDX-License-Identifier: BSD-3-Clause */
/* Running a command, and holding each of its processes as it exits. This part is Linux's. */
#ifndef TRACER_H
#define TRACER_H

#include <stdatomic.h>

#include "run/restart.h"
#include "run/signals.h"

typedef struct tracer {
    pid_t root;
    int refusal;           /* The errno if tracing was forbidden, else 0. */
    pid_t held;            /* The thread of the last event, if it is still stopped. */
    int64_t suspend_at_ns; /* When to follow the command into a stop, or 0. */
    int stop_signal;       /* What stopped the command. */
    bool tells_forks;      /* For the caller to set, as it costs time at each new thread. */
    bool has_ended;
    int start_pipe;
    signal_relay signals;
    restarts restarts;
} tracer;

typedef struct trace_event {
    enum {
        TRACE_TICK,     /* The deadline has come. */
        TRACE_EXEC,     /* A process has begun to run a program. */
        TRACE_FORKED,   /* A process is new, or has been continued. */
        TRACE_VFORKED,  /* A new process shares its parent's memory. This may come first. */
        TRACE_THREAD,   /* A process has started a thread. */
        TRACE_EXITING,  /* A thread is about to exit, with its process's memory still there. */
        TRACE_ENDED,    /* The command has ended. */
        TRACE_DESERTED, /* After that, so have all the processes that it left behind. */
    } kind;
    pid_t pid; /* Of the process. */
    bool is_leader;
    int status; /* As from wait(2), for an exit and for the end. */
} trace_event;

/* Fork the command's process, which waits for tracer_release(). All signals are then blocked. */
bool tracer_start(tracer *t, char **argv);
/* Let the command run. If it cannot be run, the child says why and exits as a shell would. */
void tracer_release(tracer *t);

/* Let the last event's thread go on, and wait for the next. 0 means no deadline. */
trace_event tracer_next(tracer *t, int64_t deadline_ns);

/*
 * After TRACE_ENDED, keep the processes that the command left behind running. Returns true once
 * `is_done` is set, which a SIGCHLD must announce, or false at the deadline.
 */
bool tracer_linger(tracer *t, const atomic_bool *is_done, int64_t deadline_ns);

#endif
