/* SPDX-License-Identifier: BSD-3-Clause */
/* Choosing the runtime to read in another process. */
#include <inttypes.h>
#include <limits.h>

#include "source/open.h"

/* A process may be about to exec, or to load or start its runtime, until it is this old... */
#define START_UP_NS (500 * RTSSI_MS)
/* ...and for a moment at any age, because a wrapper may have only just exec'd it. */
#define EXEC_NS (20 * RTSSI_MS)
#define RETRY_SLEEP_NS (2 * RTSSI_MS)

/* In order of preference. Poly/ML is ruled out at a glance, and GHC only by a search. */
static const rtssi_reader *const readers[] = {&rtssi_polyml_reader, &rtssi_ghc_reader,
                                              &rtssi_native_reader, NULL};

static rtss_status try_process(rtss_source *source, rtssi_request *request, int64_t waited_ns,
                               rtss_error *error)
{
    rtss_status status = rtssi_process_open(&source->process, (pid_t)request->pid, error);
    request->last_try =
        waited_ns >= START_UP_NS ||
        (waited_ns >= EXEC_NS && rtssi_process_age_ns(&source->process) >= START_UP_NS);
    if (status != RTSS_OK)
        return status;
    status = rtssi_try_readers(source, request, error);
    /* If it ended or exec'd meanwhile, that is the cause, whatever the readers made of it. */
    rtss_status same = rtssi_process_check(&source->process, error);
    return same == RTSS_OK ? status : same;
}

static bool may_pass(rtss_status status)
{
    return status == RTSSI_NOT_HERE || status == RTSS_ERR_BAD_DATA || status == RTSS_ERR_NO_PROCESS;
}

static rtss_status explain_absence(const rtssi_process *process, const rtss_options *wanted,
                                   rtss_error *error)
{
    if (wanted->runtime == RTSS_RUNTIME_NATIVE)
        return RTSSI_FAIL(
            error, RTSS_ERR_NO_STATS,
            "process %d (%s) exports no recorder%s%.40s: if it has one, start it with "
            "RTSSTATS_EXPORT=1",
            process->pid, process->name, wanted->recorder ? " named " : "",
            wanted->recorder ? wanted->recorder : "");
    if (wanted->runtime != 0)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "process %d (%s) has no %s runtime: leave the choice of runtime open",
                          process->pid, process->name, rtss_code_word("runtime", wanted->runtime));
    return RTSSI_FAIL(
        error, RTSS_ERR_NO_STATS,
        "process %d (%s) is not a GHC program or Poly/ML, and exports no recorder: if it is a "
        "wrapper, give its child's pid; if it has a recorder, set RTSSTATS_EXPORT=1",
        process->pid, process->name);
}

rtss_status rtssi_attach_pid(rtss_source *source, rtssi_request *request, rtss_error *error)
{
    if (request->pid <= 0)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "%" PRId64 " is not a pid: they start at 1",
                          request->pid);
    if (request->pid > INT_MAX)
        return RTSSI_FAIL(error, RTSS_ERR_NO_PROCESS,
                          "there is no process %" PRId64 ": check the pid", request->pid);

    int64_t start = rtssi_clock(CLOCK_MONOTONIC);
    for (;;) {
        int64_t waited = rtssi_clock(CLOCK_MONOTONIC) - start;
        rtss_status status = try_process(source, request, waited, error);
        if (request->last_try && status == RTSSI_NOT_HERE)
            return explain_absence(&source->process, &request->options, error);
        if (request->last_try || !may_pass(status))
            return status;
        rtssi_drop_reader(source);
        rtssi_process_close(&source->process);
        rtssi_nap(RETRY_SLEEP_NS);
    }
}

rtss_status rtss_open_pid(int64_t pid, const rtss_options *options, rtss_source **source,
                          rtss_error *error)
{
    return rtssi_open(rtssi_attach_pid, (rtssi_request){.pid = pid, .readers = readers}, options,
                      source, error);
}

static rtss_status attach_at_once(rtss_source *source, rtssi_request *request, rtss_error *error)
{
    int64_t waited_ns = request->purpose == RTSSI_FOR_WATCHING ? EXEC_NS : START_UP_NS;
    return try_process(source, request, waited_ns, error);
}

rtss_status rtssi_open_pid_for(rtssi_purpose purpose, int64_t pid, const rtss_options *options,
                               rtss_source **source, rtss_error *error)
{
    rtssi_request request = {.purpose = purpose, .pid = pid, .readers = readers};
    return rtssi_open(attach_at_once, request, options, source, error);
}
