/* SPDX-License-Identifier: BSD-3-Clause */
/* One sample for people: each field exactly, and in human units. */
#include "format/format.h"

/* Whether no earlier field is in its group. A later release adds fields to old groups. */
static bool opens_group(size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (strcmp(rtss_field_at(i)->group, rtss_field_at(index)->group) == 0)
            return false;
    return true;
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

static void add_group(rtssi_text *text, const rtssi_sample *sample, const char *group)
{
    bool has_heading = false;
    const rtss_field *field;
    for (size_t i = 0; (field = rtss_field_at(i)); i++) {
        rtssi_cell cell;
        if (strcmp(field->group, group) != 0 ||
            !(sample->shows_absent || rtssi_cell_exact(sample->stats, field, &cell)))
            continue;
        if (!has_heading)
            rtssi_text_add(text, "%s\n", group);
        has_heading = true;
        add_field(text, sample->stats, field);
        if (field->offset == offsetof(rtss_stats, runtime) &&
            (sample->runtime_version || sample->shows_absent))
            rtssi_text_add(text, "  %-37s%20s\n", "runtime_version",
                           sample->runtime_version ? sample->runtime_version : "-");
    }
}

void rtssi_format_table(rtssi_text *text, const rtssi_sample *sample)
{
    rtssi_format_summary(text, sample);
    rtssi_text_add(text, "\n");
    for (size_t i = 0; rtss_field_at(i); i++)
        if (opens_group(i))
            add_group(text, sample, rtss_field_at(i)->group);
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
