/* SPDX-License-Identifier: BSD-3-Clause */
/* Choosing the runtime to read in this process. Only its callers link dlopen(). */
#include "linux/fork.h"
#include "source/open.h"
#include "target/live.h"

#define SKIP_RUNTIME(runtime)
#define LIST_OWN_READER(runtime, reader) {&(runtime), &(reader)},

static const struct {
    const rtssi_runtime *runtime;
    const rtssi_reader *reader;
} own_readers[] = {RTSSI_EACH_RUNTIME(SKIP_RUNTIME, LIST_OWN_READER)};

static rtss_status open_own_reader(rtss_source *source, const rtssi_runtime *runtime,
                                   const rtssi_request *request, rtss_error *error)
{
    for (size_t i = 0; i < RTSSI_COUNT(own_readers); i++) {
        const rtssi_reader *reader = own_readers[i].reader;
        bool misses_gcs = (request->options.flags & RTSS_OPEN_EVERY_GC) && !reader->read_gc;
        if (own_readers[i].runtime == runtime && !misses_gcs)
            return rtssi_open_reader(source, runtime, reader, (rtssi_opening){.request = request},
                                     error);
    }
    return RTSSI_NOT_HERE;
}

static rtss_status open_self(rtss_source *source, rtssi_request *request, const void *subject,
                             rtss_error *error)
{
    (void)subject;
    if (!rtssi_count_forks())
        return RTSSI_FAIL_MEMORY(error);
    source->subject = RTSSI_THIS_PROCESS;
    source->fork_count = rtssi_fork_count;
    source->target = rtssi_target_open_self();
    if (!source->target)
        return RTSSI_FAIL_MEMORY(error);
    /* Without /proc the map stays empty, and the readers do without. */
    rtssi_target_begin_search(source->target, rtssi_request_log(request), NULL);
    rtss_status status = rtssi_try_runtimes(source, request, open_own_reader, error);
    rtssi_target_end_search(source->target);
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
    return rtssi_open(open_self, NULL, RTSSI_FOR_CALLER, options, source, error);
}
