/* SPDX-License-Identifier: BSD-3-Clause */
#include "format/print.h"

#include <string.h>

#include "core/util.h"

void rtssi_print_plain(FILE *out, const char *text)
{
    for (const unsigned char *c = (const void *)text; *c; c++)
        putc_unlocked(rtssi_take_control(&c) < 0 ? *c : '?', out);
}

void rtssi_print_json(FILE *out, const char *text)
{
    putc_unlocked('"', out);
    for (const unsigned char *c = (const void *)text; *c; c++) {
        int control = rtssi_take_control(&c);
        if (*c == '"' || *c == '\\')
            putc_unlocked('\\', out);
        if (control < 0)
            putc_unlocked(*c, out);
        else
            fprintf(out, "\\u%04x", (unsigned)control);
    }
    putc_unlocked('"', out);
}

void rtssi_print_csv(FILE *out, const char *text)
{
    /* The apostrophe keeps a spreadsheet from running the cell as a formula. */
    fputs(*text && strchr("=+-@", *text) && text[1] ? "\"'" : "\"", out);
    for (const unsigned char *c = (const void *)text; *c; c++) {
        if (*c == '"')
            putc_unlocked('"', out);
        putc_unlocked(rtssi_take_control(&c) < 0 ? *c : '?', out);
    }
    putc_unlocked('"', out);
}
