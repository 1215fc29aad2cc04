/* SPDX-License-Identifier: BSD-3-Clause */
/* The few lines that open a sample for people. */
#include <inttypes.h>

#include "format/format.h"

#define LABEL "%-9s"

/* Add a field between two pieces of text, if it is present. */
static void add_part(rtssi_text *text, const rtss_stats *stats, const char *before,
                     const char *name, const char *after)
{
    uint64_t value;
    if (rtss_peek(stats, stats->size, rtss_field_find(name), &value) == RTSS_OK)
        rtssi_text_add(text, "%s%s%s", before, rtssi_cell_human(stats, name).text, after);
}

static void add_runtime(rtssi_text *text, const rtssi_sample *sample)
{
    const rtss_stats *stats = sample->stats;
    rtssi_text_add(text, LABEL "%s", "Runtime", rtssi_cell_human(stats, "runtime").text);
    if (sample->runtime_version)
        rtssi_text_add(text, " %s", sample->runtime_version);
    add_part(text, stats, ", ", "collector", "");
    add_part(text, stats, ", ", "generations",
             stats->generations == 1 ? " generation" : " generations");
    add_part(text, stats, ", ", "processors",
             stats->processors == 1 ? " processor" : " processors");
    add_part(text, stats, ", nursery ", "nursery_bytes", "");
    rtssi_text_add(text, "\n");
}

static void add_live(rtssi_text *text, const rtss_stats *stats)
{
    rtssi_text_add(text, LABEL, "Live");
    if (RTSS_HAS(stats, major_live_bytes))
        add_part(text, stats, "", "major_live_bytes", " after the last major GC");
    else if (RTSS_HAS(stats, major_live_estimate_bytes))
        add_part(text, stats, "about ", "major_live_estimate_bytes",
                 " after the last major GC (an estimate)");
    else if (RTSS_HAS(stats, gc.live_bytes))
        add_part(text, stats, stats->gc.major ? "about " : "at most ", "gc.live_bytes",
                 " after the last GC");
    else
        rtssi_text_add(text, "not known");
    rtssi_text_add(text, "\n");
}

static void add_heap(rtssi_text *text, const rtss_stats *stats)
{
    rtssi_text_add(text, LABEL "%s", "Heap", RTSS_HAS(stats, heap_bytes) ? "" : "not known");
    add_part(text, stats, "", "heap_bytes", "");
    add_part(text, stats, "; the process has ", "process_rss_bytes", " resident");
    add_part(text, stats, ", and had ", "process_peak_rss_bytes", " at most");
    rtssi_text_add(text, "\n");
}

static void add_limit(rtssi_text *text, const char *whose, uint64_t limit, const char *who_has,
                      uint64_t used)
{
    if (limit == 0)
        return;
    rtssi_text_add(text, LABEL "%s for the %s", "Limit", rtssi_cell_bytes((double)limit).text,
                   whose);
    if (used > 0)
        rtssi_text_add(text, ", of which %s %.0f%%", who_has, 100 * (double)used / (double)limit);
    rtssi_text_add(text, "\n");
}

static void add_gc(rtssi_text *text, const rtss_stats *stats)
{
    rtssi_text_add(text, LABEL "%s", "GC", RTSS_HAS(stats, gcs) ? "" : "not counted");
    add_part(text, stats, "", "gcs", " so far");
    add_part(text, stats, ", ", "major_gcs", " of them major");
    if (RTSS_HAS(stats, gc_elapsed_ns) && stats->elapsed_ns > 0)
        rtssi_text_add(text, "; %.1f%% of the time since the start",
                       100 * (double)stats->gc_elapsed_ns / (double)stats->elapsed_ns);
    else if (RTSS_HAS(stats, pid) && RTSS_HAS(stats, generations) &&
             (RTSS_HAS(stats, gc_state) || RTSS_HAS(stats, gc_elapsed_ns)))
        rtssi_text_add(text, "; for the time in GC, run `rtsstats pauses %" PRIu64 "`", stats->pid);
    rtssi_text_add(text, "\n");
}

void rtssi_format_summary(rtssi_text *text, const rtssi_sample *sample)
{
    const rtss_stats *stats = sample->stats;
    add_runtime(text, sample);
    add_live(text, stats);
    add_heap(text, stats);
    /* A runtime may hold all that it is allowed from the start, and use little of it. */
    add_limit(text, "heap", stats->heap_limit_bytes, "the runtime holds", stats->heap_bytes);
    add_limit(text, "cgroup", stats->process_memory_limit_bytes, "this process uses",
              stats->process_rss_bytes);
    /* A runtime that shows its settings would show a limit among them. */
    if (RTSS_HAS(stats, generations) && !RTSS_HAS(stats, heap_limit_bytes))
        rtssi_text_add(text, LABEL "none for the heap\n", "Limit");
    add_gc(text, stats);
}
