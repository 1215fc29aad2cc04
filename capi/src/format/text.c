/* SPDX-License-Identifier: BSD-3-Clause */
#include "format/text.h"

#include <stdarg.h>
#include <stdio.h>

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
    for (const unsigned char *c = (const unsigned char *)string; *c; c++) {
        if (*c < ' ' || *c == '\x7f')
            rtssi_text_add(text, "\\u%04x", *c);
        else
            rtssi_text_add(text, *c == '"' || *c == '\\' ? "\\%c" : "%c", *c);
    }
    rtssi_text_add(text, "\"");
}
