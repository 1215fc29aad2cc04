/* SPDX-License-Identifier: BSD-3-Clause */
#include "startup.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static void (*inherited_sigpipe)(int);

void prepare_process(void)
{
    inherited_sigpipe = signal(SIGPIPE, SIG_IGN);
    /* As with a closed one, reads and writes fail, and a program that we run does not get it. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            (void)open("/", O_PATH | O_CLOEXEC);
}

void restore_process(void)
{
    (void)signal(SIGPIPE, inherited_sigpipe);
}

void offer_to_die_first(void)
{
    int file = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (file >= 0) {
        dprintf(file, "1000");
        close(file);
    }
}
