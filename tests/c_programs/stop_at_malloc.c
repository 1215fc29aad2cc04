/* SPDX-License-Identifier: BSD-3-Clause */
/* For LD_PRELOAD: the program stops itself at each call of malloc(). */
#include <signal.h>
#include <stdlib.h>

void *__libc_malloc(size_t size);

void *malloc(size_t size)
{
    raise(SIGSTOP);
    return __libc_malloc(size);
}
