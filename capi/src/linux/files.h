/* SPDX-License-Identifier: BSD-3-Clause */
/* Opening files that an untrusted process or path leads to. */
#ifndef RTSSI_FILES_H
#define RTSSI_FILES_H

#include <limits.h>

#include "linux/process.h"

/*
 * Open a path for reading only if it leads to a regular file, so that nobody can make us wait on a
 * FIFO or wake a device. Otherwise -1, with errno set; EINVAL for the wrong kind.
 */
int rtssi_open_regular(int directory, const char *path);

/* Explain the errno from opening or reading a path that the user gave. */
rtss_status rtssi_refuse_path(const char *path, rtss_error *error);

/* Cut off the " (deleted)" that /proc puts after a path. */
void rtssi_drop_deleted_mark(char *path);

/* Where a link in /proc leads, without that mark. */
typedef struct rtssi_link {
    char text[PATH_MAX];
} rtssi_link;
bool rtssi_read_link(int directory, const char *name, rtssi_link *link);

/* Whether that is a path as maps shows it, where \012 stands for a newline. */
bool rtssi_link_matches(const rtssi_link *link, const char *path);

/*
 * Reopen each file that a process has open under `path`, as its maps show it. `take` returns true
 * to keep the descriptor and end the search.
 */
rtss_status rtssi_visit_open_files(const rtssi_process *process, const char *path,
                                   bool (*take)(int fd, void *context), void *context,
                                   rtss_error *error);

#endif
