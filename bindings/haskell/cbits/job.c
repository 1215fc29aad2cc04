/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The calls that may take long, each on a thread of its own. Haskell waits for a file descriptor
 * meanwhile, which an exception can interrupt and which holds up no other Haskell thread, even in
 * the runtime without -threaded.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <rtsstats/table.h>

typedef struct job job;
struct job {
    rtss_status (*run)(job *);
    int64_t pid;
    const char *name, *program;
    const rtss_options *options;
    rtss_table_options table_options;
    rtss_error *error;
    rtss_source *source;
    rtss_table *table;

    pthread_t thread;
    int done; /* An eventfd. */
    volatile int is_cancelled;
};

static void *work(void *argument)
{
    job *it = argument;
    it->run(it); /* A failure leaves NULL and fills the error. */
    eventfd_write(it->done, 1);
    return NULL;
}

/* The thread takes no signals, so that the runtime's timer and Ctrl-C stay with Haskell. */
static int start_thread(job *it)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&it->thread, NULL, work, it);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure;
}

/* NULL after a failure, which is then in the job's error. */
static job *start(job wanted)
{
    job *it = malloc(sizeof *it);
    wanted.done = it ? eventfd(0, EFD_CLOEXEC) : -1;
    int failure = errno;
    if (wanted.done >= 0) {
        *it = wanted;
        failure = start_thread(it);
        if (failure == 0)
            return it;
        close(wanted.done);
    }
    free(it);
    wanted.error->status = RTSS_ERR_SYSTEM;
    wanted.error->os_error = failure;
    (void)snprintf(wanted.error->message, sizeof wanted.error->message,
                   "cannot start a thread (%s): see ulimit -a", strerror(failure));
    return NULL;
}

static rtss_status open_pid(job *it)
{
    return rtss_open_pid(it->pid, it->options, &it->source, it->error);
}

static rtss_status open_file(job *it)
{
    return rtss_open_file(it->name, it->options, &it->source, it->error);
}

static rtss_status open_core(job *it)
{
    return rtss_open_core(it->name, it->program, it->options, &it->source, it->error);
}

static rtss_status read_table(job *it)
{
    it->table_options.cancel = &it->is_cancelled;
    return rtss_read_table(it->source, it->name, &it->table_options, &it->table, it->error);
}

job *rtss_hs_open_pid(int64_t pid, const rtss_options *options, rtss_error *error)
{
    return start((job){open_pid, .pid = pid, .options = options, .error = error});
}

job *rtss_hs_open_file(const char *path, const rtss_options *options, rtss_error *error)
{
    return start((job){open_file, .name = path, .options = options, .error = error});
}

job *rtss_hs_open_core(const char *path, const char *program, const rtss_options *options,
                       rtss_error *error)
{
    return start(
        (job){open_core, .name = path, .program = program, .options = options, .error = error});
}

job *rtss_hs_read_table(rtss_source *source, const char *name, const rtss_table_options *options,
                        rtss_error *error)
{
    return start((job){read_table, .source = source, .name = name, .table_options = *options,
                       .error = error});
}

/* A descriptor that becomes readable when the job has ended. */
int rtss_hs_done(const job *it)
{
    return it->done;
}

void rtss_hs_cancel(job *it)
{
    it->is_cancelled = 1;
}

/* Frees the job. Returns the source or the table that it made, or NULL if it failed. */
void *rtss_hs_finish(job *it)
{
    pthread_join(it->thread, NULL);
    void *made = it->run == read_table ? (void *)it->table : (void *)it->source;
    close(it->done);
    free(it);
    return made;
}
