/* SPDX-License-Identifier: BSD-3-Clause */
/* Where a command's result goes: standard output, or the file that -o names. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <stdio.h>

#include "options.h"

typedef struct output {
    const char *path; /* NULL for standard output. */
    FILE *file;       /* NULL until output_open(). */
    bool
        appends; /* Add to the file, which stays locked against others who do until it is closed. */
    bool is_own; /* We opened the file, and emptied it. */
    bool has_reader;
    int reader; /* For appending. Closing it any earlier would release the lock. */
} output;

option output_option(output *target);

/* "table" for standard output; for a file "json", or "csv" if its name ends in that. */
const char *output_default_format(const output *out);

/* Before any work, refuse an output that cannot be written. This changes no file. */
int output_check(const output *out);
/* Refuse an output that would replace the file `input`. Both return an exit status. */
int output_check_spares(const output *out, const char *input);

/*
 * Call this only once there is something to write, so that a failure before then destroys nothing.
 * Later calls do nothing. Returns an exit status.
 */
int output_open(output *out);

/* Whether the open output is a file with nothing in it, as after logrotate's copytruncate. */
bool output_is_empty(const output *out);

/* Drop what was written. False for a pipe or a terminal, and for a file that the shell opened. */
bool output_empty(const output *out);

/* Whether the file that is appended to starts with these bytes. */
bool output_starts_with(const output *out, const char *bytes, size_t length);

/* Returns `status`, or else a failure to write. A reader that has gone away is no failure. */
int output_close(output *out, int status);

#endif
