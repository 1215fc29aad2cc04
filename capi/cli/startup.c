/* SPDX-License-Identifier: BSD-3-Clause */
#include "startup.h"

#include <signal.h>

static void (*inherited_sigpipe)(int);

void prepare_process(void)
{
    inherited_sigpipe = signal(SIGPIPE, SIG_IGN);
}

void restore_process(void)
{
    (void)signal(SIGPIPE, inherited_sigpipe);
}
