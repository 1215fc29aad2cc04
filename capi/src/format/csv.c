/* SPDX-License-Identifier: BSD-3-Clause */
#include "format/format.h"

/* Nothing needs quoting: a source lets no comma, quote or leading sign into its version. */
void rtssi_format_csv(rtssi_text *text, const rtssi_sample *sample)
{
    const rtss_field *field;
    if (!sample->previous) {
        rtssi_text_add(text, "format_version,runtime_version");
        for (size_t i = 0; (field = rtss_field_at(i)); i++)
            rtssi_text_add(text, ",%s", field->flat_name);
        rtssi_text_add(text, "%s\n", sample->is_of_run ? ",partial" : "");
    }
    rtssi_text_add(text, "%d,%s", RTSSI_FORMAT_VERSION,
                   sample->runtime_version ? sample->runtime_version : "");
    for (size_t i = 0; (field = rtss_field_at(i)); i++) {
        rtssi_cell cell;
        rtssi_text_add(text, ",%s", rtssi_cell_exact(sample->stats, field, &cell) ? cell.text : "");
    }
    if (sample->is_of_run)
        rtssi_text_add(text, ",%s", sample->is_partial ? "true" : "false");
    rtssi_text_add(text, "\n");
}
