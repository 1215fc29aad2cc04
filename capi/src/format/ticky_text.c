/* SPDX-License-Identifier: BSD-3-Clause */
#include <string.h>

#include "format/ticky.h"

/* The control character that starts at `c` in UTF-8, or -1. Moves `c` to its last byte. */
static int take_control(const unsigned char **c)
{
    if (**c == 0xC2 && (*c)[1] < 0xA0)
        return *++*c;
    return **c < ' ' || **c == 0x7F ? **c : -1;
}

void rtssi_print_plain(FILE *out, const char *text)
{
    for (const unsigned char *c = (const void *)text; *c; c++)
        putc_unlocked(take_control(&c) < 0 ? *c : '?', out);
}

void rtssi_print_json(FILE *out, const char *text)
{
    putc_unlocked('"', out);
    for (const unsigned char *c = (const void *)text; *c; c++) {
        int control = take_control(&c);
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
        putc_unlocked(take_control(&c) < 0 ? *c : '?', out);
    }
    putc_unlocked('"', out);
}
