/* SPDX-License-Identifier: BSD-3-Clause */
/* The inside of a table, for the code that builds one and the code that reads one. */
#ifndef RTSSI_TABLE_CELLS_H
#define RTSSI_TABLE_CELLS_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <rtsstats/table.h>

typedef struct table_kind {
    const char *name;
    const rtss_column *columns; /* The summary values come first. */
    size_t summary_count, count;
} table_kind;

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

static inline size_t row_width(const rtss_table *table)
{
    return table->kind->count - table->kind->summary_count;
}

static inline cell *cell_at(const rtss_table *table, size_t column, size_t row)
{
    bool is_summary = column < table->kind->summary_count;
    return &table->cells[column + (is_summary ? 0 : row * row_width(table))];
}

/* The count of columns if there is none with this name. */
static inline size_t find_column(const rtss_table *table, const char *name)
{
    size_t index = 0;
    while (index < table->kind->count && strcmp(table->kind->columns[index].name, name) != 0)
        index++;
    return index;
}

static inline void free_texts(rtss_table *table, size_t first_column, size_t first_row)
{
    for (size_t column = first_column; column < table->kind->count; column++) {
        size_t rows = column < table->kind->summary_count ? 1 : table->rows;
        for (size_t row = first_row;
             table->kind->columns[column].type == RTSS_TYPE_TEXT && row < rows; row++)
            if (cell_at(table, column, row)->is_present)
                free(cell_at(table, column, row)->text);
    }
}

#endif
