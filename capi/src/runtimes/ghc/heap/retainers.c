/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/retainers.h"

#include <stdlib.h>

#include "runtimes/ghc/heap/live.h"
#include "table/table.h"

static rtss_status fill_table(rtssi_ghc_ledger *ledger, rtss_table *table, rtss_error *error)
{
    rtssi_ghc_heap *heap = ledger->heap;
    rtssi_table_set(table, "total_bytes", ledger->total_bytes);
    if (heap->series->thread_count > 0)
        rtssi_table_set(table, "transient_bytes", ledger->transient_bytes);
    if (!rtssi_paths_to_table(&ledger->paths, ledger->total_bytes, table))
        return RTSSI_FAIL_MEMORY(error);
    if (heap->options->of && rtss_table_row_count(table) == 0)
        rtssi_table_note(table, "No live object is named %.200s. The live census lists the names.",
                         heap->options->of);
    rtssi_ghc_names_note(heap->names, table);
    return RTSS_OK;
}

rtss_status rtssi_ghc_find_retainers(rtssi_ghc_heap *heap, rtss_table *table, rtss_error *error)
{
    rtssi_ghc_ledger ledger = {.heap = heap, .wants_paths = true};
    rtss_status status = rtssi_ghc_find_live(heap, &ledger, table, error);
    if (status == RTSS_OK)
        status = fill_table(&ledger, table, error);
    if (status == RTSS_OK) {
        free(heap->series->threads);
        heap->series->threads = ledger.threads;
        heap->series->thread_count = ledger.thread_count;
        ledger.threads = NULL;
    }
    rtssi_ghc_ledger_release(&ledger);
    return status;
}
