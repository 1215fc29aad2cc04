/* SPDX-License-Identifier: BSD-3-Clause */
#include "table/table.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/array.h"
#include "core/characters.h"

typedef struct table_kind {
    const char *name;
    const rtss_column *columns; /* The summary values come first. */
    size_t summary_count, count;
} table_kind;

#include "tables.inc"

typedef struct cell {
    union {
        uint64_t integer;
        double real;
        char *text;
    };
    bool is_present;
} cell;

struct rtss_table {
    const table_kind *kind;
    cell *cells; /* The summary values, and then row after row. */
    size_t capacity, rows;
    const char *fault;
};

static size_t row_width(const rtss_table *table)
{
    return table->kind->count - table->kind->summary_count;
}

static cell *cell_at(const rtss_table *table, size_t column, size_t row)
{
    bool is_summary = column < table->kind->summary_count;
    return &table->cells[column + (is_summary ? 0 : row * row_width(table))];
}

/* The count of columns if there is none with this name. */
static size_t find_column(const rtss_table *table, const char *name)
{
    size_t index = 0;
    while (index < table->kind->count && strcmp(table->kind->columns[index].name, name) != 0)
        index++;
    return index;
}

rtss_status rtssi_table_new(const char *name, rtss_table **table, rtss_error *error)
{
    const table_kind *kind = kinds;
    while (kind < kinds + RTSSI_COUNT(kinds) && strcmp(kind->name, name) != 0)
        kind++;
    if (kind == kinds + RTSSI_COUNT(kinds))
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "there is no table '%.40s': use one of %s", name,
                          kind_names);
    cell *cells = calloc(kind->summary_count, sizeof *cells);
    *table = cells ? malloc(sizeof **table) : NULL;
    if (!*table) {
        free(cells);
        return RTSSI_FAIL_MEMORY(error);
    }
    **table = (rtss_table){.kind = kind, .cells = cells, .capacity = kind->summary_count};
    rtssi_table_set_text(*table, "table", kind->name);
    return RTSS_OK;
}

void rtssi_table_add_row(rtss_table *table)
{
    size_t used = table->kind->summary_count + table->rows * row_width(table);
    if (!RTSSI_RESERVE(table->cells, table->capacity, used + row_width(table))) {
        table->fault = "out of memory";
        return;
    }
    memset(table->cells + used, 0, row_width(table) * sizeof *table->cells);
    table->rows++;
}

/* The cell to set, or NULL after a fault. RTSS_TYPE_UINT64 stands for both kinds of integer. */
static cell *cell_to_set(rtss_table *table, const char *name, uint32_t type)
{
    size_t index = find_column(table, name);
    const rtss_column *column = rtss_table_column_at(table, index);
    bool fits =
        column && (column->type == RTSS_TYPE_INT64 ? RTSS_TYPE_UINT64 : column->type) == type;
    if (!table->fault && (!fits || (index >= table->kind->summary_count && table->rows == 0)))
        table->fault = "a table was given a value that the manifest does not describe";
    return table->fault ? NULL : cell_at(table, index, table->rows - 1);
}

void rtssi_table_set(rtss_table *table, const char *name, uint64_t value)
{
    cell *place = cell_to_set(table, name, RTSS_TYPE_UINT64);
    if (place)
        *place = (cell){.integer = value, .is_present = true};
}

void rtssi_table_set_real(rtss_table *table, const char *name, double value)
{
    cell *place = cell_to_set(table, name, RTSS_TYPE_DOUBLE);
    if (place && __builtin_isfinite(value))
        *place = (cell){.real = value, .is_present = true};
}

void rtssi_table_set_text(rtss_table *table, const char *name, const char *text)
{
    cell *place = text && *text ? cell_to_set(table, name, RTSS_TYPE_TEXT) : NULL;
    if (!place)
        return;
    char *copy = strdup(text);
    if (!copy) {
        table->fault = "out of memory";
        return;
    }
    rtssi_make_printable(copy);
    if (place->is_present)
        free(place->text);
    *place = (cell){.text = copy, .is_present = true};
}

void rtssi_table_note(rtss_table *table, const char *format, ...)
{
    char text[2048] = "";
    rtss_value earlier;
    if (rtss_table_get(table, "note", 0, &earlier) == RTSS_OK)
        (void)snprintf(text, sizeof text, "%s ", earlier.text);
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + length, sizeof text - length, format, arguments);
    va_end(arguments);
    rtssi_table_set_text(table, "note", text);
}

typedef struct sort_key {
    uint64_t value;
    size_t row;
} sort_key;

static int largest_first(const void *left, const void *right)
{
    const sort_key *a = left;
    const sort_key *b = right;
    if (a->value != b->value)
        return a->value > b->value ? -1 : 1;
    return a->row < b->row ? -1 : 1;
}

void rtssi_table_sort(rtss_table *table, const char *name)
{
    if (table->rows == 0 || !cell_to_set(table, name, RTSS_TYPE_UINT64))
        return;
    size_t column = find_column(table, name);
    size_t first = table->kind->summary_count;
    size_t width = row_width(table);
    sort_key *keys = malloc(table->rows * sizeof *keys);
    cell *sorted = malloc((first + table->rows * width) * sizeof *sorted);
    if (keys && sorted) {
        for (size_t row = 0; row < table->rows; row++)
            keys[row] = (sort_key){cell_at(table, column, row)->integer, row};
        qsort(keys, table->rows, sizeof *keys, largest_first);
        memcpy(sorted, table->cells, first * sizeof *sorted);
        for (size_t row = 0; row < table->rows; row++)
            memcpy(sorted + first + row * width, cell_at(table, first, keys[row].row),
                   width * sizeof *sorted);
        free(table->cells);
        table->cells = sorted;
        table->capacity = first + table->rows * width;
    } else {
        table->fault = "out of memory";
        free(sorted);
    }
    free(keys);
}

rtss_status rtssi_table_finish(const rtss_table *table, rtss_error *error)
{
    return table->fault ? RTSSI_FAIL(error, RTSS_ERR_SYSTEM, "%s", table->fault) : RTSS_OK;
}

const rtss_column *rtss_table_column_at(const rtss_table *table, size_t index)
{
    return table && index < table->kind->count ? &table->kind->columns[index] : NULL;
}

size_t rtss_table_row_count(const rtss_table *table)
{
    return table ? table->rows : 0;
}

rtss_status rtss_table_get(const rtss_table *table, const char *name, size_t row, rtss_value *value)
{
    if (value)
        *value = (rtss_value){0};
    if (!table || !name || !value)
        return RTSS_ERR_INVALID;
    size_t index = find_column(table, name);
    if (index == table->kind->count)
        return RTSS_ERR_ABSENT;
    if (index >= table->kind->summary_count && row >= table->rows)
        return RTSS_ERR_INVALID;
    const cell *found = cell_at(table, index, row);
    if (!found->is_present)
        return RTSS_ERR_ABSENT;
    value->type = table->kind->columns[index].type;
    if (value->type == RTSS_TYPE_TEXT)
        value->text = found->text;
    else if (value->type == RTSS_TYPE_DOUBLE)
        value->real = found->real;
    else
        value->integer = found->integer;
    return RTSS_OK;
}

void rtss_table_free(rtss_table *table)
{
    if (!table)
        return;
    for (size_t column = 0; column < table->kind->count; column++) {
        size_t rows = column < table->kind->summary_count ? 1 : table->rows;
        for (size_t row = 0; table->kind->columns[column].type == RTSS_TYPE_TEXT && row < rows;
             row++)
            if (cell_at(table, column, row)->is_present)
                free(cell_at(table, column, row)->text);
    }
    free(table->cells);
    free(table);
}
