/* SPDX-License-Identifier: BSD-3-Clause */
/* The forms that any rtss_table is printed in. `top` is the most rows to print. */
#ifndef RTSSI_FORMAT_TABLES_H
#define RTSSI_FORMAT_TABLES_H

#include <stdio.h>

#include <rtsstats/table.h>

typedef void rtssi_table_printer(FILE *out, const rtss_table *table, size_t top);

/* For people: the summary, the rows in aligned columns, and the note. */
rtssi_table_printer rtssi_print_table;
/* The same for the table `stacks`, with a paragraph for each row. */
rtssi_table_printer rtssi_print_stacks;

/* The first and the last part of both. */
void rtssi_print_summary(FILE *out, const rtss_table *table);
void rtssi_print_ending(FILE *out, const rtss_table *table, size_t rows);

/* A value of a table; 0 or "" if it is absent. */
uint64_t rtssi_number_in(const rtss_table *table, const char *name, size_t row);
const char *rtssi_text_in(const rtss_table *table, const char *name, size_t row);

/* One object on one line. */
rtssi_table_printer rtssi_print_table_json;
/* A header, and a line for each row. The summary values are repeated at the end of each line. */
rtssi_table_printer rtssi_print_table_csv;

#endif
