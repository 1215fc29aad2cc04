/* SPDX-License-Identifier: BSD-3-Clause */
/* For LD_PRELOAD: the program stops itself after it is loaded, and before main(). */
#include <signal.h>

__attribute__((constructor)) static void stop(void)
{
    raise(SIGSTOP);
}
