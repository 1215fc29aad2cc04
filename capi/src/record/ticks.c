/* SPDX-License-Identifier: BSD-3-Clause */
/* Registering ticky counters. They are only ever appended, so their words never move. */
#include "record/ticks.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include <rtsstats/ticky.h>

#include "linux/shared.h"

#define BUCKETS 16384
#define MAX_TEXT 4096

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char *base;
static uint32_t buckets[BUCKETS];
static bool wants_export, is_exported;
static rtssi_shared_file file;
static void *copy_for_child;

size_t rtssi_global_name_length(const char *text)
{
    static const char allowed[] = "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    return *text >= '0' && *text <= '9' ? 0 : strspn(text, allowed);
}

static rtssi_ticks_header *header(void)
{
    return (void *)base;
}

static void export_if_wanted(void)
{
    if (base && wants_export && !is_exported)
        is_exported = !rtssi_shared_export(base, (size_t)header()->end, RTSSI_TICKS_SIZE,
                                           RTSSI_TICKS_FILE_NAME, &file);
}

/* The parent goes on counting in shared memory after a fork, so the child needs a copy from now. */
static void before_fork(void)
{
    pthread_mutex_lock(&lock);
    copy_for_child = is_exported ? rtssi_sparse_map(NULL, RTSSI_TICKS_SIZE) : NULL;
    if (copy_for_child)
        memcpy(copy_for_child, base, (size_t)header()->end);
}

static void after_fork_in_parent(void)
{
    rtssi_unmap(copy_for_child, RTSSI_TICKS_SIZE);
    pthread_mutex_unlock(&lock);
}

static void after_fork_in_child(void)
{
    if (is_exported) {
        rtssi_shared_close(&file);
        is_exported = false;
        /* Without a copy the counters are lost, which the zeroed header then shows. */
        if (!copy_for_child || !rtssi_move_map(copy_for_child, base, RTSSI_TICKS_SIZE))
            rtssi_sparse_map(base, RTSSI_TICKS_SIZE);
    }
    if (base)
        header()->pid = (uint64_t)getpid();
    export_if_wanted();
    pthread_mutex_unlock(&lock);
}

static void set_fork_handlers(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

static void take_lock(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_fork_handlers);
    pthread_mutex_lock(&lock);
}

static bool start(void)
{
    if (base)
        return true;
    base = rtssi_sparse_map(NULL, RTSSI_TICKS_SIZE);
    if (!base)
        return false;
    *header() = (rtssi_ticks_header){.version = RTSSI_TICKS_VERSION,
                                     .header_size = sizeof(rtssi_ticks_header),
                                     .pid = (uint64_t)getpid(),
                                     .end = sizeof(rtssi_ticks_header)};
    memcpy(header()->magic, RTSSI_TICKS_MAGIC, sizeof header()->magic);
    wants_export |= rtssi_export_is_asked_for();
    export_if_wanted();
    return true;
}

static uint64_t *words_of(rtssi_ticks_record *record)
{
    return (uint64_t *)(void *)(record + 1);
}

static uint64_t *find_or_add(rtssi_ticks_record wanted, const char *name, const char *kinds)
{
    uint32_t hash = 0;
    for (const char *c = name; *c; c++)
        hash = hash * 31 + (unsigned char)*c;
    uint32_t *bucket = &buckets[hash % BUCKETS];
    size_t name_size = strlen(name) + 1;
    for (uint32_t at = *bucket; at != 0;) {
        rtssi_ticks_record *record = (void *)(base + at);
        const char *text = (const char *)(words_of(record) + record->word_count);
        if (record->kind == wanted.kind && record->arity == wanted.arity &&
            strcmp(text, name) == 0 && strcmp(text + name_size, kinds) == 0)
            return words_of(record);
        at = record->next;
    }

    size_t end = (size_t)header()->end;
    size_t kinds_size = strlen(kinds) + 1;
    size_t size =
        (sizeof wanted + 8 * (size_t)wanted.word_count + name_size + kinds_size + 7) / 8 * 8;
    if (end == 0 || name_size > MAX_TEXT || kinds_size > MAX_TEXT || size > RTSSI_TICKS_SIZE - end)
        return NULL;
    rtssi_ticks_record *record = (void *)(base + end);
    *record = wanted;
    record->size = (uint32_t)size;
    record->next = *bucket;
    *bucket = (uint32_t)end;
    char *text = (char *)(words_of(record) + record->word_count);
    memcpy(text, name, name_size);
    memcpy(text + name_size, kinds, kinds_size);
    header()->end = end + size;
    return words_of(record);
}

/* A NULL name stands for one that is not allowed. */
static uint64_t *enrol(rtssi_ticks_record wanted, const char *name, const char *kinds)
{
    static _Alignas(8) uint64_t nowhere[RTSSI_HISTOGRAM_BINS];
    static uint64_t refused;
    take_lock();
    uint64_t *words = start() && name ? find_or_add(wanted, name, kinds) : NULL;
    refused += !words;
    if (base)
        header()->refused = refused;
    pthread_mutex_unlock(&lock);
    return words ? words : nowhere;
}

static uint64_t *enrol_global(uint16_t kind, uint16_t word_count, const char *name)
{
    bool is_identifier = name && *name && !name[rtssi_global_name_length(name)];
    return enrol((rtssi_ticks_record){.kind = kind, .word_count = word_count},
                 is_identifier ? name : NULL, "");
}

uint64_t *rtss_ticky_register_global(const char *name)
{
    return enrol_global(RTSSI_TICKS_GLOBAL, 1, name);
}

uint64_t *rtss_ticky_register_histogram(const char *name)
{
    return enrol_global(RTSSI_TICKS_HISTOGRAM, RTSSI_HISTOGRAM_BINS, name);
}

uint64_t *rtss_ticky_register(const char *name, uint32_t arity, const char *arg_kinds)
{
    rtssi_ticks_record wanted = {
        .kind = RTSSI_TICKS_FUNCTION, .word_count = RTSSI_FUNCTION_WORDS, .arity = arity};
    return enrol(wanted, name && *name ? name : NULL, arg_kinds ? arg_kinds : "");
}

const void *rtssi_ticks_own(void)
{
    take_lock();
    const void *memory = start() ? base : NULL;
    pthread_mutex_unlock(&lock);
    return memory;
}

void rtssi_ticks_export(void)
{
    take_lock();
    wants_export = true;
    export_if_wanted();
    pthread_mutex_unlock(&lock);
}
