/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Linux wakes a traced thread even for a signal that it ignores, such as SIGCHLD. Most system calls
 * then go on, but a few, such as epoll_wait(), fail with EINTR. This starts those again.
 *
 * Their timeout starts again too. So that a stream of signals cannot put it off for ever, the
 * thread blocks the signals that it ignores until the call returns. Only x86-64 still tells a
 * tracer which call failed, so elsewhere this does nothing.
 */
#ifndef CLI_RESTART_H
#define CLI_RESTART_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* The calls that were started again and have not returned. It starts as zeros. */
typedef struct restarts {
    struct restart *calls;
    size_t count, capacity;
} restarts;

/* Give this every status from waitpid(). True if it has dealt with a stop and continued the thread.
 */
bool restarts_take(restarts *r, pid_t thread, int status);

/* Tracing is about to end: give the threads that are still in such a call their own masks back. */
void restarts_end(restarts *r);

#endif
