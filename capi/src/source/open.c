/* SPDX-License-Identifier: BSD-3-Clause */
#include "source/open.h"

#include <inttypes.h>
#include <stdlib.h>

#include "source/ghc/layout.h"

static rtss_status take_options(const rtss_options *theirs, rtss_options *ours, rtss_error *error)
{
    rtss_status status = rtssi_import_sized("rtss_options", theirs, ours, sizeof *ours, error);
    if (status != RTSS_OK)
        return status;
    if (ours->flags & ~(uint32_t)RTSS_OPEN_OS_FIELDS || ours->reserved != 0)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "the options have flags (0x%" PRIx32 ") that this librtsstats does not "
                          "know: clear them, or upgrade the library",
                          ours->flags);
    if (ours->runtime != 0 && !rtss_code_word("runtime", ours->runtime))
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "the options ask for runtime %" PRIu32 ": use an RTSS_RUNTIME_ code or 0",
                          ours->runtime);
    if (ours->ghc_layout && !rtssi_ghc_layout_named(ours->ghc_layout))
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "there is no GHC layout '%.40s': use one of %s",
                          ours->ghc_layout, rtssi_ghc_layout_names);
    if (ours->recorder && ours->runtime != 0 && ours->runtime != RTSS_RUNTIME_NATIVE)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "the options name both a recorder and another runtime: leave one out");
    if (ours->recorder)
        ours->runtime = RTSS_RUNTIME_NATIVE;
    return RTSS_OK;
}

void rtssi_drop_reader(rtss_source *source)
{
    if (source->state)
        source->reader->close(source->state);
    source->state = NULL;
    source->version[0] = '\0';
}

rtss_status rtssi_try_readers(rtss_source *source, const rtssi_request *request, rtss_error *error)
{
    rtss_status refusal = RTSSI_NOT_HERE;
    for (const rtssi_reader *const *readers = request->readers; *readers; readers++) {
        if (request->options.runtime != 0 && (*readers)->runtime != 0 &&
            request->options.runtime != (*readers)->runtime)
            continue;
        source->reader = *readers;
        rtss_status status =
            source->reader->open(source, request, refusal == RTSSI_NOT_HERE ? error : NULL);
        if (status == RTSS_OK)
            return RTSS_OK;
        rtssi_drop_reader(source);
        if (status == RTSSI_NOT_YET)
            return RTSSI_NOT_HERE;
        if (refusal == RTSSI_NOT_HERE)
            refusal = status;
    }
    return refusal;
}

rtss_status rtssi_open(rtssi_attacher *attach, rtssi_request request, const rtss_options *options,
                       rtss_source **source, rtss_error *error)
{
    if (!source)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "the place for the source is NULL: pass one");
    *source = NULL;
    rtss_status status = take_options(options, &request.options, error);
    if (status != RTSS_OK)
        return status;
    rtss_source *opened = calloc(1, sizeof *opened);
    if (!opened)
        return RTSSI_FAIL_MEMORY(error);
    opened->process = RTSSI_PROCESS_NONE;
    opened->os_fields = request.options.flags & RTSS_OPEN_OS_FIELDS;

    /* An attempt that fails must not mark the caller's error if a later one succeeds. */
    rtss_error cause = RTSS_ERROR_INIT;
    status = attach(opened, &request, &cause);
    if (status != RTSS_OK) {
        rtss_close(opened);
        return RTSSI_FAIL_AS(error, status, &cause);
    }
    if (opened->os_fields)
        rtssi_usage_init(&opened->usage, &opened->process);
    *source = opened;
    return RTSS_OK;
}

void rtss_close(rtss_source *source)
{
    if (!source)
        return;
    rtssi_drop_reader(source);
    rtssi_process_close(&source->process);
    free(source);
}
