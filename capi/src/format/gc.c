/* SPDX-License-Identifier: BSD-3-Clause */
/* One line for each collection. */
#include <inttypes.h>
#include <stdio.h>

#include "format/format.h"

#define COLUMNS "%8s %-5s %9s %9s %9s %9s %10s %9s"

/* A field's name within gc, or NULL if it is not one of those. */
static const char *member(const rtss_field *field)
{
    const char *dot = strchr(field->name, '.');
    return dot ? dot + 1 : NULL;
}

void rtssi_format_gc_json(rtssi_text *text, const rtssi_sample *sample)
{
    rtssi_text_add(text, "{\"format_version\":%d,\"missed\":%" PRIu64, RTSSI_FORMAT_VERSION,
                   sample->missed);
    const rtss_field *field;
    const char *before = ",\"gc\":{";
    for (size_t i = 0; (field = rtss_field_at(i)); i++) {
        if (!member(field))
            continue;
        rtssi_cell cell;
        rtssi_text_add(text, "%s\"%s\":%s", before, member(field),
                       rtssi_cell_exact(sample->stats, field, &cell) ? cell.text : "null");
        before = ",";
    }
    rtssi_text_add(text, "}}\n");
}

void rtssi_format_gc_csv(rtssi_text *text, const rtssi_sample *sample)
{
    const rtss_field *field;
    rtssi_cell cell;
    if (!sample->previous) {
        rtssi_text_add(text, "format_version,missed");
        for (size_t i = 0; (field = rtss_field_at(i)); i++)
            if (member(field))
                rtssi_text_add(text, ",%s", field->flat_name);
        rtssi_text_add(text, "\n");
    }
    rtssi_text_add(text, "%d,%" PRIu64, RTSSI_FORMAT_VERSION, sample->missed);
    for (size_t i = 0; (field = rtss_field_at(i)); i++)
        if (member(field))
            rtssi_text_add(text, ",%s",
                           rtssi_cell_exact(sample->stats, field, &cell) ? cell.text : "");
    rtssi_text_add(text, "\n");
}

void rtssi_format_gc_row(rtssi_text *text, const rtssi_sample *sample)
{
    const rtss_stats *stats = sample->stats;
    if (!sample->previous)
        rtssi_text_add(text, COLUMNS "\n", "GC", "KIND", "ENDED", "PAUSE", "ALLOC", "COPIED",
                       "LIVE", "HEAP");
    if (sample->missed > 0)
        rtssi_text_add(text, "%8s %" PRIu64 " missed\n", "...", sample->missed);
    const char *kind = stats->gc.major ? "major" : "minor";
    rtssi_cell live;
    (void)snprintf(live.text, sizeof live.text, "%s%.20s",
                   stats->gc.major ? "" : rtssi_live_mark(stats),
                   rtssi_cell_human(stats, "gc.live_bytes").text);
    rtssi_text_add(text, COLUMNS "\n", rtssi_cell_human(stats, "gc.number").text,
                   RTSS_HAS(stats, gc.major) ? kind : "-",
                   rtssi_cell_human(stats, "gc.end_ns").text,
                   rtssi_cell_human(stats, "gc.elapsed_ns").text,
                   rtssi_cell_human(stats, "gc.allocated_bytes").text,
                   rtssi_cell_human(stats, "gc.copied_bytes").text, live.text,
                   rtssi_cell_human(stats, "gc.mem_in_use_bytes").text);
}
