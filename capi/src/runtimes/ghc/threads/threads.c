/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/threads/threads.h"

#include <stdlib.h>

#include "runtimes/ghc/threads/survey.h"
#include "table/table.h"

static int by_state_and_label(const void *left, const void *right)
{
    const rtssi_ghc_thread *a = left;
    const rtssi_ghc_thread *b = right;
    int order = strcmp(rtssi_ghc_state_of(a->wait), rtssi_ghc_state_of(b->wait));
    return order ? order : (a->label > b->label) - (a->label < b->label);
}

static void add_rows(rtssi_ghc_survey *s, rtss_table *table)
{
    if (s->count > 0)
        qsort(s->threads, s->count, sizeof *s->threads, by_state_and_label);
    for (size_t first = 0, end = 0; first < s->count; first = end) {
        uint64_t stack_bytes = 0;
        for (; end < s->count && by_state_and_label(&s->threads[first], &s->threads[end]) == 0;
             end++)
            stack_bytes += s->threads[end].stack_bytes;
        rtssi_table_add_row(table);
        rtssi_table_set_text(table, "state", rtssi_ghc_state_of(s->threads[first].wait));
        rtssi_table_set_text(table, "label",
                             rtssi_text_at(&s->reader->texts, s->threads[first].label));
        rtssi_table_set(table, "count", end - first);
        rtssi_table_set(table, "stack_bytes", stack_bytes);
    }
    rtssi_table_sort(table, "count");
    rtssi_table_set(table, "total", s->count);
}

rtss_status rtssi_ghc_count_threads(rtssi_ghc_heap *heap, rtss_table *table, rtss_error *error)
{
    rtssi_ghc_survey s = {.reader = rtssi_ghc_thread_reader_new(heap, false)};
    rtss_status status = s.reader ? rtssi_ghc_take_survey(&s, error) : RTSSI_FAIL_MEMORY(error);
    if (status == RTSS_OK)
        add_rows(&s, table);
    if (!heap->layout->tso_label)
        rtssi_table_note(table, "Labels can be read only from GHC 9.6 on.");
    rtssi_ghc_thread_reader_free(s.reader);
    free(s.threads);
    return status;
}
