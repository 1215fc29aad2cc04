/* SPDX-License-Identifier: BSD-3-Clause */
/* One sample for people: each field exactly, and in human units. */
#include "format/format.h"

static bool group_has_value(const rtss_stats *stats, const char *group)
{
    const rtss_field *field;
    uint64_t value;
    for (size_t i = 0; (field = rtss_field_at(i)); i++)
        if (strcmp(field->group, group) == 0 &&
            rtss_peek(stats, stats->size, field, &value) == RTSS_OK)
            return true;
    return false;
}

static void add_date(rtssi_text *text, int64_t unix_ns)
{
    time_t seconds = (time_t)(unix_ns / RTSSI_SECOND);
    struct tm local;
    char date[40];
    if (localtime_r(&seconds, &local) && strftime(date, sizeof date, "%F %T %z", &local))
        rtssi_text_add(text, "  %s", date);
}

static void add_field(rtssi_text *text, const rtss_stats *stats, const rtss_field *field)
{
    rtssi_cell exact;
    rtssi_text_add(text, "  %-37s%20s", field->name,
                   rtssi_cell_exact(stats, field, &exact) ? exact.text : "-");
    uint64_t value;
    if (rtss_peek(stats, stats->size, field, &value) == RTSS_OK) {
        if (field->offset == offsetof(rtss_stats, sampled_unix_ns))
            add_date(text, (int64_t)value);
        else if (field->unit == RTSS_UNIT_BYTES || field->unit == RTSS_UNIT_NS)
            rtssi_text_add(text, "  %s", rtssi_cell_human(stats, field->name).text);
        if (field->offset == offsetof(rtss_stats, gc.live_bytes) && *rtssi_live_mark(stats))
            rtssi_text_add(text, stats->gc.major ? " (estimate)" : " (upper bound)");
    }
    rtssi_text_add(text, "\n");
}

void rtssi_format_table(rtssi_text *text, const rtssi_sample *sample)
{
    const char *group = "";
    bool shown = false;
    const rtss_field *field;
    for (size_t i = 0; (field = rtss_field_at(i)); i++) {
        if (strcmp(field->group, group) != 0) {
            group = field->group;
            shown = group_has_value(sample->stats, group);
            if (shown)
                rtssi_text_add(text, "%s\n", group);
            else
                rtssi_text_add(text, "%-39s%20s\n", group, "-");
        }
        if (shown)
            add_field(text, sample->stats, field);
        if (field->offset == offsetof(rtss_stats, runtime))
            rtssi_text_add(text, "  %-37s%20s\n", "runtime_version",
                           sample->runtime_version ? sample->runtime_version : "-");
    }
}

void rtssi_format_totals(rtssi_text *text, const rtssi_sample *sample)
{
    static const char *const names[] = {
        "gcs",
        "major_gcs",
        "allocated_bytes",
        "copied_bytes",
        "max_live_bytes",
        "max_mem_in_use_bytes",
        "heap_bytes",
        "mutator_cpu_ns",
        "gc_cpu_ns",
        "elapsed_ns",
        "process_peak_rss_bytes",
    };
    rtssi_text_add(text, "%s", sample->is_partial ? "Partial totals" : "Totals");
    if (sample->labels && sample->labels->name) {
        rtssi_text_add(text, " of ");
        rtssi_text_add_plain(text, sample->labels->name);
    }
    rtssi_text_add(text, "\n");
    for (size_t i = 0; i < RTSSI_COUNT(names); i++)
        add_field(text, sample->stats, rtss_field_find(names[i]));
}
