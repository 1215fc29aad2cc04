/* SPDX-License-Identifier: BSD-3-Clause */
/* Standing in for the command: it gets once each signal that it would have got without `run`, and
 * `run` stops and ends as the command does. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include <stdint.h>

#include "run/witness.h"

typedef struct signal_relay {
    pid_t command; /* 0 once it has ended. */
    witness witness;
    sigset_t awaited, inherited_mask;
    bool inherited_ignoring_children;
    bool was_asked_to_end; /* SIGHUP, SIGINT, SIGQUIT or SIGTERM has come. */
} signal_relay;

/* Block every signal. Call this before the command is forked. */
void signals_block(signal_relay *relay);
/* Undo that, in the child that is to run the command. */
void signals_restore(const signal_relay *relay);

bool signals_start(signal_relay *relay, pid_t command, char **arguments);
/* The command has ended, so signals now stay pending. */
void signals_end(signal_relay *relay);
/* After that, let them act on this process as they usually do. */
void signals_unblock(const signal_relay *relay);

/* Wait for one signal and pass it on. SIGCHLD ends the wait too. 0 means no deadline. */
void signals_await(signal_relay *relay, int64_t deadline_ns);
/* Pass on all that are pending. */
void signals_flush(signal_relay *relay);

/* Stop by the signal that stopped the command, until either of the two is continued. */
void signals_stop_with_command(signal_relay *relay, int signal_number);

/* Die of the signal that killed the command, or return its exit status. Takes wait(2)'s status. */
int signals_end_like_command(int status);

#endif
