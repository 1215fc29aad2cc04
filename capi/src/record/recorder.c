/* SPDX-License-Identifier: BSD-3-Clause */
/* A recorder's life: creating, exporting, forking and destroying. */
#include "record/recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "record/ticks.h"

static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static rtss_recorder *registry; /* The living recorders, oldest first. */
static uint64_t last_serial;

#define MAX_KEPT 8
static rtss_recorder *kept; /* Destroyed, but still exported. */
static size_t kept_count;

static rtssi_segment *segment_of(const rtss_recorder *recorder)
{
    return (void *)recorder->view.base;
}

/* Start a zeroed segment from the recorder's totals. */
static void open_segment(rtss_recorder *recorder)
{
    rtssi_segment *segment = segment_of(recorder);
    recorder->view.header.pid = (uint64_t)getpid();
    segment->header = recorder->view.header;
    rtssi_publish_totals(segment, &recorder->totals.stats);
    *recorder->writable = segment;
}

/* With the registry locked. */
static rtss_status export(rtss_recorder *recorder, rtss_error *error)
{
    if (recorder->exported)
        return RTSS_OK;
    const char *failed =
        rtssi_shared_export(segment_of(recorder), sizeof(rtssi_segment), sizeof(rtssi_segment),
                            RTSSI_SEGMENT_FILE_NAME, &recorder->file);
    if (failed)
        return RTSSI_FAIL_OS(
            error, RTSS_ERR_SYSTEM, errno,
            "recorder %s cannot be exported, and records in private: %s: %s; check "
            "the process's resource limits and seccomp filter",
            recorder->view.header.name, failed, strerror(errno));
    recorder->exported = true;
    return RTSS_OK;
}

/* The parent goes on writing to shared memory after a fork, so the child needs a copy from now. */
static void before_fork(void)
{
    pthread_mutex_lock(&registry_lock);
    for (rtss_recorder *r = registry; r; r = r->next) {
        while (!rtssi_segment_read_totals(&r->view, &r->at_fork.totals))
            continue;
        for (size_t i = 0; i < RTSSI_STATS_WORDS; i++)
            r->at_fork.live[i] = segment_of(r)->live[i];
        if (r->timing)
            r->at_fork.times = rtssi_all_times_since(&r->origin);
    }
}

static void after_fork_in_parent(void)
{
    pthread_mutex_unlock(&registry_lock);
}

static void carry_on_in_child(rtss_recorder *r)
{
    bool was_exported = r->exported;
    *r->writable = NULL;
    if (was_exported) {
        rtssi_shared_close(&r->file);
        r->exported = false;
        if (!rtssi_private_map(segment_of(r), sizeof(rtssi_segment)))
            return;
    }
    /* A child's CPU clocks start from zero, and a GC on another thread will never end. */
    r->origin.cpu_ns = -r->at_fork.times.cpu_ns;
    r->origin.user_ns = -r->at_fork.times.user_ns;
    r->origin.system_ns = -r->at_fork.times.system_ns;
    if (r->phase != RTSSI_STARTING)
        r->phase = RTSSI_RUNNING;
    r->totals.stats = r->at_fork.totals;
    for (size_t i = 0; i < RTSSI_STATS_WORDS; i++)
        segment_of(r)->live[i] = r->at_fork.live[i];
    open_segment(r);
    if (was_exported)
        export(r, NULL);
}

static void after_fork_in_child(void)
{
    for (rtss_recorder *r = registry; r; r = r->next)
        carry_on_in_child(r);
    pthread_mutex_unlock(&registry_lock);
}

/* The link to the recorder with this name, to the first for NULL, or else at the end. */
static rtss_recorder **find(const char *name)
{
    rtss_recorder **link = &registry;
    while (*link && name && strcmp((*link)->view.header.name, name) != 0)
        link = &(*link)->next;
    return link;
}

static void free_recorder(rtss_recorder *recorder)
{
    rtssi_unmap(recorder->view.base, sizeof(rtssi_segment));
    rtssi_unmap(recorder->writable, sizeof(rtssi_segment *));
    free(recorder);
}

static rtss_recorder *new_recorder(const char *name, const rtss_recorder_options *options)
{
    rtss_recorder *r = calloc(1, sizeof *r);
    if (!r)
        return NULL;
    r->writable = rtssi_map_wiped_by_fork(sizeof(rtssi_segment *));
    r->view.base = rtssi_private_map(NULL, sizeof(rtssi_segment));
    if (!r->writable || !r->view.base) {
        free_recorder(r);
        return NULL;
    }
    r->users = 1;
    r->timing = options->flags & RTSS_RECORDER_TIMING;
    r->callback = options->callback;
    r->context = options->context;
    if (r->timing)
        r->origin = rtssi_all_times_since(&(rtssi_times){0});
    rtssi_totals_start(&r->totals, options->prior_gcs, options->prior_major_gcs, r->timing);

    rtssi_segment_header *header = &r->view.header;
    rtssi_segment_describe(header);
    header->flags = options->flags;
    (void)snprintf(header->name, sizeof header->name, "%s", name);
    (void)snprintf(header->runtime_version, sizeof header->runtime_version, "%s",
                   options->version ? options->version : "");
    return r;
}

static rtss_status check_arguments(const char *name, const rtss_recorder_options *options,
                                   rtss_error *error)
{
    const char *bad = !name || !rtssi_is_recorder_name(name) ? "name" : NULL;
    if (options->version && !rtssi_is_recorder_name(options->version))
        bad = "version";
    if (bad)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "a recorder's %s must be 1 to %d letters, digits and \"._+-\", starting "
                          "with a letter or digit",
                          bad, RTSSI_NAME_SIZE - 1);
    if (options->flags & ~(uint32_t)RTSS_RECORDER_TIMING || options->reserved)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "a recorder cannot be created with the flags 0x%" PRIx32
                          " or `reserved` set: use only "
                          "RTSS_RECORDER_TIMING, and call rtss_recorder_export() to export",
                          options->flags);
    if (options->prior_major_gcs > options->prior_gcs || options->prior_gcs > INT64_MAX)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "prior_gcs counts all collections: make it at least prior_major_gcs");
    return RTSS_OK;
}

static bool fork_handlers_are_set;

static void set_fork_handlers(void)
{
    fork_handlers_are_set =
        pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) == 0;
}

static bool enrol(rtss_recorder *recorder)
{
    pthread_mutex_lock(&registry_lock);
    rtss_recorder **link = find(recorder->view.header.name);
    bool is_new = *link == NULL;
    if (is_new) {
        *link = recorder;
        recorder->view.header.serial = ++last_serial;
        open_segment(recorder);
        if (rtssi_export_is_asked_for())
            export(recorder, NULL);
    }
    pthread_mutex_unlock(&registry_lock);
    return is_new;
}

rtss_status rtss_recorder_create(const char *name, const rtss_recorder_options *options,
                                 rtss_recorder **recorder, rtss_error *error)
{
    if (!recorder)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "the place for the recorder is NULL: pass one");
    *recorder = NULL;
    rtss_recorder_options ours;
    rtss_status status =
        rtssi_import_sized("rtss_recorder_options", options, &ours, sizeof ours, error);
    if (status == RTSS_OK)
        status = check_arguments(name, &ours, error);
    if (status != RTSS_OK)
        return status;

    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_fork_handlers);
    rtss_recorder *created = fork_handlers_are_set ? new_recorder(name, &ours) : NULL;
    if (!created)
        return RTSSI_FAIL_MEMORY(error);
    if (!enrol(created)) {
        free_recorder(created);
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "this process already has a recorder named %s: choose another name",
                          name);
    }
    *recorder = created;
    return RTSS_OK;
}

rtss_status rtss_recorder_export(rtss_recorder *recorder, rtss_error *error)
{
    if (!rtssi_writable(recorder))
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "the recorder is NULL or another process's: create one first");
    pthread_mutex_lock(&registry_lock);
    rtss_status status = export(recorder, error);
    pthread_mutex_unlock(&registry_lock);
    if (status == RTSS_OK)
        rtssi_ticks_export();
    return status;
}

uint32_t rtss_recorder_flags(const rtss_recorder *recorder)
{
    if (!recorder)
        return 0;
    return (recorder->timing ? RTSS_RECORDER_TIMING : 0U) |
           (recorder->exported ? RTSS_RECORDER_EXPORTED : 0U);
}

/* `rtsstats run` reads a process as it exits, and asks for its first few recorders to last. */
static bool keep(rtss_recorder *recorder)
{
    if (kept_count == MAX_KEPT || !rtssi_keeping_is_asked_for())
        return false;
    kept_count++;
    recorder->next = kept;
    kept = recorder;
    return true;
}

void rtss_recorder_destroy(rtss_recorder *recorder)
{
    if (!recorder)
        return;
    rtssi_segment *segment = rtssi_writable(recorder);
    if (segment)
        segment->state.ended = 1;
    pthread_mutex_lock(&registry_lock);
    *find(recorder->view.header.name) = recorder->next;
    bool is_kept = recorder->exported && keep(recorder);
    if (recorder->exported && !is_kept)
        rtssi_shared_close(&recorder->file);
    pthread_mutex_unlock(&registry_lock);
    if (!is_kept)
        rtssi_recorder_release(recorder);
}

rtss_recorder *rtssi_recorder_acquire(const char *name)
{
    pthread_mutex_lock(&registry_lock);
    rtss_recorder *recorder = *find(name);
    if (recorder)
        recorder->users++;
    pthread_mutex_unlock(&registry_lock);
    return recorder;
}

void rtssi_recorder_release(rtss_recorder *recorder)
{
    pthread_mutex_lock(&registry_lock);
    bool unused = --recorder->users == 0;
    pthread_mutex_unlock(&registry_lock);
    if (unused)
        free_recorder(recorder);
}
