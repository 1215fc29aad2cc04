/* SPDX-License-Identifier: BSD-3-Clause */
/* Tables for people. Details are left out, and so are columns that have no value in any row. */
#include <ctype.h>
#include <inttypes.h>

#include "format/format.h"
#include "format/tables.h"

#define MAX_COLUMNS 32
#define NOTE_WIDTH 96
/* A longer text pushes on the rest of its own row, and leaves the other rows narrow. */
#define WIDEST_COLUMN 64

uint64_t rtssi_number_in(const rtss_table *table, const char *name, size_t row)
{
    rtss_value value;
    rtss_table_get(table, name, row, &value);
    return value.integer;
}

const char *rtssi_text_in(const rtss_table *table, const char *name, size_t row)
{
    rtss_value value;
    return rtss_table_get(table, name, row, &value) == RTSS_OK ? value.text : "";
}

/* A number for people; "-" if it is absent. For text, see text_of(). */
static rtssi_cell number_of(const rtss_table *table, const rtss_column *column, size_t row)
{
    rtssi_cell cell = {"-"};
    rtss_value value;
    if (rtss_table_get(table, column->name, row, &value) != RTSS_OK)
        return cell;
    double number = column->type == RTSS_TYPE_DOUBLE  ? value.real
                    : column->type == RTSS_TYPE_INT64 ? (double)(int64_t)value.integer
                                                      : (double)value.integer;
    if (column->unit == RTSS_UNIT_BYTES)
        return rtssi_cell_bytes(number);
    if (column->unit == RTSS_UNIT_NS)
        return rtssi_cell_time(number);
    if (column->unit == RTSS_UNIT_SHARE)
        (void)snprintf(cell.text, sizeof cell.text, "%.1f%%", 100 * number);
    else
        (void)snprintf(cell.text, sizeof cell.text, "%.15g", number);
    return cell;
}

/* The result may point into `room`. */
static const char *text_of(const rtss_table *table, const rtss_column *column, size_t row,
                           rtssi_cell *room)
{
    rtss_value value;
    if (column->type == RTSS_TYPE_TEXT)
        return rtss_table_get(table, column->name, row, &value) == RTSS_OK ? value.text : "-";
    *room = number_of(table, column, row);
    return room->text;
}

static bool has_value(const rtss_table *table, const rtss_column *column, size_t rows)
{
    rtss_value value;
    for (size_t row = 0; row < rows; row++)
        if (rtss_table_get(table, column->name, row, &value) == RTSS_OK)
            return true;
    return false;
}

/* A name without the unit at its end, since the value shows that, and with spaces for underscores.
 */
static rtssi_cell label_of(const rtss_column *column, bool in_capitals)
{
    rtssi_cell label;
    (void)snprintf(label.text, sizeof label.text, "%s", column->name);
    char *last = strrchr(label.text, '_');
    if (last && (column->unit == RTSS_UNIT_BYTES || column->unit == RTSS_UNIT_NS))
        *last = '\0';
    for (char *c = label.text; *c; c++) {
        if (*c == '_')
            *c = in_capitals ? '-' : ' ';
        else if (in_capitals)
            *c = (char)toupper((unsigned char)*c);
    }
    return label;
}

void rtssi_print_summary(FILE *out, const rtss_table *table)
{
    const char *separator = "";
    const rtss_column *column;
    for (size_t i = 0; (column = rtss_table_column_at(table, i)); i++) {
        rtssi_cell room;
        if (column->flags != RTSS_COLUMN_SUMMARY || !has_value(table, column, 1))
            continue;
        fprintf(out, "%s%s: %s", separator, label_of(column, false).text,
                text_of(table, column, 0, &room));
        separator = ", ";
    }
    fputs("\n", out);
}

typedef struct layout {
    const rtss_column *columns[MAX_COLUMNS];
    int widths[MAX_COLUMNS];
    size_t count;
} layout;

static void add_columns(layout *l, const rtss_table *table, size_t rows, bool of_text)
{
    const rtss_column *column;
    for (size_t i = 0; (column = rtss_table_column_at(table, i)) && l->count < MAX_COLUMNS; i++) {
        if (column->flags != 0 || (column->type == RTSS_TYPE_TEXT) != of_text ||
            !has_value(table, column, rows))
            continue;
        size_t width = strlen(label_of(column, true).text);
        for (size_t row = 0; row < rows; row++) {
            rtssi_cell room;
            size_t length = strlen(text_of(table, column, row, &room));
            width = length > WIDEST_COLUMN ? width : RTSSI_MAX(width, length);
        }
        l->columns[l->count] = column;
        l->widths[l->count++] = (int)width;
    }
}

static void print_cell(FILE *out, const layout *l, size_t index, const char *text)
{
    bool is_last = index + 1 == l->count;
    int width = l->widths[index];
    if (l->columns[index]->type == RTSS_TYPE_TEXT)
        width = is_last ? 0 : -width;
    fprintf(out, "%*s%s", width, text, is_last ? "\n" : "  ");
}

static void print_rows(FILE *out, const rtss_table *table, size_t rows)
{
    layout l = {0};
    add_columns(&l, table, rows, false);
    add_columns(&l, table, rows, true);
    for (size_t i = 0; i < l.count; i++)
        print_cell(out, &l, i, label_of(l.columns[i], true).text);
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < l.count; i++) {
            rtssi_cell room;
            print_cell(out, &l, i, text_of(table, l.columns[i], row, &room));
        }
    }
}

static void print_wrapped(FILE *out, const char *text)
{
    while (strlen(text) > NOTE_WIDTH) {
        const char *space = memrchr(text, ' ', NOTE_WIDTH + 1);
        if (!space)
            break;
        fprintf(out, "%.*s\n", (int)(space - text), text);
        text = space + 1;
    }
    fprintf(out, "%s\n", text);
}

void rtssi_print_ending(FILE *out, const rtss_table *table, size_t rows)
{
    if (rows < rtss_table_row_count(table))
        fprintf(out, "... and %zu more rows, which --top N shows\n",
                rtss_table_row_count(table) - rows);
    rtss_value note;
    if (rtss_table_get(table, "note", 0, &note) == RTSS_OK) {
        fputs("\n", out);
        print_wrapped(out, note.text);
    }
}

void rtssi_print_table(FILE *out, const rtss_table *table, size_t top)
{
    size_t rows = RTSSI_MIN(rtss_table_row_count(table), top);
    rtssi_print_summary(out, table);
    if (rows > 0) {
        fputs("\n", out);
        print_rows(out, table, rows);
    }
    rtssi_print_ending(out, table, rows);
}
