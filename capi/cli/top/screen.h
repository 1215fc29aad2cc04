/* SPDX-License-Identifier: BSD-3-Clause */
/* Drawing a screen, a line at a time from the top. What does not fit is cut off. */
#ifndef TOP_SCREEN_H
#define TOP_SCREEN_H

#include "format/text.h"

#define MAX_SCREEN_COLUMNS 500

typedef enum style {
    PLAIN,
    HEADING,
    SELECTED,
    ALARMING,
    SELECTED_AND_ALARMING,
} style;

typedef struct screen {
    size_t columns, lines, drawn;
    bool has_colour, has_blocks;
} screen;

screen screen_begin(void);

/* Lines that are left above the last one, which screen_end() draws. */
static inline size_t screen_room(const screen *s)
{
    return s->lines > s->drawn + 1 ? s->lines - s->drawn - 1 : 0;
}

/* The text is made safe to print. */
RTSSI_PRINTF(3) void screen_line(screen *s, style look, const char *format, ...);

void screen_end(screen *s, const char *last_line);

/* A chart of one character for each value, from 0 up to the largest. A value below 0 is a gap. */
void screen_add_sparkline(const screen *s, rtssi_text *text, const double *values, size_t count);

#endif
