/* SPDX-License-Identifier: BSD-3-Clause */
/* What the command changes in its own process at its start. */
#ifndef CLI_STARTUP_H
#define CLI_STARTUP_H

/*
 * Ignore SIGPIPE, so that a reader that has gone away is an error of write(2). Keep the numbers of
 * closed standard streams taken, so that a message never lands in a file that is opened later.
 */
void prepare_process(void);

/* Undo that, for a program that is about to be run. */
void restore_process(void);

/* If memory runs out after all, the kernel should end us and not the program that we examine. */
void offer_to_die_first(void);

#endif
