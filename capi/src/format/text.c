/* SPDX-License-Identifier: BSD-3-Clause */
#include "format/text.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/characters.h"

void rtssi_text_add(rtssi_text *text, const char *format, ...)
{
    size_t used = RTSSI_MIN(text->length, text->capacity);
    va_list arguments;
    va_start(arguments, format);
    int added = vsnprintf(text->data + used, text->capacity - used, format, arguments);
    va_end(arguments);
    if (added > 0)
        text->length += (size_t)added;
}

void rtssi_text_add_json(rtssi_text *text, const char *string)
{
    if (!string) {
        rtssi_text_add(text, "null");
        return;
    }
    rtssi_text_add(text, "\"");
    for (rtssi_character next; *string; string += next.length) {
        next = rtssi_first_character(string);
        const char *escape = next.code == '"' || next.code == '\\' ? "\\" : "";
        if (next.is_printable)
            rtssi_text_add(text, "%s%.*s", escape, (int)next.length, string);
        else
            rtssi_text_add(text, "\\u%04x", (unsigned)next.code);
    }
    rtssi_text_add(text, "\"");
}

static void add_printable(rtssi_text *text, const char *string, bool doubles_quotes)
{
    for (rtssi_character next; *string; string += next.length) {
        next = rtssi_first_character(string);
        if (next.is_printable)
            rtssi_text_add(text, "%s%.*s", doubles_quotes && next.code == '"' ? "\"" : "",
                           (int)next.length, string);
        else
            rtssi_text_add(text, "?");
    }
}

void rtssi_text_add_plain(rtssi_text *text, const char *string)
{
    add_printable(text, string, false);
}

bool rtssi_looks_like_formula(const char *string)
{
    const char *start = string + strspn(string, " ");
    return *start && strchr("=+-@", *start) && start[1];
}

void rtssi_text_add_csv(rtssi_text *text, const char *string)
{
    rtssi_text_add(text, "\"%s", rtssi_looks_like_formula(string) ? "'" : "");
    add_printable(text, string, true);
    rtssi_text_add(text, "\"");
}
