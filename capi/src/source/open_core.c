/* SPDX-License-Identifier: BSD-3-Clause */
/* Choosing the runtime to read in a core file. */
#include "source/open.h"
#include "target/core.h"

typedef struct core_paths {
    const char *core, *program;
} core_paths;

static rtss_status open_runtime(rtss_source *source, const rtssi_runtime *runtime,
                                const rtssi_request *request, rtss_error *error)
{
    if (!runtime->reads_cores)
        return RTSSI_NOT_HERE;
    return rtssi_open_reader(source, runtime, runtime->process_reader,
                             (rtssi_opening){.request = request}, error);
}

static rtss_status open_core(rtss_source *source, rtssi_request *request, const void *subject,
                             rtss_error *error)
{
    const core_paths *paths = subject;
    if (!paths->core)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "the path is NULL: pass one");
    source->subject = RTSSI_CORE_FILE;
    source->os_fields = false;
    rtssi_log log = rtssi_request_log(request);
    rtss_status status =
        rtssi_target_open_core(paths->core, paths->program, log, &source->target, error);
    if (status != RTSS_OK)
        return status;
    status = rtssi_target_begin_search(source->target, log, error);
    if (status == RTSS_OK)
        status = rtssi_try_runtimes(source, request, open_runtime, error);
    rtssi_target_end_search(source->target);
    if (status == RTSSI_NOT_HERE)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "process %d (%s) has no runtime that can be read from a core: read it by "
                          "pid while it runs",
                          RTSSI_PID_AND_NAME(source->target));
    return status;
}

rtss_status rtss_open_core(const char *path, const char *program, const rtss_options *options,
                           rtss_source **source, rtss_error *error)
{
    return rtssi_open(open_core, &(core_paths){path, program}, RTSSI_FOR_CALLER, options, source,
                      error);
}
