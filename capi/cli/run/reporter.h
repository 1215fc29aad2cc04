/* SPDX-License-Identifier: BSD-3-Clause */
/* A thread that does all the writing of `run`, so that slow output never holds the command. */
#ifndef CLI_REPORTER_H
#define CLI_REPORTER_H

#include <pthread.h>
#include <stdatomic.h>

#include "run/report.h"

/* How many samples may wait for the output. Later ones are dropped, and counted. */
#define REPORTER_CAPACITY 1024

typedef struct reporter {
    report *report;
    pthread_t thread, owner;
    pthread_mutex_t lock; /* Guards the next four, and is never held during a write. */
    reading *queue;
    size_t added, taken, dropped;
    const outcome *outcome;
    pthread_cond_t has_work;
    int status;
    atomic_bool is_done; /* The owner gets SIGCHLD when this is set. */
} reporter;

/* False, with errno set, on failure. */
bool reporter_start(reporter *r, report *to);

/* Neither of these waits. The outcome comes last, and must stay valid until the thread is done. */
void reporter_add_sample(reporter *r, const reading *sample);
void reporter_add_outcome(reporter *r, const outcome *run);

/* Wait for the thread, and return what report_outcome() returned. */
int reporter_join(reporter *r);

#endif
