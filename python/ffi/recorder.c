/* SPDX-License-Identifier: BSD-3-Clause */

#include "recorder.h"

#include <pthread.h>

/*
 * One lock for all recorders, so that fork() can wait for it. No Python code runs while it is
 * held, so a finaliser, a signal handler or a callback cannot deadlock on it.
 */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static rtss_gc_details recorded;

static void lock(void)
{
    pthread_mutex_lock(&mutex);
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

static void guard_forks(void)
{
    pthread_atfork(lock, unlock, unlock);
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
    return unlock_with(rtss_recorder_export(*place, error));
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
