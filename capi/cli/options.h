/* SPDX-License-Identifier: BSD-3-Clause */
/* Parsing a command line by a table of options, each of which points to where its value goes. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <stddef.h>
#include <stdint.h>

#include "command.h"

typedef struct option_row {
    const char *name;
    char letter;            /* 0 if it has no short form. */
    const char *value_name; /* As the help shows it; NULL if the option takes no value. */
    const char *help;
    /* Check the value and store it in `target`. Returns an exit status. */
    int (*take)(const command *cmd, const struct option_row *self, const char *value);
    void *target;
    const char *const *words; /* For word_option(). */
} option;

/* What is left of a command line after its options. The list ends in NULL. */
typedef struct operands {
    char **words;
    int count;
} operands;

/* Store the options' values. After --help or a wrong option, this exits instead of returning. */
operands parse_options(const command *cmd, const option *table, size_t count, int argc,
                       char **argv);

/* Rows for a table. A target keeps its value if the option is not given. */

option flag_option(const char *name, const char *help, bool *target);
option text_option(const char *name, const char *value_name, const char *help, const char **target);
/* A whole number above 0. */
option count_option(const char *name, const char *help, uint64_t *target);
option seconds_option(const char *name, const char *help, int64_t *target_ns);
option pid_option(const char *name, const char *help, int64_t *target);
/* One of `words`, in any letter case. That list ends in NULL, and `target` gets an index in it. */
option word_option(const char *name, const char *value_name, const char *help,
                   const char *const *words, size_t *target);
/* The same for --format. The command's help names the formats. */
option format_option(const char *const *formats, size_t *target);

/* Returns an exit status. */
int parse_pid(const command *cmd, const char *text, int64_t *pid);

#endif
