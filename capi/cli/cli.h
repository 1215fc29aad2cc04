/* SPDX-License-Identifier: BSD-3-Clause */
/* What the commands share. */
#ifndef CLI_H
#define CLI_H

#include <stdio.h>

#include "format/condition.h"
#include "format/format.h"
#include "format/ticky.h"

enum {
    EXIT_DONE = 0,
    EXIT_CHECK_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_NO_PROCESS = 3,
    EXIT_PERMISSION = 4,
    EXIT_NO_STATS = 5,
};

/* The options that a command may take. */
enum {
    TAKES_FORMAT = 1 << 0,
    TAKES_SOURCE = 1 << 1,
    TAKES_OUTPUT = 1 << 2,
    TAKES_INTERVAL = 1 << 3,
    TAKES_COUNT = 1 << 4,
    TAKES_EACH_GC = 1 << 5,
    TAKES_FILE = 1 << 6,
    TAKES_LAYOUT = 1 << 7,
    TAKES_ROWS = 1 << 8,
    TAKES_TICKY_SHOW = 1 << 9,
    TAKES_THRESHOLD = 1 << 10,
    TAKES_RUN = 1 << 11,
    TAKES_PS = 1 << 12,
    TAKES_NAMES = 1 << 13,
};

#define MAX_CONDITIONS 64

typedef struct arguments {
    const struct command *command;
    const char *format; /* NULL if not given. */
    const char *output; /* NULL for standard output. */
    const char *file;   /* NULL to read a process. */
    rtss_options options;
    int64_t interval_ns;
    uint64_t count; /* 0 for no limit. */
    int64_t pid;    /* From --pid; 0 if not given. */
    rtssi_ticky_query query;
    double threshold_percent;
    const char *metric_names; /* NULL if not given. */
    const char *process;      /* NULL if not given. */
    rtssi_condition conditions[MAX_CONDITIONS];
    size_t condition_count;
    char **operands;
    int operand_count;
    bool each_gc, has_threshold, has_interval, timing, all, with_stats;
} arguments;

typedef struct command {
    const char *name;
    const char *summary;
    const char *help;
    unsigned takes;
    int (*run)(const arguments *args);        /* NULL if the Python package has the command. */
    const struct command *const *subcommands; /* NULL, or a list that ends in NULL. */
    int usage_status;                         /* 0 for EXIT_BAD_INPUT. */
} command;

extern const command get_command, watch_command, fields_command, ticky_command, run_command,
    ps_command;

/* main.c */

/* Undo what main() did, for a program that is about to be run. */
void restore_sigpipe(void);

/* arguments.c. A function that returns an int returns an exit status, and has said why if not 0. */

/* Parse a command's arguments, which start with its name, and run it. */
int parse_and_run(const command *cmd, int argc, char **argv);
RTSSI_PRINTF(2) int usage_error(const command *cmd, const char *format, ...);
/* Open the source that the arguments name. */
int open_source(const arguments *args, rtss_source **source);

/* output.c */

RTSSI_PRINTF(1) void say(const char *format, ...);
int report_error(const rtss_error *error);
/* Flush standard output. A reader that has gone away is no failure. */
int finish_stdout(void);

/* Standard output for a NULL path. NULL after a failure, which has been reported. */
FILE *open_file(const char *path);
/* Returns `status`, or else a failure to write. */
int close_file(FILE *file, const char *path, int status);

/* Where samples go. */
typedef struct output {
    const char *path;
    rtssi_formatter *formatter;
    const char *metric_names;
    FILE *file; /* Opened at the first sample, so that a failure before it destroys nothing. */
    bool closed_by_reader;
    bool hinted;
} output;

bool output_has_os_fields(const arguments *args);
/* `table` is what the command means by that format. */
int output_prepare(output *out, const arguments *args, rtssi_formatter *table);
int output_write(output *out, const rtssi_sample *sample);
/* Returns `status`, or else a failure to close. */
int output_close(output *out, int status);

/* python.c */

/* Become the Python package, with arguments that start with the command's name. */
int run_in_python(int argc, char **argv);

/* ticker.c */

typedef struct ticker {
    int64_t interval_ns, next_ns;
} ticker;

/* From here on, SIGINT and SIGTERM end the ticks instead of the process. */
void ticker_start(ticker *ticks, int64_t interval_ns);
bool ticker_is_interrupted(void);
/* Wait for the next tick. False after such a signal, or once nobody reads `file`. */
bool ticker_wait(ticker *ticks, FILE *file);

#endif
