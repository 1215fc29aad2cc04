/* SPDX-License-Identifier: BSD-3-Clause */
#include "format/format.h"

static void add_value(rtssi_text *text, const rtss_stats *stats, const rtss_field *field)
{
    rtssi_cell cell;
    if (!rtssi_cell_exact(stats, field, &cell))
        rtssi_text_add(text, "null");
    else if (field->kind == RTSS_KIND_CODE)
        rtssi_text_add_json(text, cell.text);
    else
        rtssi_text_add(text, "%s", cell.text);
}

static void add_labels(rtssi_text *text, const rtssi_labels *labels)
{
    rtssi_text_add(text, ",\"name\":");
    rtssi_text_add_json(text, labels->name);
    rtssi_text_add(text, ",\"command\":");
    rtssi_text_add_json(text, labels->command);
    if (labels->has_exit_status)
        rtssi_text_add(text, ",\"exit_status\":%d", labels->exit_status);
    else
        rtssi_text_add(text, ",\"exit_status\":null");
}

void rtssi_format_json(rtssi_text *text, const rtssi_sample *sample)
{
    rtssi_text_add(text, "{\"format_version\":%d,\"runtime_version\":", RTSSI_FORMAT_VERSION);
    rtssi_text_add_json(text, sample->runtime_version);
    bool nested = false;
    const rtss_field *field;
    for (size_t i = 0; (field = rtss_field_at(i)); i++) {
        const char *dot = strchr(field->name, '.');
        if (dot && !nested)
            rtssi_text_add(text, ",\"gc\":{");
        else
            rtssi_text_add(text, nested && !dot ? "}," : ",");
        nested = dot != NULL;
        rtssi_text_add(text, "\"%s\":", dot ? dot + 1 : field->name);
        add_value(text, sample->stats, field);
    }
    rtssi_text_add(text, "%s", nested ? "}" : "");
    if (sample->is_of_run)
        rtssi_text_add(text, ",\"partial\":%s", sample->is_partial ? "true" : "false");
    if (sample->labels)
        add_labels(text, sample->labels);
    rtssi_text_add(text, "}\n");
}
