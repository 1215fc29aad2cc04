/* SPDX-License-Identifier: BSD-3-Clause */
/* Running a command, and holding each of its processes as it exits. This part is Linux's. */
#ifndef TRACER_H
#define TRACER_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct tracer {
    pid_t root;
    int refusal;           /* The errno if tracing was forbidden, else 0. */
    pid_t held;            /* The thread of the last event, if it is still stopped. */
    int64_t suspend_at_ns; /* When to follow the command into a stop, or 0. */
    sigset_t awaited;
} tracer;

typedef struct trace_event {
    enum {
        TRACE_TICK,    /* The deadline has come. */
        TRACE_EXEC,    /* A process has begun to run a program. */
        TRACE_THREAD,  /* A process has started a thread. */
        TRACE_EXITING, /* A thread is about to exit, with its process's memory still there. */
        TRACE_ENDED,   /* The command has ended. */
    } kind;
    pid_t pid; /* Of the process. */
    bool is_leader;
    int status; /* As from wait(2), for the last two kinds. */
} trace_event;

/* Start the command. If it cannot be run, the child says why and exits as a shell would. */
bool tracer_start(tracer *t, char **argv);

/* Let the last event's thread go on, and wait for the next. 0 means no deadline. */
trace_event tracer_next(tracer *t, int64_t deadline_ns);

/* End this process as the command ended. */
int tracer_imitate(int status);

#endif
