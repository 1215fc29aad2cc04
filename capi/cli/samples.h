/* SPDX-License-Identifier: BSD-3-Clause */
/* Writing samples to an output, in the format that the options ask for. */
#ifndef CLI_SAMPLES_H
#define CLI_SAMPLES_H

#include "format/format.h"
#include "output.h"

typedef struct sample_writer {
    output out;
    const char *format;       /* NULL if not given. */
    const char *metric_names; /* NULL if not given. */
    rtssi_formatter *formatter;
    bool shows_os_fields;
    bool closed_by_reader;
    bool has_hinted;
} sample_writer;

option sample_format_option(sample_writer *target);
option metric_names_option(sample_writer *target);

/* --format, --output and --names, as rows of a table. */
#define SAMPLE_OPTIONS(target)                                                                     \
    sample_format_option(target), output_option(&(target)->out), metric_names_option(target)

/* Each function below returns an exit status. */

/* Choose the formatter and check the output. `table` is the command's form for people. */
int samples_prepare(sample_writer *writer, const command *cmd, rtssi_formatter *table);
/* The same, for writing single collections. */
int samples_prepare_collections(sample_writer *writer, const command *cmd);

int samples_write(sample_writer *writer, const rtssi_sample *sample);

/* Returns `status`, or else a failure to close. */
int samples_close(sample_writer *writer, int status);

#endif
