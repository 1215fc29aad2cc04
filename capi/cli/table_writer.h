/* SPDX-License-Identifier: BSD-3-Clause */
/* Making a table, and writing it in the format that the options ask for. */
#ifndef CLI_TABLE_WRITER_H
#define CLI_TABLE_WRITER_H

#include "format/tables.h"
#include "output.h"

typedef struct table_format {
    const char *name;
    rtssi_table_printer *printer;
} table_format;

/* Start it as zeros. */
typedef struct table_writer {
    output out;
    const char *format;               /* NULL if not given. */
    uint64_t top;                     /* 0 if not given. */
    rtssi_table_printer *for_people;  /* NULL for the usual columns. */
    const table_format *more_formats; /* NULL, or a list that ends in zeros. */
    rtssi_table_printer *printer;
} table_writer;

/* --format, --output and --top, as rows of a table of options. */
#define TABLE_OPTIONS(target)                                                                      \
    text_option("format", "FORMAT", "One of the formats above", &(target)->format),                \
        output_option(&(target)->out),                                                             \
        count_option("top", "How many rows to print: 20 of a table, else all", &(target)->top)

#define SYMBOLS_OPTION(target)                                                                     \
    text_option("symbols", "FILE", "Take names from an unstripped copy or a debug file", target)

/* Each function below returns an exit status. */

/* Choose the format and check the output, after the options are parsed. */
int tables_prepare(table_writer *writer, const command *cmd);

/*
 * Make the table with this name, write it and close the output. Notes and steps go to the log of
 * `source_options`, and progress to standard error if that is a terminal.
 */
int tables_write(table_writer *writer, rtss_source *source, const char *name,
                 rtss_table_options options, const rtss_options *source_options);

#endif
