/* SPDX-License-Identifier: BSD-3-Clause */
#include "format/print.h"

#include "core/characters.h"
#include "format/text.h"

static void put_character(FILE *out, const char *text, rtssi_character character)
{
    if (!character.is_printable)
        putc_unlocked('?', out);
    for (size_t i = 0; character.is_printable && i < character.length; i++)
        putc_unlocked(text[i], out);
}

void rtssi_print_plain(FILE *out, const char *text)
{
    for (rtssi_character next; *text; text += next.length) {
        next = rtssi_first_character(text);
        put_character(out, text, next);
    }
}

void rtssi_print_json(FILE *out, const char *text)
{
    putc_unlocked('"', out);
    for (rtssi_character next; *text; text += next.length) {
        next = rtssi_first_character(text);
        if (next.code == '"' || next.code == '\\')
            putc_unlocked('\\', out);
        if (next.is_printable)
            put_character(out, text, next);
        else
            fprintf(out, "\\u%04x", (unsigned)next.code);
    }
    putc_unlocked('"', out);
}

void rtssi_print_csv(FILE *out, const char *text)
{
    fputs(rtssi_looks_like_formula(text) ? "\"'" : "\"", out);
    for (rtssi_character next; *text; text += next.length) {
        next = rtssi_first_character(text);
        if (next.code == '"')
            putc_unlocked('"', out);
        put_character(out, text, next);
    }
    putc_unlocked('"', out);
}
