/* SPDX-License-Identifier: BSD-3-Clause */
#include "source/open.h"

#include <inttypes.h>
#include <stdlib.h>

#define KNOWN_FLAGS (RTSS_OPEN_OS_FIELDS | RTSS_OPEN_EVERY_GC)

rtss_status rtssi_take_options(const rtss_options *options, rtssi_request *request,
                               rtss_error *error)
{
    rtss_options *ours = &request->options;
    rtss_status status = rtssi_import_sized("rtss_options", options, ours, sizeof *ours, error);
    if (status != RTSS_OK)
        return status;
    if (ours->flags & ~(uint32_t)KNOWN_FLAGS || ours->reserved != 0)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "the options have flags (0x%" PRIx32 ") that this librtsstats does not "
                          "know: clear them, or upgrade the library",
                          ours->flags);
    if (ours->runtime != 0 && !rtssi_runtime_of(ours->runtime))
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "the options ask for runtime %" PRIu32 ": use an RTSS_RUNTIME_ code or 0",
                          ours->runtime);
    for (const rtssi_runtime *const *each = rtssi_runtimes; *each && status == RTSS_OK; each++)
        if ((*each)->check_options)
            status = (*each)->check_options(ours, error);
    if (ours->recorder)
        ours->runtime = RTSS_RUNTIME_NATIVE;
    return status;
}

static void drop_reader(rtss_source *source)
{
    if (source->state)
        source->reader->close(source->state);
    source->state = NULL;
}

rtss_status rtssi_open_reader(rtss_source *source, const rtssi_runtime *runtime,
                              const rtssi_reader *reader, rtssi_opening opening, rtss_error *error)
{
    drop_reader(source);
    opening.target = source->target;
    rtss_status status = reader->open(&opening, error);
    source->runtime = runtime;
    source->reader = reader;
    source->state = opening.state;
    memcpy(source->version, opening.version, sizeof source->version);
    if (status != RTSS_OK)
        drop_reader(source);
    return status;
}

static const char *describe_outcome(rtss_status status, const rtss_error *error)
{
    switch (status) {
    case RTSS_OK:
        return "found";
    case RTSSI_NOT_HERE:
        return "not in this process";
    case RTSSI_NOT_YET:
        return "still starting";
    default:
        return error->message;
    }
}

rtss_status rtssi_try_runtimes(rtss_source *source, const rtssi_request *request,
                               rtssi_runtime_opener *opener, rtss_error *error)
{
    rtss_status refusal = RTSSI_NOT_HERE;
    for (const rtssi_runtime *const *runtime = rtssi_runtimes; *runtime; runtime++) {
        if (request->options.runtime != 0 && request->options.runtime != (*runtime)->code)
            continue;
        rtss_error cause = RTSS_ERROR_INIT;
        rtss_status status = opener(source, *runtime, request, &cause);
        RTSSI_STEP(source->target, "runtime %s: %s", rtss_code_word("runtime", (*runtime)->code),
                   describe_outcome(status, &cause));
        if (status == RTSS_OK || status == RTSSI_NOT_YET)
            return status;
        if (refusal == RTSSI_NOT_HERE && status != RTSSI_NOT_HERE)
            refusal = RTSSI_FAIL_AS(error, status, &cause);
    }
    return refusal;
}

rtss_status rtssi_open(rtssi_opener *opener, const void *subject, rtssi_purpose purpose,
                       const rtss_options *options, rtss_source **source, rtss_error *error)
{
    if (!source)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "the place for the source is NULL: pass one");
    *source = NULL;
    rtssi_request request = {.purpose = purpose, .last_try = true};
    rtss_status status = rtssi_take_options(options, &request, error);
    if (status != RTSS_OK)
        return status;
    rtss_source *opened = calloc(1, sizeof *opened);
    if (!opened)
        return RTSSI_FAIL_MEMORY(error);
    opened->os_fields = request.options.flags & RTSS_OPEN_OS_FIELDS;

    /* An attempt that fails must not mark the caller's error if a later one succeeds. */
    rtss_error cause = RTSS_ERROR_INIT;
    status = opener(opened, &request, subject, &cause);
    if (status != RTSS_OK) {
        rtss_close(opened);
        return RTSSI_FAIL_AS(error, status, &cause);
    }
    if (opened->target)
        rtssi_source_adopt_target(opened);
    *source = opened;
    return RTSS_OK;
}

void rtss_close(rtss_source *source)
{
    if (!source)
        return;
    drop_reader(source);
    rtssi_target_close(source->target);
    free(source);
}
