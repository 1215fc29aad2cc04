/* SPDX-License-Identifier: BSD-3-Clause */
/* How much room Go's collector needs. Its own limit is soft, and ends no process. */
#include "source/model.h"

/* The heap doubles between GCs, as with the default GOGC, unless GOMEMLIMIT holds it down. */
static double cost(const rtss_stats *stats)
{
    bool is_held_down =
        stats->heap_limit_bytes && stats->heap_limit_bytes < stats->process_memory_limit_bytes;
    return is_held_down ? 1.1 : 2;
}

const rtssi_model rtssi_go_model = {
    .cost = cost,
    .heap_is_resident = true,
    .advice =
        {
            .outside_heap = "Look at memory from cgo, and at mapped files.",
            .soft_limit = "Raise GOMEMLIMIT to well above the live data, or keep less data.",
            .other_tool = "`go tool pprof` shows the heap and the goroutines of a program that "
                          "imports net/http/pprof.",
        },
};
