/* SPDX-License-Identifier: BSD-3-Clause */
/* A series for people: one line of 80 columns for each sample. */
#include <stdio.h>

#include "format/format.h"

#define COLUMNS "%-8s %8s %6s %9s %10s %10s %8s %8s %5s\n"

static const rtssi_cell absent = {"-"};

static rtssi_cell clock_cell(const rtss_stats *stats)
{
    rtssi_cell cell;
    time_t seconds = (time_t)(stats->sampled_unix_ns / RTSSI_SECOND);
    struct tm local;
    bool known = RTSS_HAS(stats, sampled_unix_ns) && localtime_r(&seconds, &local) &&
                 strftime(cell.text, sizeof cell.text, "%T", &local);
    return known ? cell : absent;
}

static rtssi_cell allocation_cell(const rtss_stats *delta)
{
    double rate;
    if (rtss_rate(delta, rtss_field_find("allocated_bytes"), &rate) != RTSS_OK)
        return absent;
    return rtssi_cell_bytes(rate);
}

static rtssi_cell live_cell(const rtss_stats *stats)
{
    rtssi_cell cell;
    (void)snprintf(cell.text, sizeof cell.text, "%s%.20s", rtssi_live_mark(stats),
                   rtssi_cell_human(stats, "gc.live_bytes").text);
    return cell;
}

static rtssi_cell gc_share_cell(const rtss_stats *delta)
{
    if (!RTSS_HAS(delta, gc_elapsed_ns) || delta->sampled_ns <= 0)
        return absent;
    /* A GC is counted when it ends, so a long one may have begun before this interval. */
    int64_t span = delta->sampled_ns;
    if (delta->gc_elapsed_ns > span)
        span = RTSSI_MAX(delta->elapsed_ns, delta->gc_elapsed_ns);
    rtssi_cell cell;
    (void)snprintf(cell.text, sizeof cell.text, "%.1f",
                   100.0 * (double)delta->gc_elapsed_ns / (double)span);
    return cell;
}

void rtssi_format_row(rtssi_text *text, const rtssi_sample *sample)
{
    const rtss_stats *stats = sample->stats;
    rtss_stats delta = RTSS_STATS_INIT;
    /* Runtimes count at the end of a GC. With none, an idle program looks like one in a long GC. */
    if (sample->previous && sample->previous->gcs != stats->gcs)
        rtss_delta(sample->previous, stats, &delta, NULL);
    if (!sample->previous)
        rtssi_text_add(text, COLUMNS, "TIME", "GCS", "MAJOR", "ALLOC/s", "LIVE", "MAJOR-LIVE",
                       "HEAP", "RSS", "GC%");
    rtssi_text_add(text, COLUMNS, clock_cell(stats).text, rtssi_cell_human(stats, "gcs").text,
                   rtssi_cell_human(stats, "major_gcs").text, allocation_cell(&delta).text,
                   live_cell(stats).text, rtssi_cell_human(stats, "major_live_bytes").text,
                   rtssi_cell_human(stats, "heap_bytes").text,
                   rtssi_cell_human(stats, "process_rss_bytes").text, gc_share_cell(&delta).text);
}
