/* SPDX-License-Identifier: BSD-3-Clause */
/* Every option of every command, so that one name means one thing. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include "cli.h"

#define OPTION_COUNT 22

typedef struct option_row {
    const char *name;
    char letter;
    unsigned group;    /* The TAKES_ bits of the commands that have it. */
    const char *value; /* Its name in the help; NULL if the option takes none. */
    const char *help;
    int (*take)(arguments *args, const char *value);
} option_row;

extern const option_row option_rows[];

/* Returns an exit status, and has said why if not 0. */
int parse_pid(const command *cmd, const char *text, int64_t *pid);

#endif
