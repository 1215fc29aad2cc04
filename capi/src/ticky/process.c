/* SPDX-License-Identifier: BSD-3-Clause */
/* Reading the ticky counters of another process, whichever kind it has. */
#include "linux/shared.h"
#include "record/ticks.h"
#include "source/open.h"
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

/* Opening a source does the waiting and the checks that every read by pid needs. */
static rtss_status open_counters(rtss_source *source, const rtssi_request *request,
                                 rtss_error *error)
{
    rtssi_process *process = &source->process;
    struct search search = {rtssi_ticky_new(), rtssi_process_inner_pid(process), RTSSI_NOT_HERE,
                            error};
    if (!search.ticky)
        return RTSSI_FAIL_MEMORY(error);
    uint32_t wanted = request->options.runtime;
    rtss_status status = RTSS_OK;
    if (wanted == 0 || wanted == RTSS_RUNTIME_NATIVE)
        status = rtssi_shared_find(process, RTSSI_TICKS_FILE_NAME, RTSSI_TICKS_SIZE, consider,
                                   &search, error);
    if (status == RTSS_OK)
        status = search.status;
    if (status == RTSSI_NOT_HERE && (wanted == 0 || wanted == RTSS_RUNTIME_GHC))
        status = rtssi_ticky_read_ghc(search.ticky, process, request->options.ghc_layout, error);
    if (status == RTSSI_NOT_HERE)
        status = RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                            "process %d (%s) is not a GHC program and exports no ticky counters: "
                            "if it has some, start it with RTSSTATS_EXPORT=1",
                            process->pid, process->name);

    rtss_ticky *ticky;
    status = rtssi_ticky_finish(search.ticky, status, &ticky, error);
    source->state = ticky;
    return status == RTSS_ERR_NO_STATS && !request->last_try ? RTSSI_NOT_YET : status;
}

static void close_counters(void *state)
{
    rtss_ticky_free(state);
}

rtss_status rtss_ticky_read_pid(int64_t pid, const rtss_options *options, rtss_ticky **ticky,
                                rtss_error *error)
{
    static const rtssi_reader reader = {.open = open_counters, .close = close_counters};
    static const rtssi_reader *const readers[] = {&reader, NULL};
    if (!ticky)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "the result's place is NULL: pass one");
    *ticky = NULL;
    rtss_source *source;
    rtss_status status = rtssi_open(
        rtssi_attach_pid, (rtssi_request){.pid = pid, .readers = readers}, options, &source, error);
    if (status == RTSS_OK) {
        *ticky = source->state;
        source->state = NULL;
        rtss_close(source);
    }
    return status;
}
