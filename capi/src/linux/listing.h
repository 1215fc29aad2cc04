/* SPDX-License-Identifier: BSD-3-Clause */
/* The one enumeration of processes, for `ps`, `top` and for the Python package's `serve`. */
#ifndef RTSSI_LISTING_H
#define RTSSI_LISTING_H

/* Start it as zeros. */
typedef struct rtssi_listing {
    int pid;
    char *command; /* Its arguments with spaces between them. They may hold any bytes. */

    int *pids;
    unsigned count, next;
} rtssi_listing;

/*
 * Move to the next process, in order of pid. This process, kernel threads and zombies are left out.
 * Returns 1; or 0 after the last; or -1 with errno set.
 */
int rtssi_listing_next(rtssi_listing *listing);

void rtssi_listing_close(rtssi_listing *listing);

/* The `command` of one process, for the caller to free. NULL, with errno set, after a failure. */
char *rtssi_read_command(int pid);

#endif
