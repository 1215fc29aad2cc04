/* SPDX-License-Identifier: BSD-3-Clause */
/* What main.c knows of a command. Each has a file in commands/ that defines one of these. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <stdbool.h>

#include "messages.h"

typedef struct command {
    const char *name;
    const char *summary; /* Its line in `rtsstats --help`. */
    const char *help;    /* The list of options is added to this. */
    /* The arguments start with the command's name. Returns the exit status. */
    int (*run)(const struct command *self, int argc, char **argv);
    /* NULL, or a list that ends in NULL. Their names have two words, as in "ticky show". */
    const struct command *const *subcommands;
    unsigned memory_mib;  /* What it takes at the start; 0 if no more than reading a process. */
    int usage_status;     /* The exit status for a wrong command line; 0 for EXIT_BAD_INPUT. */
    bool takes_a_command; /* Options end at the first operand, as the rest are that command's. */
} command;

/* Run it, unless the memory that it takes could get another program killed. */
int start_command(const command *cmd, int argc, char **argv);

/* Say what is wrong with the command line, and return the exit status. `cmd` may be NULL. */
RTSSI_PRINTF(2) int usage_error(const command *cmd, const char *format, ...);

#endif
