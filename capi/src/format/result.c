/* SPDX-License-Identifier: BSD-3-Clause */
/* The totals of several processes for people: a line for each, with its command. */
#include "format/format.h"

#define COLUMNS "%8s %7s %10s %10s %10s %9s  %s"

void rtssi_format_result_row(rtssi_text *text, const rtssi_sample *sample)
{
    const rtss_stats *stats = sample->stats;
    if (!sample->previous)
        rtssi_text_add(text, COLUMNS "\n", "PID", "GCS", "ALLOCATED", "MAX-LIVE", "PEAK-RSS",
                       "GC-CPU", "COMMAND");
    rtssi_text_add(
        text, COLUMNS, rtssi_cell_human(stats, "pid").text, rtssi_cell_human(stats, "gcs").text,
        rtssi_cell_human(stats, "allocated_bytes").text,
        rtssi_cell_human(stats, "max_live_bytes").text,
        rtssi_cell_human(stats, "process_peak_rss_bytes").text,
        rtssi_cell_human(stats, "gc_cpu_ns").text, sample->is_partial ? "(partial) " : "");
    rtssi_text_add_plain(text, sample->labels->command);
    rtssi_text_add(text, "\n");
}
