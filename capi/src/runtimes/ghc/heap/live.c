/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/live.h"

#include "table/table.h"

#define MAX_TRIES 3

typedef struct job {
    rtssi_ghc_snapshot snapshot;
    rtssi_ghc_ledger *ledger;
    unsigned tries;
} job;

static rtss_status try_mark(rtssi_ghc_heap *heap, void *context, rtss_error *error)
{
    job *j = context;
    const char *damage = NULL;
    rtssi_ghc_ledger_release(j->ledger);
    rtss_status status = rtssi_ghc_snapshot_take(&j->snapshot, error);
    if (status == RTSS_OK)
        status = rtssi_ghc_mark(&j->snapshot, j->ledger, &damage, error);
    if (status != RTSS_OK || !damage)
        return status;
    /* We may have stopped the runtime while it was rearranging a thread or starting a GC. */
    if (rtssi_target_identity(heap->target)->is_running && ++j->tries < MAX_TRIES)
        return RTSS_ERR_ABSENT;
    return rtssi_ghc_heap_refuse(heap, damage, error);
}

rtss_status rtssi_ghc_find_live(rtssi_ghc_heap *heap, rtssi_ghc_ledger *ledger, rtss_table *table,
                                rtss_error *error)
{
    job j = {.snapshot = {.copy = {.heap = heap}}, .ledger = ledger};
    rtss_status status = rtssi_ghc_heap_retry(heap, try_mark, &j, error);
    rtssi_table_set(table, "paused_ns", (uint64_t)j.snapshot.paused_ns);
    if (j.snapshot.taken_unix_ns > 0)
        rtssi_table_set(table, "sampled_unix_ns", (uint64_t)j.snapshot.taken_unix_ns);
    rtssi_ghc_snapshot_release(&j.snapshot);
    return status;
}

rtss_status rtssi_ghc_count_live(rtssi_ghc_heap *heap, rtss_table *table, rtss_error *error)
{
    rtssi_ghc_ledger ledger = {.heap = heap};
    rtss_status status = rtssi_ghc_find_live(heap, &ledger, table, error);
    rtssi_table_set_text(table, "method", "live");
    if (status == RTSS_OK)
        status = rtssi_ghc_tally_to_table(&ledger.tally, heap, table, error);
    rtssi_ghc_ledger_release(&ledger);
    return status;
}
