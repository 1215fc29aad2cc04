/* SPDX-License-Identifier: BSD-3-Clause */

#include "glue.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "core/pace.h"

/*
 * cffi lets go of the GIL around each call, so waiting for the lock holds up no other thread.
 * fork() waits for the lock too, so its holder must take no lock that fork() may already have:
 * that rules out opening and closing a source.
 */
struct rtsspy_reader {
    pthread_mutex_t lock;
    rtss_source *source; /* NULL once closed. */
    LIST_ENTRY(rtsspy_reader) link;
};

static pthread_mutex_t readers_lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, rtsspy_reader) readers;

static const rtss_error closed_error = {
    .size = sizeof(rtss_error),
    .status = RTSS_ERR_INVALID,
    .message = "this Process is closed; attach again to read more",
};

static _Thread_local rtss_error thread_error = RTSS_ERROR_INIT;

/* A child has no thread but the one that forked, so no other may be in the middle of a read. */
static void lock_all(void)
{
    pthread_mutex_lock(&readers_lock);
    for (rtsspy_reader *reader = LIST_FIRST(&readers); reader; reader = LIST_NEXT(reader, link))
        pthread_mutex_lock(&reader->lock);
}

static void unlock_all(void)
{
    for (rtsspy_reader *reader = LIST_FIRST(&readers); reader; reader = LIST_NEXT(reader, link))
        pthread_mutex_unlock(&reader->lock);
    pthread_mutex_unlock(&readers_lock);
}

static bool forks_are_guarded;

static void guard_forks(void)
{
    forks_are_guarded = pthread_atfork(lock_all, unlock_all, unlock_all) == 0;
}

rtsspy_reader *rtsspy_adopt(rtss_source *source)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, guard_forks);
    rtsspy_reader *reader = forks_are_guarded ? malloc(sizeof *reader) : NULL;
    if (!reader) {
        rtss_close(source);
        return NULL;
    }
    *reader = (rtsspy_reader){.lock = PTHREAD_MUTEX_INITIALIZER, .source = source};
    pthread_mutex_lock(&readers_lock);
    LIST_INSERT_HEAD(&readers, reader, link);
    pthread_mutex_unlock(&readers_lock);
    return reader;
}

/* Take the lock, unless the reader is closed. */
static bool lock_if_open(rtsspy_reader *reader)
{
    pthread_mutex_lock(&reader->lock);
    if (reader->source)
        return true;
    pthread_mutex_unlock(&reader->lock);
    thread_error = closed_error;
    return false;
}

static rtss_status unlock_with(rtsspy_reader *reader, rtss_status status)
{
    pthread_mutex_unlock(&reader->lock);
    return status;
}

rtss_status rtsspy_read(rtsspy_reader *reader, uintptr_t address)
{
    if (!lock_if_open(reader))
        return closed_error.status;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a number is quicker than cffi's pointer. */
    return unlock_with(reader, rtss_read(reader->source, (rtss_stats *)address, &thread_error));
}

rtss_status rtsspy_read_gc(rtsspy_reader *reader, rtss_gc_details *gc, uint64_t *missed)
{
    if (!lock_if_open(reader))
        return closed_error.status;
    return unlock_with(reader, rtss_read_gc(reader->source, gc, missed, &thread_error));
}

rtss_status rtsspy_timing_enabled(rtsspy_reader *reader, int *enabled)
{
    if (!lock_if_open(reader))
        return closed_error.status;
    return unlock_with(reader, rtss_timing_enabled(reader->source, enabled, &thread_error));
}

rtss_status rtsspy_read_table(rtsspy_reader *reader, const char *name,
                              const rtss_table_options *options, rtss_table **table)
{
    if (!lock_if_open(reader))
        return closed_error.status;
    return unlock_with(reader,
                       rtss_read_table(reader->source, name, options, table, &thread_error));
}

struct round {
    rtsspy_reader *const *readers;
    size_t count;
};

static bool look_at_all(void *context)
{
    const struct round *round = context;
    bool is_any_open = false;
    for (size_t i = 0; i < round->count; i++) {
        rtsspy_reader *reader = round->readers[i];
        if (!lock_if_open(reader))
            continue;
        unlock_with(reader, rtss_observe(&reader->source, 1, 0, 1, NULL));
        is_any_open = true;
    }
    return is_any_open;
}

void rtsspy_observe(rtsspy_reader *const *observed, size_t count, int64_t duration_ns,
                    uint32_t sample_hz)
{
    struct round round = {observed, count};
    if (duration_ns > 0)
        rtssi_pace(duration_ns, rtssi_pace_period(sample_hz, count), look_at_all, &round);
    else
        look_at_all(&round);
}

void rtsspy_close(rtsspy_reader *reader)
{
    pthread_mutex_lock(&reader->lock);
    rtss_source *source = reader->source;
    reader->source = NULL;
    pthread_mutex_unlock(&reader->lock);
    rtss_close(source);
}

void rtsspy_free(rtsspy_reader *reader)
{
    pthread_mutex_lock(&readers_lock);
    LIST_REMOVE(reader, link);
    pthread_mutex_unlock(&readers_lock);
    rtss_close(reader->source);
    pthread_mutex_destroy(&reader->lock);
    free(reader);
}

rtss_error *rtsspy_error(void)
{
    return &thread_error;
}

void rtsspy_keep_line(void *context, uint32_t level, const char *line)
{
    rtsspy_lines *lines = context;
    size_t length = strlen(lines->text);
    if (level == RTSS_LOG_NOTE || (level == RTSS_LOG_STEP && lines->keeps_steps))
        (void)snprintf(lines->text + length, sizeof lines->text - length, "%u%s\n", level, line);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it */
void rtsspy_bump(uint64_t *word, uint64_t amount)
{
    __atomic_fetch_add(word, amount, __ATOMIC_RELAXED);
}
