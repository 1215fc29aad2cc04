/* SPDX-License-Identifier: BSD-3-Clause */
/* Reading a ticky report, or part of one. The summary is skipped: it follows from the globals. */
#include <ctype.h>
#include <stdlib.h>

#include "record/ticks.h"
#include "ticky/row.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NEEDS_FLAG " requires +RTS -Z"
#define WHOLE_FILE "give the whole report, as the program wrote it"

typedef struct parser {
    rtss_ticky *ticky;
    const char *label;
    rtss_error *error;
    char *next, *end; /* The lines are between these, each ending in NUL. */
    size_t number;    /* Of the last line that was taken. */
    int indent;       /* Of the table, or -1. */
    bool is_whole;    /* GHC's last global has been seen. */
    /* The one row with several readings that the total of allocation may yet settle. */
    rtssi_row unsure;
    size_t unsure_index, unsure_line;
} parser;

static rtss_status fail(const parser *p, const char *what, const char *remedy)
{
    return RTSSI_FAIL(p->error, RTSS_ERR_BAD_DATA, "%.200s, line %zu: %s: %s", p->label,
                      RTSSI_MAX(p->number, 1), what, remedy);
}

/* End each line at its last visible character. What follows up to the next line becomes '\n'. */
static void cut_into_lines(char *text, const char *end)
{
    for (char *line = text; line < end;) {
        size_t length = strcspn(line, "\r\n");
        char *after = line + length + (line[length] == '\r' && line[length + 1] == '\n' ? 2 : 1);
        while (length > 0 && (line[length - 1] == ' ' || line[length - 1] == '\t'))
            length--;
        line[length] = '\0';
        for (char *c = line + length + 1; c < after && c < end; c++)
            *c = '\n';
        line = after;
    }
}

/* A CI log starts a line with a time, as in "2026-01-02T03:04:05.678Z ", perhaps after a tab. */
static char *without_log_time(char *line)
{
    static const char pattern[] = "0000-00-00T00:00:00";
    for (char *at = line; at; at = strchr(at + 1, '\t')) {
        at += strspn(at, "\t[");
        size_t same = 0;
        while (pattern[same] &&
               pattern[same] == (isdigit((unsigned char)at[same]) ? '0' : at[same]))
            same++;
        if (!pattern[same]) {
            at += strcspn(at, " ");
            return at + (*at == ' ');
        }
        if (!*at)
            break;
    }
    return line;
}

static char *take_line(parser *p)
{
    if (p->next >= p->end)
        return NULL;
    char *line = p->next;
    for (p->next += strlen(line) + 1; p->next < p->end && *p->next == '\n';)
        p->next++;
    p->number++;
    return without_log_time(line);
}

static const char *visible(const char *line)
{
    return line + strspn(line, " \t");
}

static bool is_heading(const char *line)
{
    return strncasecmp(visible(line), "Entries", strlen("Entries")) == 0 &&
           strcasestr(line, "STG Name");
}

static bool starts_summary(const char *line)
{
    return strcasecmp(visible(line), "STACK USAGE:") == 0;
}

static bool is_rule(const char *line)
{
    return line[strspn(line, " \t*-`")] == '\0';
}

static bool starts_with_digit(const char *line)
{
    return *visible(line) >= '0' && *visible(line) <= '9';
}

/* A line such as "  0 E!NT_PERM_IND_ctr requires +RTS -Z". */
static bool take_global(parser *p, const char *line)
{
    char *rest;
    char name[4100];
    uint64_t value = strtoull(line, &rest, 10);
    if (!starts_with_digit(line) || visible(rest) == rest || value > INT64_MAX)
        return false;
    size_t length = 0;
    const char *c = visible(rest);
    for (; *c && *c != ' ' && length + 1 < sizeof name; c++)
        if (*c != '!')
            name[length++] = *c;
    name[length] = '\0';
    if (length == 0 || rtssi_global_name_length(name) != length ||
        (*c && strcmp(c, NEEDS_FLAG) != 0))
        return false;
    /* After the end, "3 apples" is the program's own output. */
    if (p->is_whole && !strchr(name, '_'))
        return false;
    size_t known = p->ticky->global_count;
    p->is_whole |= strcmp(name, RTSSI_LAST_GHC_GLOBAL) == 0;
    rtss_ticky_global *global = rtssi_ticky_global(p->ticky, name);
    if (global && p->ticky->global_count == known && global->value != value)
        return false;
    if (global) {
        global->value = value;
        global->present = *c == '\0';
    }
    return true;
}

static void take_reading(rtss_ticky_counter *counter, const uint64_t reading[3])
{
    counter->entries = reading[0];
    counter->alloc = reading[1];
    counter->allocd = reading[2];
}

static rtss_status refuse_numbers(const parser *p)
{
    return fail(p, "the numbers in this row cannot be told apart",
                "put a space between entries, alloc and alloc'd");
}

static rtss_status take_row(parser *p, rtssi_row *row)
{
    if (row->reading_count == 0 || (row->reading_count > 1 && p->unsure_line != 0))
        return refuse_numbers(p);
    if (row->reading_count > 1) {
        p->unsure = *row;
        p->unsure_index = p->ticky->counter_count;
        p->unsure_line = p->number;
    }
    rtss_ticky_counter counter = {.arity = row->arity, .arg_kinds = ""};
    take_reading(&counter, row->readings[0]);
    if (row->kinds_length > 0) {
        row->kinds[row->kinds_length] = '\0';
        counter.arg_kinds = rtssi_ticky_adopt(p->ticky, row->kinds);
    }
    counter.name = rtssi_ticky_adopt(p->ticky, row->name);
    return rtssi_ticky_add(p->ticky, counter) ? RTSS_OK : RTSS_ERR_BAD_DATA;
}

/* All that compiled code allocates is counted both in a row and in ALLOC_HEAP_tot. */
static rtss_status settle_unsure_row(parser *p)
{
    rtss_ticky *ticky = p->ticky;
    uint64_t left =
        rtssi_ticky_value(ticky, "ALLOC_HEAP_tot") - rtssi_ticky_value(ticky, "ALLOC_RTS_tot");
    for (size_t i = 0; i < ticky->counter_count; i++)
        left -= i == p->unsure_index ? 0 : ticky->counters[i].alloc;
    size_t fitting = 0;
    for (size_t i = 0; i < p->unsure.reading_count; i++) {
        if (p->unsure.readings[i][1] == left) {
            take_reading(&ticky->counters[p->unsure_index], p->unsure.readings[i]);
            fitting++;
        }
    }
    p->number = p->unsure_line;
    return fitting == 1 ? RTSS_OK : refuse_numbers(p);
}

/* Move past the table's heading, if there is one. Returns whether a summary came before that. */
static bool skip_to_table(parser *p, bool *has_heading)
{
    parser start = *p;
    bool has_summary = false;
    const char *line;
    while ((line = take_line(p)) && !is_heading(line))
        has_summary |= starts_summary(line);
    *has_heading = line != NULL;
    if (!line && !has_summary)
        *p = start;
    /* "Entries" has four blanks before it, unless they were lost in pasting. */
    ptrdiff_t indent = line ? visible(line) - line - 4 : -1;
    p->indent = indent >= 0 && indent < 100 ? (int)indent : -1;
    return has_summary;
}

static int find_indent(parser p)
{
    rtssi_row row;
    for (char *line; (line = take_line(&p));)
        if (rtssi_parse_row(line, 0, &row) && row.indent >= 0)
            return row.indent;
    return p.indent;
}

static rtss_status take_lines(parser *p, bool has_heading)
{
    rtss_ticky *ticky = p->ticky;
    rtssi_row row;
    for (char *line; (line = take_line(p)) && !ticky->fault;) {
        rtss_status status = RTSS_OK;
        bool is_row = rtssi_parse_row(line, p->indent, &row);
        if (is_row && ticky->global_count == 0)
            status = take_row(p, &row);
        else if ((is_row && row.is_aligned) || is_heading(line) || starts_summary(line))
            status = fail(p, "a second report starts here", "give one at a time");
        /* Other text is the program's own after the end, and a title before bare rows. */
        else if (!take_global(p, line) && !is_rule(line) && !p->is_whole &&
                 (has_heading || ticky->counter_count > 0 || starts_with_digit(line)))
            status = fail(p, "this is neither a row nor a further global counter", WHOLE_FILE);
        if (status != RTSS_OK)
            return status;
    }
    return RTSS_OK;
}

rtss_status rtssi_ticky_parse_report(rtss_ticky *ticky, char *text, const char *label,
                                     rtss_error *error)
{
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    parser p = {
        .ticky = ticky, .label = label, .error = error, .next = text, .end = text + strlen(text)};
    cut_into_lines(text, p.end);
    bool has_heading;
    bool has_summary = skip_to_table(&p, &has_heading);
    p.indent = find_indent(p);

    rtss_status status = take_lines(&p, has_heading);
    if (status != RTSS_OK || ticky->fault)
        return status;
    if (!p.is_whole && (has_summary || ticky->global_count > 0))
        return fail(&p, "the report is cut off here", WHOLE_FILE);
    if (!p.is_whole && ticky->counter_count == 0)
        return fail(&p, "the file has ended with no ticky counter in it",
                    "give a report from +RTS -r, or an eventlog");
    return p.unsure_line != 0 ? settle_unsure_row(&p) : RTSS_OK;
}
