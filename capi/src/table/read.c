/* SPDX-License-Identifier: BSD-3-Clause */
/* The public functions that read a table. */
#include "table/cells.h"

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
    free_texts(table, 0, 0);
    free(table->cells);
    free(table);
}
