/* SPDX-License-Identifier: BSD-3-Clause */

#include "recorder.h"

#include <pthread.h>
#include <stdbool.h>

/*
 * One lock for all recorders, so that fork() can wait for it. No Python code runs while it is
 * held, so a finaliser, a signal handler or a callback cannot deadlock on it.
 */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static rtss_gc_details recorded;

/*
 * An export keeps other calls out with this flag and not with the mutex. It takes the lock of the
 * ticky counters, which fork() may be holding while it waits for the mutex.
 */
static bool is_exporting;
static pthread_cond_t export_ended = PTHREAD_COND_INITIALIZER;

static void lock(void)
{
    pthread_mutex_lock(&mutex);
    while (is_exporting)
        pthread_cond_wait(&export_ended, &mutex);
}

static void unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

static rtss_status unlock_with(rtss_status status)
{
    unlock();
    return status;
}

static void before_fork(void)
{
    pthread_mutex_lock(&mutex);
}

static void after_fork_in_child(void)
{
    is_exporting = false;
    pthread_cond_init(&export_ended, NULL);
    unlock();
}

static void guard_forks(void)
{
    pthread_atfork(before_fork, unlock, after_fork_in_child);
}

static void keep_recorded(const rtss_gc_details *gc, void *context)
{
    (void)context;
    recorded = *gc;
}

rtss_status rtsspy_create(rtss_recorder **place, const char *name, rtss_recorder_options *options,
                          rtss_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    options->callback = keep_recorded;
    rtss_status status = rtss_recorder_create(name, options, place, error);
    /* After the library's own handlers, so that fork() takes the two locks in the usual order. */
    if (status == RTSS_OK)
        pthread_once(&once, guard_forks);
    return status;
}

rtss_status rtsspy_export(rtss_recorder **place, rtss_error *error)
{
    lock();
    is_exporting = true;
    unlock();

    rtss_status status = rtss_recorder_export(*place, error);

    pthread_mutex_lock(&mutex);
    is_exporting = false;
    pthread_cond_broadcast(&export_ended);
    return unlock_with(status);
}

uint32_t rtsspy_flags(rtss_recorder **place)
{
    lock();
    uint32_t flags = rtss_recorder_flags(*place);
    unlock();
    return flags;
}

void rtsspy_destroy(rtss_recorder **place)
{
    lock();
    rtss_recorder_destroy(*place);
    *place = NULL;
    unlock();
}

rtss_status rtsspy_init_done(rtss_recorder **place, int64_t cpu_ns, int64_t elapsed_ns)
{
    lock();
    return unlock_with(rtss_record_init_done(*place, cpu_ns, elapsed_ns));
}

rtss_status rtsspy_gc_start(rtss_recorder **place)
{
    lock();
    return unlock_with(rtss_record_gc_start(*place));
}

rtss_status rtsspy_gc_synced(rtss_recorder **place)
{
    lock();
    return unlock_with(rtss_record_gc_synced(*place));
}

rtss_status rtsspy_gc(rtss_recorder **place, rtss_gc_details *gc)
{
    lock();
    rtss_status status = rtss_record_gc(*place, gc);
    if (status == RTSS_OK)
        *gc = recorded;
    return unlock_with(status);
}

rtss_status rtsspy_gc_end(rtss_recorder **place, rtss_gc_details *gc)
{
    lock();
    rtss_status status = rtss_record_gc_end(*place, gc);
    if (status == RTSS_OK)
        *gc = recorded;
    return unlock_with(status);
}

rtss_status rtsspy_set(rtss_recorder **place, size_t field, int64_t value)
{
    lock();
    return unlock_with(rtss_record_set(*place, field, value));
}

rtss_status rtsspy_add(rtss_recorder **place, size_t field, int64_t change)
{
    lock();
    return unlock_with(rtss_record_add(*place, field, change));
}

rtss_status rtsspy_get(rtss_recorder **place, size_t field, int64_t *value)
{
    lock();
    return unlock_with(rtss_record_get(*place, field, value));
}

rtss_status rtsspy_update(rtss_recorder **place, int64_t nursery_free_bytes)
{
    lock();
    return unlock_with(rtss_record_update(*place, nursery_free_bytes));
}
