/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * GHC prints three numbers with no separator, each padded on the left to its column. One that
 * fills its column runs into the one before it, and one that is wider shifts the rest.
 */
#include "ticky/row.h"

#define BLANKS " \t"
#define DIGITS "0123456789"
#define MAX_DIGITS 19
#define ENTRIES_WIDTH 11

/* The widths of the two columns of bytes and of the argument kinds: up to GHC 9.0, and since. */
static const struct layout {
    size_t bytes_width, kinds_width;
} layouts[] = {{11, 20}, {12, 60}};

/* Digits, and the blanks before them. */
typedef struct run {
    const char *digits;
    size_t gap, length;
} run;

static bool number(const char *digits, size_t length, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < length && length <= MAX_DIGITS; i++)
        *value = *value * 10 + (uint64_t)(digits[i] - '0');
    return length >= 1 && length <= MAX_DIGITS && (length == 1 || digits[0] != '0');
}

/* Add the reading in which the three numbers have these lengths, if GHC could have printed it. */
static void try_lengths(const run *runs, size_t count, const size_t lengths[3], size_t bytes_width,
                        size_t indent, rtssi_row *row)
{
    uint64_t values[3];
    size_t used = 0;
    const run *r = runs;
    for (size_t i = 0; i < 3; i++) {
        size_t width = i == 0 ? ENTRIES_WIDTH + indent : bytes_width;
        size_t gap = used == 0 ? r->gap : 0;
        size_t least_gap = i == 0 ? indent : 0;
        bool aligned = gap > least_gap ? gap + lengths[i] == width
                                       : gap == least_gap && gap + lengths[i] >= width;
        if (r == runs + count || lengths[i] > r->length - used || !aligned ||
            !number(r->digits + used, lengths[i], &values[i]))
            return;
        used += lengths[i];
        if (used == r->length) {
            r++;
            used = 0;
        }
    }
    if (r == runs + count)
        memcpy(row->readings[row->reading_count++], values, sizeof values);
}

/* Memory comes in words, which settles most choices. */
static void prefer_whole_words(rtssi_row *row)
{
    size_t kept = 0;
    for (size_t i = 0; i < row->reading_count; i++)
        if (row->readings[i][1] % 4 == 0 && row->readings[i][2] % 4 == 0)
            memmove(row->readings[kept++], row->readings[i], sizeof row->readings[i]);
    if (kept > 0)
        row->reading_count = kept;
}

/* The indent that a first number of this length implies. Nobody quotes with a single blank. */
static size_t implied_indent(const run *first, size_t length)
{
    size_t end = first->gap + RTSSI_MIN(length, ENTRIES_WIDTH);
    return end >= ENTRIES_WIDTH + 2 ? end - ENTRIES_WIDTH : 0;
}

static void split(const run *runs, size_t count, size_t bytes_width, int indent, rtssi_row *row)
{
    size_t digits = runs[0].length + (count > 1 ? runs[1].length : 0);
    for (size_t first = 1; first <= MAX_DIGITS; first++)
        for (size_t second = 1; second <= MAX_DIGITS && first + second < digits; second++)
            try_lengths(runs, count, (size_t[]){first, second, digits - first - second},
                        bytes_width, indent < 0 ? implied_indent(runs, first) : (size_t)indent,
                        row);
    if (row->reading_count > 1)
        prefer_whole_words(row);
}

/* Returns the layout that the name's column shows, or NULL. */
static const struct layout *take_text(char *rest, rtssi_row *row)
{
    row->kinds = rest;
    row->kinds_length = strcspn(rest, BLANKS);
    size_t gap = strspn(rest + row->kinds_length, BLANKS);
    /* Where blanks have been squeezed, only the arity tells that the first word is the name's. */
    if (row->arity == 0 && row->kinds_length > 0 && gap < 2)
        row->kinds_length = gap = 0;
    row->name = rest + row->kinds_length + gap;
    for (size_t i = 0; i < RTSSI_COUNT(layouts); i++)
        if (row->name == rest + layouts[i].kinds_width + 1)
            return &layouts[i];
    return NULL;
}

bool rtssi_parse_row(char *line, int indent, rtssi_row *row)
{
    run runs[5] = {0};
    size_t count = 0;
    char *rest = line;
    for (; count < 4; count++) {
        size_t gap = strspn(rest, BLANKS);
        size_t length = strspn(rest + gap, DIGITS);
        if (length == 0 || (rest[gap + length] != ' ' && rest[gap + length] != '\t'))
            break;
        runs[count] = (run){rest + gap, gap, length};
        rest += gap + length;
    }
    uint64_t arity;
    if (count < 2 || !number(runs[count - 1].digits, runs[count - 1].length, &arity) ||
        arity > UINT32_MAX)
        return false;
    row->arity = (uint32_t)arity;
    row->reading_count = 0;
    row->indent = -1;
    const struct layout *layout = take_text(rest + 1, row);
    row->is_aligned = layout != NULL;
    if (*row->name == '\0')
        return false;
    if (count < 4) {
        if (layout)
            split(runs, count - 1, layout->bytes_width, indent, row);
        return layout != NULL;
    }

    uint64_t *values = row->readings[0];
    row->reading_count = number(runs[0].digits, runs[0].length, &values[0]) &&
                         number(runs[1].digits, runs[1].length, &values[1]) &&
                         number(runs[2].digits, runs[2].length, &values[2]);
    size_t end = runs[0].gap + runs[0].length;
    if (layout && runs[0].length < ENTRIES_WIDTH && end >= ENTRIES_WIDTH && end < 100)
        row->indent = (int)(end - ENTRIES_WIDTH);
    return true;
}
