/* SPDX-License-Identifier: BSD-3-Clause */
/* The forms that any rtss_table is printed in. `top` is the most rows to print. */
#ifndef RTSSI_FORMAT_TABLES_H
#define RTSSI_FORMAT_TABLES_H

#include <stdio.h>

#include <rtsstats/table.h>

typedef void rtssi_table_printer(FILE *out, const rtss_table *table, size_t top);

/* For people: the summary, the rows in aligned columns, and the note. */
rtssi_table_printer rtssi_print_table;
/* One object on one line. */
rtssi_table_printer rtssi_print_table_json;
/* A header, and a line for each row. The summary values are repeated at the end of each line. */
rtssi_table_printer rtssi_print_table_csv;

#endif
