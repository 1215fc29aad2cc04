/* SPDX-License-Identifier: BSD-3-Clause */
/* The descriptor of the recorder, with its readers for another process and for this one. */
#include <stdio.h>
#include <stdlib.h>

#include "record/recorder.h"
#include "source/runtime.h"
#include "target/live.h"

/* A dead writer's segment just stops changing, so only a check of the process shows that. */
#define TRUST_NS (50 * RTSSI_MS)

typedef struct native {
    rtssi_segment_view view;
    rtss_recorder *own; /* NULL if the view is of our own mapping of another's segment. */
    bool reads_ended;
} native;

static rtss_status native_read(void *state, rtss_stats *stats, rtss_error *error)
{
    const rtssi_segment_view *view = &((native *)state)->view;
    if (rtssi_segment_has_ended(view) && !((native *)state)->reads_ended)
        return RTSSI_FAIL(
            error, RTSS_ERR_NO_PROCESS,
            "recorder %s has been destroyed: open the process again if it has another",
            view->header.name);
    rtssi_patience patience = {0};
    while (!rtssi_segment_read(view, stats))
        if (!rtssi_try_again(&patience))
            return RTSSI_FAIL(
                error, RTSS_ERR_BAD_DATA,
                "the memory of recorder %s is damaged, as its totals are never whole: "
                "look for a stray write in that program",
                view->header.name);
    RTSSI_SET(stats, recorder_serial, view->header.serial);
    return RTSS_OK;
}

static bool native_read_gc(void *state, uint64_t after, rtss_gc_details *gc)
{
    return rtssi_segment_read_gc(&((native *)state)->view, after, gc);
}

static bool native_timing(void *state)
{
    return ((native *)state)->view.header.flags & RTSS_RECORDER_TIMING;
}

static void native_close(void *state)
{
    native *n = state;
    if (n->own)
        rtssi_recorder_release(n->own);
    else
        rtssi_unmap(n->view.base, (size_t)n->view.header.size);
    free(n);
}

static void name_source(rtssi_opening *opening, const rtssi_segment_header *header)
{
    (void)snprintf(opening->version, sizeof opening->version, "%s%s%s", header->name,
                   header->runtime_version[0] ? " " : "", header->runtime_version);
}

struct choice {
    const char *name;
    const rtssi_target *target;
    rtssi_segment_view *best;
    const char *fault;
    bool takes_ended;
};

static bool consider(const rtssi_shared_found *found, void *context)
{
    struct choice *choice = context;
    rtssi_segment_view view;
    const char *fault =
        found->fault ? found->fault : rtssi_segment_open(&view, found->address, found->size);
    if (fault) {
        choice->fault = fault;
        return false;
    }
    /* A child has its parent's segment until its fork handlers have run, if they ever do. */
    if (view.header.pid != rtssi_target_inner_pid(choice->target) ||
        (rtssi_segment_has_ended(&view) && !choice->takes_ended) ||
        (choice->name && strcmp(choice->name, view.header.name) != 0) ||
        (choice->best->base && choice->best->header.serial <= view.header.serial))
        return false;
    rtssi_unmap(choice->best->base, (size_t)choice->best->header.size);
    *choice->best = view;
    return true;
}

static rtss_status remote_open(rtssi_opening *opening, rtss_error *error)
{
    const rtssi_target *target = opening->target;
    native *n = opening->state = calloc(1, sizeof *n);
    if (!n)
        return RTSSI_FAIL_MEMORY(error);
    n->reads_ended = opening->request->purpose == RTSSI_FOR_LAST_STATE;
    struct choice choice = {opening->request->options.recorder, target, &n->view, NULL,
                            n->reads_ended};
    rtss_status status = rtssi_target_find_shared(target, RTSSI_SEGMENT_FILE_NAME,
                                                  RTSSI_SEGMENT_MAX_SIZE, consider, &choice, error);
    if (status != RTSS_OK)
        return status;
    if (!n->view.base && choice.fault)
        return RTSSI_FAIL(error, RTSS_ERR_BAD_DATA,
                          "the recorder of process %d (%s) is refused, as %s: if it links a newer "
                          "librtsstats, upgrade this one",
                          RTSSI_PID_AND_NAME(target), choice.fault);
    if (!n->view.base)
        return RTSSI_NOT_HERE;
    name_source(opening, &n->view.header);
    return RTSS_OK;
}

static rtss_status own_open(rtssi_opening *opening, rtss_error *error)
{
    native *n = opening->state = calloc(1, sizeof *n);
    if (!n)
        return RTSSI_FAIL_MEMORY(error);
    n->own = rtssi_recorder_acquire(opening->request->options.recorder);
    if (!n->own)
        return RTSSI_NOT_HERE;
    n->view = n->own->view;
    name_source(opening, &n->view.header);
    return RTSS_OK;
}

static const rtssi_reader process_reader = {
    .describes_gcs = true,
    .trust_ns = TRUST_NS,
    .open = remote_open,
    .read = native_read,
    .read_gc = native_read_gc,
    .timing = native_timing,
    .close = native_close,
};

const rtssi_reader rtssi_native_own_reader = {
    .describes_gcs = true,
    .trust_ns = TRUST_NS,
    .open = own_open,
    .read = native_read,
    .read_gc = native_read_gc,
    .timing = native_timing,
    .close = native_close,
};

static rtss_status check_options(const rtss_options *options, rtss_error *error)
{
    if (options->recorder && options->runtime != 0 && options->runtime != RTSS_RUNTIME_NATIVE)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "the options name both a recorder and another runtime: leave one out");
    return RTSS_OK;
}

static const char *const environment[] = {"RTSSTATS_EXPORT=1", "RTSSTATS_KEEP=1", NULL};

const rtssi_runtime rtssi_native_runtime = {
    .code = RTSS_RUNTIME_NATIVE,
    .process_reader = &process_reader,
    .check_options = check_options,
    /* A source from earlier would take a destroyed recorder as gone. */
    .launch = {.how = "one with a recorder",
               .environment = environment,
               .is_reopened_at_exit = true},
};
