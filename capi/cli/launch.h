/* SPDX-License-Identifier: BSD-3-Clause */
/* Starting a command without tracing it, and finding the program within it that has a table. */
#ifndef CLI_LAUNCH_H
#define CLI_LAUNCH_H

#include <sys/types.h>

#include "messages.h"

/* It becomes 1 at SIGINT, SIGTERM, SIGHUP or SIGQUIT, which the command gets too. */
extern volatile int launch_is_interrupted;

/* Each of these returns an exit status. There can be only one command. */

int launch_start(char **argv);

/* Wait for the first of its processes that has this table, and is no build tool, and open it. */
int launch_find(const char *table, const rtss_options *options, rtss_source **source);

/* Wait for its end. Returns its exit status, or `status` if it succeeded. */
int launch_finish(int status);

#endif
