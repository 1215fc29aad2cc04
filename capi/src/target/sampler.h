/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Sampling the threads of a process that are running. A tracer stops one at a time, copies what is
 * wanted of it and lets it go. Between samples nothing is attached, and no sleeper is woken.
 */
#ifndef RTSSI_SAMPLER_H
#define RTSSI_SAMPLER_H

#include "linux/thread.h"
#include "linux/tracer.h"

#define RTSSI_MAX_SAMPLE_SIZE ((size_t)96 * 1024)
#define RTSSI_KNOWN_THREADS 64

/* Fill a sample and return its size. It is part of a tracer's job, and the thread waits for it. */
typedef size_t rtssi_sample_copier(const rtssi_stopped_thread *thread, void *sample, void *context);
typedef void rtssi_sample_taker(const void *sample, void *context);

/* Start it as zeros, with the first four members set. */
typedef struct rtssi_sampler {
    const rtssi_process *process;
    rtssi_sample_copier *copy;
    void *context; /* For the copier and the taker. */
    int64_t span_ns;

    /* Read these two after the end. */
    int64_t cpu_ns;    /* What the process has used meanwhile. */
    int64_t paused_ns; /* For how long threads were held, in all. */

    rtssi_tracer tracer;
    bool has_tracer, needs_new_tracer;
    int64_t start_ns;
    struct {
        int64_t ticks_ns, user_ticks_ns, cpu_ns;
    } at_start;
    uint64_t in_calls, in_code; /* How many samples of each kind have been kept. */
    struct {
        pid_t id;
        int state_file;
    } known[RTSSI_KNOWN_THREADS];
    size_t known_count;
    bool has_more_threads;
    uint64_t *queue;
    _Atomic uint64_t written, taken; /* In words. */
    pid_t refused_thread;
    int refusal;
} rtssi_sampler;

/* Call rtssi_sampler_end() whatever the result. */
rtss_status rtssi_sampler_begin(rtssi_sampler *sampler, rtss_error *error);

/* Hand over the new samples. Call it many times a second, as the sampler waits when it is full. */
rtss_status rtssi_sampler_collect(rtssi_sampler *sampler, rtssi_sample_taker *take,
                                  rtss_error *error);

/* Let the process go, and hand over the last samples unless `take` is NULL. */
void rtssi_sampler_end(rtssi_sampler *sampler, rtssi_sample_taker *take);

#endif
