/* SPDX-License-Identifier: BSD-3-Clause */
/* Noticing a fork() without a system call. */
#ifndef RTSSI_FORK_H
#define RTSSI_FORK_H

#include <stdbool.h>

/* Rises in a child, which has one thread at that moment. */
extern unsigned rtssi_fork_count;

/* Start the count. False if memory ran out. */
bool rtssi_count_forks(void);

#endif
