/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Where our calls of ptrace are made: in a process of its own that shares our memory, and lasts for
 * one job. Its end lets every thread go, even one that is deep in the kernel. It finishes its job
 * in order if we are stopped or killed, and the caller's waitpid() sees nothing of it.
 *
 * Yama may let us trace only our descendants. Then the job is run again, in a thread of ours.
 */
#ifndef RTSSI_TRACER_H
#define RTSSI_TRACER_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/types.h>

#include "core/error.h"

typedef struct rtssi_tracer rtssi_tracer;

/* It must not allocate or log, as it may be killed. It returns false if ptrace was refused. */
typedef bool rtssi_tracer_job(rtssi_tracer *tracer, void *context);

struct rtssi_tracer {
    rtssi_tracer_job *job;
    void *context;
    pthread_t thread;
    pid_t owner;
    atomic_bool is_thread, was_refused, is_dismissed, has_ended;
};

rtss_status rtssi_tracer_start(rtssi_tracer *tracer, rtssi_tracer_job *job, void *context,
                               rtss_error *error);

/* Tell the job to end, and wait until it has. */
void rtssi_tracer_dismiss(rtssi_tracer *tracer);

/* For the job: whether to go on. */
bool rtssi_tracer_is_wanted(const rtssi_tracer *tracer);

/* For the job: whether we are stopped, as by Ctrl-Z. Only a process can tell. */
bool rtssi_tracer_owner_is_stopped(const rtssi_tracer *tracer);

/* For the job: wait a moment, or less if a thread that it traces stops. */
void rtssi_tracer_await_stop(const rtssi_tracer *tracer);

/* For the job: be killed after this long, unless it is a thread. 0 calls that off. */
void rtssi_tracer_set_fuse(const rtssi_tracer *tracer, int64_t ns);

#endif
