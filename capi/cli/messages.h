/* SPDX-License-Identifier: BSD-3-Clause */
/* Exit statuses, and the lines on standard error that explain them. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include <rtsstats/rtsstats.h>

#include "core/util.h"

/* Throughout the command, a function that returns one of these has said why if it is not 0. */
enum {
    EXIT_DONE = 0,
    EXIT_CHECK_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_NO_PROCESS = 3,
    EXIT_PERMISSION = 4,
    EXIT_NO_STATS = 5,
};

/* Print one line on standard error. */
RTSSI_PRINTF(1) void say(const char *format, ...);

/* Say the library's message, and return the exit status that goes with it. */
int report_error(const rtss_error *error);
int report_out_of_memory(void);
/* The cause is in errno. A NULL path stands for standard output. */
int report_write_error(const char *path);

/* Flush standard output. A reader that has gone away is no failure. */
int finish_stdout(void);

#endif
