/* SPDX-License-Identifier: BSD-3-Clause */
#include "table/table.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/array.h"
#include "core/characters.h"
#include "table/cells.h"

#include "tables.inc"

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
    cell *sorted = malloc(RTSSI_MAX((first + table->rows * width), 1) * sizeof *sorted);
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

void rtssi_table_keep_rows(rtss_table *table, size_t count)
{
    if (count >= table->rows)
        return;
    free_texts(table, table->kind->summary_count, count);
    table->rows = count;
    size_t used = table->kind->summary_count + count * row_width(table);
    cell *fewer = realloc(table->cells, used * sizeof *fewer);
    if (fewer) {
        table->cells = fewer;
        table->capacity = used;
    }
}
