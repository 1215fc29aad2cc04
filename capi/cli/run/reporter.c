/* SPDX-License-Identifier: BSD-3-Clause */
#include "run/reporter.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>

/* False once the outcome has come and no sample is left. */
static bool take_sample(reporter *r, reading *sample)
{
    pthread_mutex_lock(&r->lock);
    while (r->taken == r->added && !r->outcome)
        pthread_cond_wait(&r->has_work, &r->lock);
    bool has_sample = r->taken < r->added;
    if (has_sample)
        *sample = r->queue[r->taken++ % REPORTER_CAPACITY];
    /* Starting again at the front keeps the rest of the queue out of memory. */
    if (r->taken == r->added)
        r->taken = r->added = 0;
    pthread_mutex_unlock(&r->lock);
    return has_sample;
}

static void *work(void *context)
{
    reporter *r = context;
    reading sample;
    while (take_sample(r, &sample))
        report_sample(r->report, &sample);
    if (r->dropped > 0)
        say("%zu samples were dropped, because the output was not read in time", r->dropped);
    r->status = report_outcome(r->report, r->outcome);
    atomic_store(&r->is_done, true);
    pthread_kill(r->owner, SIGCHLD);
    return NULL;
}

bool reporter_start(reporter *r, report *to)
{
    *r = (reporter){.report = to,
                    .owner = pthread_self(),
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .has_work = PTHREAD_COND_INITIALIZER};
    r->queue = calloc(REPORTER_CAPACITY, sizeof *r->queue);
    errno = r->queue ? pthread_create(&r->thread, NULL, work, r) : ENOMEM;
    return errno == 0;
}

void reporter_add_sample(reporter *r, const reading *sample)
{
    pthread_mutex_lock(&r->lock);
    if (r->added - r->taken < REPORTER_CAPACITY)
        r->queue[r->added++ % REPORTER_CAPACITY] = *sample;
    else
        r->dropped++;
    pthread_cond_signal(&r->has_work);
    pthread_mutex_unlock(&r->lock);
}

void reporter_add_outcome(reporter *r, const outcome *run)
{
    pthread_mutex_lock(&r->lock);
    r->outcome = run;
    pthread_cond_signal(&r->has_work);
    pthread_mutex_unlock(&r->lock);
}

int reporter_join(reporter *r)
{
    pthread_join(r->thread, NULL);
    free(r->queue);
    return r->status;
}
