/* SPDX-License-Identifier: BSD-3-Clause */
/* A helper process in our process group. It tells a signal that was sent to the whole group, and so
 * has reached the command already, from one that was sent to `run` alone: the kernel does not say.
 * It also wakes `run` if the command is continued while both are stopped. */
#ifndef CLI_WITNESS_H
#define CLI_WITNESS_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct witness {
    pid_t pid;
    int socket;
} witness;

/* All signals must be blocked. `arguments` are the command's, which end our own argv. */
bool witness_start(witness *w, pid_t command, char **arguments);
void witness_end(witness *w);

/* Whether the witness got this signal too. Each that it got answers one question. */
bool witness_also_got(const witness *w, const siginfo_t *received);

/* Until the next question, send us SIGCONT once the command is continued or killed. */
void witness_watch_command(const witness *w);

#endif
