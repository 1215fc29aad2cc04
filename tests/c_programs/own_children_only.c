/* SPDX-License-Identifier: BSD-3-Clause */
/* For LD_PRELOAD: as under Yama, only the target's parent may trace it, and not its siblings. */
#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SEIZE 0x4206

static long allowed;

__attribute__((constructor)) static void remember(void)
{
    allowed = syscall(SYS_getpid);
}

long ptrace(int request, int thread, void *address, void *data)
{
    if (request != SEIZE || syscall(SYS_getpid) == allowed)
        return syscall(SYS_ptrace, request, thread, address, data);
    errno = EPERM;
    return -1;
}
