/* SPDX-License-Identifier: BSD-3-Clause */
#include "source/attach.h"

#include <inttypes.h>
#include <limits.h>

#include "target/live.h"

/* A process may be about to exec, or to load or start its runtime, until it is this old... */
#define START_UP_NS (500 * RTSSI_MS)
/* ...and for a moment at any age, because a wrapper may have only just exec'd it. */
#define EXEC_NS (20 * RTSSI_MS)
#define RETRY_SLEEP_NS (2 * RTSSI_MS)

static bool is_last_try(rtssi_purpose purpose, const rtssi_target *target, int64_t waited_ns)
{
    bool is_old = !target || rtssi_target_age_ns(target) >= START_UP_NS;
    if (purpose == RTSSI_FOR_CALLER)
        return waited_ns >= START_UP_NS || (waited_ns >= EXEC_NS && is_old);
    return purpose != RTSSI_FOR_WATCHING || is_old;
}

static bool is_transient_error(rtss_status status)
{
    return status == RTSSI_NOT_HERE || status == RTSS_ERR_BAD_DATA || status == RTSS_ERR_NO_PROCESS;
}

static rtss_status search(rtssi_target *target, const rtssi_request *request, rtssi_log log,
                          rtssi_attempt *attempt, void *context, rtss_error *error)
{
    rtss_status status = rtssi_target_begin_search(target, log, error);
    if (status == RTSS_OK)
        status = attempt(target, request, context, error);
    rtssi_target_end_search(target);
    /* If it ended or exec'd meanwhile, that is the cause, whatever the search made of it. */
    rtss_status same = rtssi_target_check(target, error);
    if (same != RTSS_OK)
        return same;
    return status == RTSSI_NOT_YET ? RTSSI_NOT_HERE : status;
}

rtss_status rtssi_attach(int64_t pid, rtssi_request *request, rtssi_attempt *attempt, void *context,
                         rtssi_target **target, rtss_error *error)
{
    *target = NULL;
    if (pid <= 0)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "%" PRId64 " is not a pid: they start at 1",
                          pid);
    if (pid > INT_MAX)
        return RTSSI_FAIL(error, RTSS_ERR_NO_PROCESS,
                          "there is no process %" PRId64 ": check the pid", pid);

    rtssi_log log = rtssi_request_log(request);
    int64_t start = rtssi_clock(CLOCK_MONOTONIC);
    for (bool is_first = true;; is_first = false) {
        int64_t waited_ns = rtssi_clock(CLOCK_MONOTONIC) - start;
        rtss_status status = rtssi_target_open_pid((int)pid, target, error);
        request->last_try = is_last_try(request->purpose, *target, waited_ns);
        /* There may be hundreds of tries, and those in the middle say nothing new. */
        log.omits_steps = !is_first && !request->last_try;
        if (status == RTSS_OK)
            status = search(*target, request, log, attempt, context, error);
        if (request->last_try || request->purpose != RTSSI_FOR_CALLER ||
            !is_transient_error(status))
            return status;
        if (is_first)
            rtssi_log_line(&log, RTSS_LOG_STEP, "it may be starting, so it is searched again");
        rtssi_target_close(*target);
        rtssi_nap(RETRY_SLEEP_NS);
    }
}
