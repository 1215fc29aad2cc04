/* SPDX-License-Identifier: BSD-3-Clause */
/* The table `stacks` for people. */
#include <inttypes.h>

#include "format/format.h"
#include "format/tables.h"

#define IDS_SHOWN 6
/* A stack is worth a word from this size on. */
#define DEEP_BYTES (UINT64_C(256) * 1024)

static void print_threads(FILE *out, const rtss_table *table, size_t row)
{
    uint64_t count = rtssi_number_in(table, "count", row);
    const char *ids = rtssi_text_in(table, "threads", row);
    const char *label = rtssi_text_in(table, "label", row);
    size_t length = strcspn(ids, " ");
    for (int i = 1; i < IDS_SHOWN && ids[length]; i++)
        length += 1 + strcspn(ids + length + 1, " ");
    if (count == 1)
        fprintf(out, "Thread %s", ids);
    else
        fprintf(out, "%" PRIu64 " threads (%.*s%s)", count, (int)length, ids,
                ids[length] ? " ..." : "");
    if (*label)
        fprintf(out, " \"%s\"", label);
}

static void print_heading(FILE *out, const rtss_table *table, size_t row)
{
    const char *wait = rtssi_text_in(table, "waits_for", row);
    const char *holder = rtssi_text_in(table, "held_by", row);
    uint64_t count = rtssi_number_in(table, "count", row);
    uint64_t bytes = rtssi_number_in(table, "stack_bytes", row);
    fputs(rtssi_number_in(table, "deadlocked", row)    ? "DEADLOCK: "
          : rtssi_number_in(table, "holds_up_gc", row) ? "HOLDS UP A GC: "
                                                       : "",
          out);
    print_threads(out, table, row);
    if (*wait)
        fprintf(out, " wait%s for %s", count == 1 ? "s" : "", wait);
    else
        fprintf(out, ": %s", rtssi_text_in(table, "state", row));
    if (*holder && strncmp(wait, "thread ", strlen("thread ")) != 0)
        fprintf(out, ", held by thread %s", holder);
    if (bytes / RTSSI_MAX(count, 1) >= DEEP_BYTES)
        fprintf(out, "; %s of stack", rtssi_cell_bytes((double)bytes).text);
    fputs("\n", out);
}

void rtssi_print_stacks(FILE *out, const rtss_table *table, size_t top)
{
    size_t rows = RTSSI_MIN(rtss_table_row_count(table), top);
    rtssi_print_summary(out, table);
    for (size_t row = 0; row < rows; row++) {
        fputs("\n", out);
        print_heading(out, table, row);
        for (const char *frame = rtssi_text_in(table, "frames", row); *frame;) {
            const char *end = strstr(frame, " < ");
            fprintf(out, "    %.*s\n", (int)(end ? (size_t)(end - frame) : strlen(frame)), frame);
            frame = end ? end + strlen(" < ") : "";
        }
    }
    rtssi_print_ending(out, table, rows);
}
