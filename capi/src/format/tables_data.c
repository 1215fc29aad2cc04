/* SPDX-License-Identifier: BSD-3-Clause */
/* Tables as JSON and CSV. */
#include <inttypes.h>

#include "format/format.h"
#include "format/print.h"
#include "format/tables.h"

typedef struct syntax {
    const char *absent;
    void (*print_text)(FILE *out, const char *text);
} syntax;

static const syntax json = {"null", rtssi_print_json};
static const syntax csv = {"", rtssi_print_csv};

static void print_value(FILE *out, const syntax *as, const rtss_table *table,
                        const rtss_column *column, size_t row)
{
    rtss_value value;
    if (rtss_table_get(table, column->name, row, &value) != RTSS_OK)
        fputs(as->absent, out);
    else if (column->type == RTSS_TYPE_TEXT)
        as->print_text(out, value.text);
    else if (column->type == RTSS_TYPE_DOUBLE)
        fprintf(out, "%.6g", value.real);
    else if (column->type == RTSS_TYPE_INT64)
        fprintf(out, "%" PRId64, (int64_t)value.integer);
    else
        fprintf(out, "%" PRIu64, value.integer);
}

static bool is_summary(const rtss_column *column)
{
    return column->flags & RTSS_COLUMN_SUMMARY;
}

static void print_members(FILE *out, const rtss_table *table, bool of_summary, size_t row)
{
    const char *separator = "";
    const rtss_column *column;
    for (size_t i = 0; (column = rtss_table_column_at(table, i)); i++) {
        if (is_summary(column) != of_summary)
            continue;
        fprintf(out, "%s\"%s\":", separator, column->name);
        print_value(out, &json, table, column, row);
        separator = ",";
    }
}

void rtssi_print_table_json(FILE *out, const rtss_table *table, size_t top)
{
    fprintf(out, "{\"format_version\":%d,", RTSSI_FORMAT_VERSION);
    print_members(out, table, true, 0);
    fputs(",\"rows\":[", out);
    for (size_t row = 0; row < rtss_table_row_count(table) && row < top; row++) {
        fputs(row == 0 ? "{" : ",{", out);
        print_members(out, table, false, row);
        fputs("}", out);
    }
    fputs("]}\n", out);
}

#define HEADER SIZE_MAX

static void print_cells(FILE *out, const rtss_table *table, bool of_summary, size_t row)
{
    const rtss_column *column;
    for (size_t i = 0; (column = rtss_table_column_at(table, i)); i++) {
        if (is_summary(column) != of_summary)
            continue;
        if (row == HEADER)
            fputs(column->name, out);
        else
            print_value(out, &csv, table, column, row);
        fputs(",", out);
    }
}

void rtssi_print_table_csv(FILE *out, const rtss_table *table, size_t top)
{
    print_cells(out, table, false, HEADER);
    print_cells(out, table, true, HEADER);
    fputs("format_version\n", out);
    for (size_t row = 0; row < rtss_table_row_count(table) && row < top; row++) {
        print_cells(out, table, false, row);
        print_cells(out, table, true, row);
        fprintf(out, "%d\n", RTSSI_FORMAT_VERSION);
    }
}
