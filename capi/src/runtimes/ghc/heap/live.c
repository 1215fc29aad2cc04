/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/live.h"

#include "table/table.h"

#define MAX_TRIES 3
/* The most memory that each job takes, as a share of the copy. A chain of small thunks is the
 * worst. */
#define MARK_PERCENT 150
#define GRAPH_PERCENT 350

typedef struct job {
    rtssi_ghc_snapshot snapshot;
    rtssi_ghc_marks *marks;
    unsigned tries;
} job;

static rtss_status try_mark(rtssi_ghc_heap *heap, void *context, rtss_error *error)
{
    job *j = context;
    const char *damage = NULL;
    rtssi_ghc_marks_release(j->marks);
    rtss_status status = rtssi_ghc_snapshot_take(&j->snapshot, error);
    if (status == RTSS_OK)
        status = rtssi_ghc_mark(&j->snapshot, j->marks, &damage, error);
    if (status != RTSS_OK || !damage)
        return status;
    /* We may have stopped the runtime while it was rearranging a thread or starting a GC. */
    if (rtssi_target_identity(heap->target)->is_running && ++j->tries < MAX_TRIES)
        return RTSS_ERR_ABSENT;
    return rtssi_ghc_heap_refuse(heap, damage, error);
}

rtss_status rtssi_ghc_find_live(rtssi_ghc_heap *heap, rtssi_ghc_marks *marks, rtss_table *table,
                                rtss_error *error)
{
    job j = {.snapshot = {.copy = {.heap = heap},
                          .memory_percent = marks->wants_graph ? GRAPH_PERCENT : MARK_PERCENT},
             .marks = marks};
    rtss_status status = rtssi_ghc_heap_retry(heap, try_mark, &j, error);
    rtssi_table_set(table, "paused_ns", (uint64_t)j.snapshot.paused_ns);
    rtssi_ghc_snapshot_release(&j.snapshot);
    return status;
}

rtss_status rtssi_ghc_count_live(rtssi_ghc_heap *heap, rtss_table *table, rtss_error *error)
{
    rtssi_ghc_marks marks = {0};
    rtss_status status = rtssi_ghc_find_live(heap, &marks, table, error);
    rtssi_table_set_text(table, "method", "live");
    if (status == RTSS_OK)
        status = rtssi_ghc_tally_to_table(&marks.tally, heap, table, error);
    rtssi_ghc_marks_release(&marks);
    return status;
}
