/* SPDX-License-Identifier: BSD-3-Clause */
/* The reader of a running JVM. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtimes/jvm/find.h"
#include "runtimes/jvm/readers.h"
#include "runtimes/jvm/sample.h"

typedef struct remote {
    rtssi_target *target;
    rtssi_jvm_block block;
    unsigned char *copy; /* Of the block. A mapping would raise SIGBUS if the file were cut. */
    rtssi_jvm_index index;
    rtssi_jvm_counters counters; /* From the latest copy. */
    rtssi_jvm_history history;
    rtss_stats previous;
} remote;

static rtss_status copy_block(remote *r, size_t length, rtss_error *error)
{
    if (r->block.file >= 0 && pread(r->block.file, r->copy, length, 0) == (ssize_t)length)
        return RTSS_OK;
    return rtssi_target_read(r->target, &(rtssi_range){r->block.address, r->copy, length}, 1,
                             error);
}

/* The JVM counts a new entry before it writes it, so a fault may pass. */
static rtss_status make_index(remote *r, rtss_error *error)
{
    rtssi_patience patience = {0};
    rtssi_jvm_fault fault;
    do {
        rtss_status status = copy_block(r, r->block.size, error);
        if (status != RTSS_OK)
            return status;
        fault = rtssi_jvm_make_index(r->copy, r->block.size, &r->index);
        if (!fault.what)
            return RTSS_OK;
    } while (rtssi_try_again(&patience));
    r->index = (rtssi_jvm_index){0};
    return RTSSI_FAIL(error, RTSS_ERR_BAD_DATA,
                      "the JVM's counters in process %d cannot be read at byte %zu, as %s: restart "
                      "the process, and let nothing else write to its hsperfdata file",
                      rtssi_target_identity(r->target)->pid, fault.offset, fault.what);
}

static rtss_status look(remote *r, rtss_error *error)
{
    rtss_status status = copy_block(r, RTSSI_MAX(r->index.end, RTSSI_JVM_HEADER_SIZE), error);
    if (status == RTSS_OK &&
        (!r->counters.has_started || !rtssi_jvm_index_fits(&r->index, r->copy)))
        status = make_index(r, error);
    if (status == RTSS_OK)
        rtssi_jvm_take_counters(r->copy, &r->index, &r->counters);
    return status;
}

static bool show_same_gc(const rtssi_jvm_counters *a, const rtssi_jvm_counters *b)
{
    return memcmp(a->pauses, b->pauses, sizeof a->pauses) == 0 && strcmp(a->cause, b->cause) == 0;
}

/* Look until two copies in a row agree. The first may be from long ago, as counts only rise. */
static rtss_status look_until_steady(remote *r, rtss_error *error)
{
    rtssi_patience patience = {0};
    rtssi_jvm_counters before;
    rtss_status status;
    do {
        before = r->counters;
        status = look(r, error);
    } while (status == RTSS_OK && !show_same_gc(&before, &r->counters) &&
             rtssi_try_again(&patience));
    return status;
}

static rtss_status remote_read(void *state, rtss_stats *stats, rtss_error *error)
{
    remote *r = state;
    rtss_status status = look_until_steady(r, error);
    if (status != RTSS_OK)
        return status;
    rtssi_jvm_sample(&r->counters, &r->history, stats);
    rtssi_stats_hold(stats, &r->previous);
    r->previous = *stats;
    return RTSS_OK;
}

/* A killed JVM leaves its file behind, so only a check of the process shows that it has gone. */
static bool remote_glance(void *state, rtssi_glance *glance)
{
    remote *r = state;
    return look_until_steady(r, NULL) == RTSS_OK &&
           rtssi_target_check(r->target, NULL) == RTSS_OK &&
           rtssi_jvm_glance(&r->counters, &r->history, glance);
}

static bool remote_timing(void *state)
{
    return RTSS_HAS(&((remote *)state)->previous, gc_elapsed_ns);
}

static rtss_status remote_open(rtssi_opening *opening, rtss_error *error)
{
    remote *r = opening->state = calloc(1, sizeof *r);
    if (!r)
        return RTSSI_FAIL_MEMORY(error);
    r->target = opening->target;
    rtssi_stats_reset(&r->previous);
    rtss_status status = rtssi_jvm_find(r->target, opening->request, &r->block, error);
    if (status != RTSS_OK)
        return status;
    r->copy = malloc(r->block.size);
    if (!r->copy)
        return RTSSI_FAIL_MEMORY(error);
    status = look(r, error);
    if (status != RTSS_ERR_PERMISSION && !r->counters.has_started && !opening->request->last_try)
        return RTSSI_NOT_YET;
    (void)snprintf(opening->version, sizeof opening->version, "%s", r->counters.version);
    return status;
}

static void remote_close(void *state)
{
    remote *r = state;
    if (r->block.file >= 0)
        close(r->block.file);
    free(r->copy);
    free(r);
}

const rtssi_reader rtssi_jvm_process_reader = {
    .describes_gcs = true,
    .trust_ns = RTSSI_MS,
    .open = remote_open,
    .read = remote_read,
    .glance = remote_glance,
    .timing = remote_timing,
    .close = remote_close,
};
