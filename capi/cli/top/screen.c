/* SPDX-License-Identifier: BSD-3-Clause */
#include "top/screen.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "top/terminal.h"

#define MAX_LINE (4 * MAX_SCREEN_COLUMNS + 1)

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && value[0];
}

/* The variables are asked, and not the C library, since a bare container has no locales. */
static bool speaks_utf8(void)
{
    const char *locale = getenv(is_set("LC_ALL")     ? "LC_ALL"
                                : is_set("LC_CTYPE") ? "LC_CTYPE"
                                                     : "LANG");
    return locale && (strcasestr(locale, "UTF-8") || strcasestr(locale, "UTF8"));
}

screen screen_begin(void)
{
    screen s = {.has_colour = !is_set("NO_COLOR"), .has_blocks = speaks_utf8()};
    terminal_size(&s.columns, &s.lines);
    s.columns = RTSSI_MIN(s.columns, MAX_SCREEN_COLUMNS);
    return s;
}

static void draw(const screen *s, size_t line, style look, const char *raw)
{
    char safe[MAX_LINE];
    rtssi_text text = RTSSI_TEXT(safe);
    safe[0] = '\0';
    rtssi_text_add_plain(&text, raw);
    size_t length = 0;
    size_t width = 0;
    for (; safe[length]; length++) {
        bool starts_character = (safe[length] & 0xc0) != 0x80;
        if (starts_character && width == s->columns)
            break;
        width += starts_character;
    }
    const char *const codes[] = {[PLAIN] = "",
                                 [HEADING] = "\033[1m",
                                 [SELECTED] = "\033[7m",
                                 [ALARMING] = s->has_colour ? "\033[31m" : "\033[1m",
                                 [SELECTED_AND_ALARMING] =
                                     s->has_colour ? "\033[7;31m" : "\033[7;1m"};
    bool is_bar = look == SELECTED || look == SELECTED_AND_ALARMING;
    int padding = is_bar ? (int)(s->columns - width) : 0;
    /* At the right edge, clearing the rest of the line would take its last character too. */
    printf("\033[%zuH%s%.*s%*s\033[m%s", line + 1, codes[look], (int)length, safe, padding, "",
           width + (size_t)padding < s->columns ? "\033[K" : "");
}

void screen_line(screen *s, style look, const char *format, ...)
{
    if (screen_room(s) == 0)
        return;
    char raw[MAX_LINE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    draw(s, s->drawn++, look, raw);
}

void screen_end(screen *s, const char *last_line)
{
    if (screen_room(s) > 0)
        printf("\033[%zuH\033[J", s->drawn + 1);
    draw(s, s->lines - 1, PLAIN, last_line);
    (void)fflush(stdout);
}

void screen_add_sparkline(const screen *s, rtssi_text *text, const double *values, size_t count)
{
    static const char *const blocks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const ascii[] = {"_", ".", ",", "-", "~", "=", "*", "#"};
    double most = 0;
    for (size_t i = 0; i < count; i++)
        most = RTSSI_MAX(most, values[i]);
    for (size_t i = 0; i < count; i++) {
        size_t level = values[i] > 0 ? (size_t)(values[i] / most * 7 + 0.5) : 0;
        rtssi_text_add(text, "%s", values[i] < 0 ? " " : (s->has_blocks ? blocks : ascii)[level]);
    }
}
