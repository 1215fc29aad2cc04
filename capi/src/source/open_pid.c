/* SPDX-License-Identifier: BSD-3-Clause */
/* Choosing the runtime to read in another process. */
#include <stdio.h>

#include "source/attach.h"
#include "source/open.h"

static rtss_status open_in_process(rtss_source *source, const rtssi_runtime *runtime,
                                   const rtssi_request *request, rtss_error *error)
{
    return rtssi_open_reader(source, runtime, runtime->process_reader,
                             (rtssi_opening){.request = request}, error);
}

/* For a runtime that is known to be there, and that does not hold its collections itself. */
static rtss_status open_its_recorder(rtss_source *source, const rtssi_runtime *runtime,
                                     const rtssi_request *request, rtss_error *error)
{
    rtssi_request for_recorder = *request;
    for_recorder.options.recorder = runtime->recorder_name;
    rtss_status status = runtime->recorder_name
                             ? open_in_process(source, &rtssi_native_runtime, &for_recorder, error)
                             : RTSSI_NOT_HERE;
    if (status != RTSSI_NOT_HERE)
        return status;
    const char *hint = runtime->hints.misses_gcs;
    return RTSSI_FAIL(error, RTSS_ERR_NO_STATS, "%s",
                      hint ? hint : "this runtime describes no single collection");
}

static rtss_status open_runtime(rtss_source *source, const rtssi_runtime *runtime,
                                const rtssi_request *request, rtss_error *error)
{
    bool needs_recorder =
        (request->options.flags & RTSS_OPEN_EVERY_GC) && !runtime->process_reader->read_gc;
    rtss_status status = RTSS_OK;
    if (!needs_recorder || request->options.runtime == 0)
        status = open_in_process(source, runtime, request, error);
    return status == RTSS_OK && needs_recorder ? open_its_recorder(source, runtime, request, error)
                                               : status;
}

static rtss_status try_runtimes(rtssi_target *target, const rtssi_request *request, void *source,
                                rtss_error *error)
{
    (void)target; /* It is the source's. */
    return rtssi_try_runtimes(source, request, open_runtime, error);
}

/* Such as "a GHC program, Poly/ML or a JVM". */
static void list_titles(char *text, size_t capacity)
{
    size_t length = 0;
    const rtssi_runtime *runtime;
    for (uint64_t code = 1; (runtime = rtssi_runtime_of(code)) && length < capacity; code++) {
        const char *separator = rtssi_runtime_of(code + 1) ? ", " : " or ";
        if (runtime->title)
            length += (size_t)snprintf(text + length, capacity - length, "%s%s",
                                       length > 0 ? separator : "", runtime->title);
    }
}

static rtss_status explain_absence(const rtssi_target *target, const rtss_options *wanted,
                                   rtss_error *error)
{
    if (wanted->runtime == RTSS_RUNTIME_NATIVE)
        return RTSSI_FAIL(
            error, RTSS_ERR_NO_STATS,
            "process %d (%s) exports no recorder%s%.40s: if it has one, start it with "
            "RTSSTATS_EXPORT=1",
            RTSSI_PID_AND_NAME(target), wanted->recorder ? " named " : "",
            wanted->recorder ? wanted->recorder : "");
    if (wanted->runtime != 0)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "process %d (%s) has no %s runtime: leave the choice of runtime open",
                          RTSSI_PID_AND_NAME(target), rtss_code_word("runtime", wanted->runtime));
    char titles[200] = "";
    list_titles(titles, sizeof titles);
    return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                      "process %d (%s) is not %s, and exports no recorder: if it is a wrapper, "
                      "give its child's pid; if it has a recorder, set RTSSTATS_EXPORT=1",
                      RTSSI_PID_AND_NAME(target), titles);
}

static rtss_status open_pid(rtss_source *source, rtssi_request *request, const void *pid,
                            rtss_error *error)
{
    rtss_status status =
        rtssi_attach(*(const int64_t *)pid, request, try_runtimes, source, &source->target, error);
    if (status == RTSSI_NOT_HERE && request->purpose == RTSSI_FOR_CALLER)
        return explain_absence(source->target, &request->options, error);
    return status;
}

rtss_status rtssi_open_pid_for(rtssi_purpose purpose, int64_t pid, const rtss_options *options,
                               rtss_source **source, rtss_error *error)
{
    return rtssi_open(open_pid, &pid, purpose, options, source, error);
}

rtss_status rtss_open_pid(int64_t pid, const rtss_options *options, rtss_source **source,
                          rtss_error *error)
{
    return rtssi_open_pid_for(RTSSI_FOR_CALLER, pid, options, source, error);
}
