/* SPDX-License-Identifier: BSD-3-Clause */
/* Choosing the runtime to read in this process. Only its callers link dlopen(). */
#include "linux/fork.h"
#include "source/open.h"

/* In order of preference. */
static const rtssi_reader *const readers[] = {&rtssi_own_ghc_reader, &rtssi_own_native_reader,
                                              NULL};

static rtss_status attach(rtss_source *source, rtssi_request *request, rtss_error *error)
{
    if (!rtssi_count_forks())
        return RTSSI_FAIL_MEMORY(error);
    source->subject = RTSSI_THIS_PROCESS;
    rtssi_source_open_self(source);
    rtss_status status = rtssi_try_readers(source, request, error);
    if (!source->os_fields)
        rtssi_process_close(&source->process);
    if (status != RTSSI_NOT_HERE)
        return status;
    if (request->options.recorder)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "this process has no recorder named '%.40s': create it first",
                          request->options.recorder);
    return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                      "this process has no GHC runtime or recorder%s: create one with "
                      "rtss_recorder_create(), or in Python call rtsstats.cpython.enable()",
                      request->options.runtime ? " of the kind asked for" : "");
}

rtss_status rtss_open_self(const rtss_options *options, rtss_source **source, rtss_error *error)
{
    return rtssi_open(attach, (rtssi_request){.readers = readers, .last_try = true}, options,
                      source, error);
}
