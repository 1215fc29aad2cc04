/* SPDX-License-Identifier: BSD-3-Clause */
/* For test programs: children that stop where the test wants to look at them. */
#ifndef CHILDREN_H
#define CHILDREN_H

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

/* How soon a reader promises to notice that its target has gone. */
#define NOTICE_US 100000

static inline int status_of(pid_t child)
{
    int status;
    CHECK(waitpid(child, &status, WUNTRACED) == child);
    return status;
}

/* A child that has stopped itself somewhere in `body`. It dies with this process. */
static inline pid_t stopped_child(void (*body)(void))
{
    pid_t child = fork();
    if (child == 0) {
        CHECK(prctl(PR_SET_PDEATHSIG, SIGKILL) == 0);
        body();
        _exit(0);
    }
    CHECK(WIFSTOPPED(status_of(child)));
    return child;
}

static inline void finish(pid_t child)
{
    CHECK(kill(child, SIGCONT) == 0 && status_of(child) == 0);
}

static inline void end(pid_t child)
{
    CHECK(kill(child, SIGKILL) == 0 && WIFSIGNALED(status_of(child)));
}

#endif
