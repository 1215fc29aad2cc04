/* SPDX-License-Identifier: BSD-3-Clause */
#include "format/format.h"

static void add_labels(rtssi_text *text, const rtssi_labels *labels)
{
    const char *const texts[] = {labels->name, labels->command};
    for (size_t i = 0; i < RTSSI_COUNT(texts); i++) {
        rtssi_text_add(text, ",");
        if (texts[i])
            rtssi_text_add_csv(text, texts[i]);
    }
    rtssi_text_add(text, ",");
    if (labels->has_exit_status)
        rtssi_text_add(text, "%d", labels->exit_status);
}

/* No field needs quoting: a source lets no comma, quote or leading sign into its version. */
void rtssi_format_csv(rtssi_text *text, const rtssi_sample *sample)
{
    const rtss_field *field;
    if (!sample->previous) {
        rtssi_text_add(text, "format_version,runtime_version");
        for (size_t i = 0; (field = rtss_field_at(i)); i++)
            rtssi_text_add(text, ",%s", field->flat_name);
        rtssi_text_add(text, "%s%s\n", sample->is_of_run ? ",partial" : "",
                       sample->labels ? ",name,command,exit_status" : "");
    }
    rtssi_text_add(text, "%d,%s", RTSSI_FORMAT_VERSION,
                   sample->runtime_version ? sample->runtime_version : "");
    for (size_t i = 0; (field = rtss_field_at(i)); i++) {
        rtssi_cell cell;
        rtssi_text_add(text, ",%s", rtssi_cell_exact(sample->stats, field, &cell) ? cell.text : "");
    }
    if (sample->is_of_run)
        rtssi_text_add(text, ",%s", sample->is_partial ? "true" : "false");
    if (sample->labels)
        add_labels(text, sample->labels);
    rtssi_text_add(text, "\n");
}
