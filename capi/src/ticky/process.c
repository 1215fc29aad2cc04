/* SPDX-License-Identifier: BSD-3-Clause */
/* Reading the ticky counters of another process, whichever kind it has. */
#include "record/ticks.h"
#include "source/attach.h"
#include "source/open.h"
#include "target/live.h"
#include "ticky/ghc.h"

struct search {
    rtss_ticky *ticky;
    uint64_t pid;
    rtss_status status;
    rtss_error *error;
};

static bool consider(const rtssi_shared_found *found, void *context)
{
    struct search *search = context;
    const rtssi_ticks_header *header = found->address;
    /* A child has its parent's counters until its fork handlers have run, if they ever do. */
    if (search->status != RTSSI_NOT_HERE ||
        (header && found->size >= sizeof *header && header->pid != search->pid))
        return false;
    search->status =
        found->fault
            ? RTSSI_FAIL(search->error, RTSS_ERR_BAD_DATA,
                         "the memory of the ticky counters is refused, as %s", found->fault)
            : rtssi_ticky_parse_ticks(search->ticky, header, found->size, search->error);
    return false;
}

static rtss_status read_counters(rtssi_target *target, const rtssi_request *request, void *context,
                                 rtss_error *error)
{
    rtss_ticky **ticky = context;
    rtss_ticky_free(*ticky);
    *ticky = NULL;
    struct search search = {rtssi_ticky_new(), rtssi_target_inner_pid(target), RTSSI_NOT_HERE,
                            error};
    if (!search.ticky)
        return RTSSI_FAIL_MEMORY(error);
    uint32_t wanted = request->options.runtime;
    rtss_status status = RTSS_OK;
    if (wanted == 0 || wanted == RTSS_RUNTIME_NATIVE)
        status = rtssi_target_find_shared(target, RTSSI_TICKS_FILE_NAME, RTSSI_TICKS_SIZE, consider,
                                          &search, error);
    if (status == RTSS_OK)
        status = search.status;
    if (status == RTSSI_NOT_HERE && (wanted == 0 || wanted == RTSS_RUNTIME_GHC))
        status = rtssi_ticky_read_ghc(search.ticky, target, request->options.ghc_layout, error);
    if (status == RTSSI_NOT_HERE)
        status = RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                            "process %d (%s) is not a GHC program and exports no ticky counters: "
                            "if it has some, start it with RTSSTATS_EXPORT=1",
                            RTSSI_PID_AND_NAME(target));

    status = rtssi_ticky_finish(search.ticky, status, ticky, error);
    return status == RTSS_ERR_NO_STATS && !request->last_try ? RTSSI_NOT_YET : status;
}

rtss_status rtss_ticky_read_pid(int64_t pid, const rtss_options *options, rtss_ticky **ticky,
                                rtss_error *error)
{
    if (!ticky)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "the result's place is NULL: pass one");
    *ticky = NULL;
    rtssi_request request = {.purpose = RTSSI_FOR_CALLER};
    rtss_status status = rtssi_take_options(options, &request, error);
    if (status != RTSS_OK)
        return status;

    /* An attempt that fails must not mark the caller's error if a later one succeeds. */
    rtss_error cause = RTSS_ERROR_INIT;
    rtssi_target *target;
    status = rtssi_attach(pid, &request, read_counters, ticky, &target, &cause);
    rtssi_target_close(target);
    if (status == RTSS_OK)
        return RTSS_OK;
    rtss_ticky_free(*ticky);
    *ticky = NULL;
    return RTSSI_FAIL_AS(error, status, &cause);
}
