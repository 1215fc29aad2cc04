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
    rtssi_text_add(text, "}\n");
}
