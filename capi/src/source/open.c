/* SPDX-License-Identifier: BSD-3-Clause */
/* Choosing the runtime to read in a process. */
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#include "source/ghc/layout.h"
#include "source/source.h"

/* A process may be about to exec, or to load or start its runtime, until it is this old... */
#define START_UP_NS (500 * RTSSI_MS)
/* ...and for a moment at any age, because a wrapper may have only just exec'd it. */
#define EXEC_NS (20 * RTSSI_MS)
#define RETRY_SLEEP_NS (2 * RTSSI_MS)

/* In order of preference. */
static const rtssi_reader *const readers[] = {&rtssi_ghc_reader};

static rtss_status take_options(const rtss_options *theirs, rtss_options *ours, rtss_error *error)
{
    rtss_status status = rtssi_import_sized("rtss_options", theirs, ours, sizeof *ours, error);
    if (status != RTSS_OK)
        return status;
    if (ours->flags & ~(uint32_t)RTSS_OS_FIELDS || ours->reserved != 0)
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
    return RTSS_OK;
}

/* The first runtime that opens; or else the first refusal from one that is there. */
static rtss_status try_readers(rtss_source *source, const rtssi_request *request, rtss_error *error)
{
    rtss_status refusal = RTSSI_NOT_HERE;
    for (size_t i = 0; i < RTSSI_COUNT(readers); i++) {
        if (request->options.runtime != 0 && request->options.runtime != readers[i]->runtime)
            continue;
        source->reader = readers[i];
        rtss_status status =
            readers[i]->open(source, request, refusal == RTSSI_NOT_HERE ? error : NULL);
        if (status == RTSS_OK)
            return RTSS_OK;
        if (refusal == RTSSI_NOT_HERE)
            refusal = status;
        if (source->state)
            readers[i]->close(source->state);
        source->state = NULL;
        source->version[0] = '\0';
    }
    return refusal;
}

static rtss_status try_process(rtss_source *source, pid_t pid, rtssi_request *request,
                               int64_t waited_ns, rtss_error *error)
{
    rtss_status status = rtssi_process_open(&source->process, pid, error);
    request->last_try =
        waited_ns >= START_UP_NS ||
        (waited_ns >= EXEC_NS && rtssi_process_age_ns(&source->process) >= START_UP_NS);
    if (status != RTSS_OK)
        return status;
    status = try_readers(source, request, error);
    /* If it ended or exec'd meanwhile, that is the cause, whatever the readers made of it. */
    rtss_status same = rtssi_process_check(&source->process, error);
    return same == RTSS_OK ? status : same;
}

static bool may_pass(rtss_status status)
{
    return status == RTSSI_NOT_HERE || status == RTSS_ERR_BAD_DATA || status == RTSS_ERR_NO_PROCESS;
}

static rtss_status attach(rtss_source *source, pid_t pid, rtssi_request *request, rtss_error *error)
{
    int64_t start = rtssi_clock(CLOCK_MONOTONIC);
    for (;;) {
        int64_t waited = rtssi_clock(CLOCK_MONOTONIC) - start;
        rtss_status status = try_process(source, pid, request, waited, error);
        if (request->last_try || !may_pass(status))
            return status;
        if (source->state)
            source->reader->close(source->state);
        source->state = NULL;
        rtssi_process_close(&source->process);
        rtssi_nap(RETRY_SLEEP_NS);
    }
}

static rtss_status explain_absence(const rtssi_process *process, uint64_t wanted, rtss_error *error)
{
    if (wanted != 0)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "process %d (%s) has no %s runtime: leave the choice of runtime open",
                          process->pid, process->name, rtss_code_word("runtime", wanted));
    return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                      "process %d (%s) is not a GHC program: if it is a wrapper, give the "
                      "pid of its child",
                      process->pid, process->name);
}

rtss_status rtss_open_pid(int64_t pid, const rtss_options *options, rtss_source **source,
                          rtss_error *error)
{
    if (!source)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "the place for the source is NULL: pass one");
    *source = NULL;
    rtssi_request request;
    rtss_status status = take_options(options, &request.options, error);
    if (status != RTSS_OK)
        return status;
    if (pid <= 0)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "%" PRId64 " is not a pid: they start at 1",
                          pid);
    if (pid > INT_MAX)
        return RTSSI_FAIL(error, RTSS_ERR_NO_PROCESS,
                          "there is no process %" PRId64 ": check the pid", pid);

    rtss_source *opened = calloc(1, sizeof *opened);
    if (!opened)
        return RTSSI_FAIL_MEMORY(error);
    /* An attempt that fails must not mark the caller's error if a later one succeeds. */
    rtss_error cause = RTSS_ERROR_INIT;
    status = attach(opened, (pid_t)pid, &request, &cause);
    if (status == RTSSI_NOT_HERE)
        status = explain_absence(&opened->process, request.options.runtime, &cause);
    if (status != RTSS_OK) {
        rtss_close(opened);
        return RTSSI_FAIL(error, status, "%s", cause.message);
    }

    opened->os_fields = request.options.flags & RTSS_OS_FIELDS;
    if (opened->os_fields)
        rtssi_usage_init(&opened->usage, &opened->process);
    *source = opened;
    return RTSS_OK;
}
