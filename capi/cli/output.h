/* SPDX-License-Identifier: BSD-3-Clause */
/* Where a command's result goes: standard output, or the file that -o names. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <stdio.h>

#include "options.h"

typedef struct output {
    const char *path; /* NULL for standard output. */
    FILE *file;       /* NULL until output_open(). */
} output;

option output_option(output *target);

/*
 * Call this only once there is something to write, so that a failure before then destroys nothing.
 * Later calls do nothing. Returns an exit status.
 */
int output_open(output *out);

/* Returns `status`, or else a failure to write. A reader that has gone away is no failure. */
int output_close(output *out, int status);

#endif
