/* SPDX-License-Identifier: BSD-3-Clause */
/* read_ghc PID STATS SIZE LOCK: a read by pid, beside the bare system call for the same ranges. */
#include <sys/uio.h>

#include <rtsstats/rtsstats.h>

#include "../c/check.h"
#include "timing.h"

static rtss_source *source;
static pid_t pid;
static struct iovec remote[3];

static void library(int calls)
{
    rtss_stats stats = RTSS_STATS_INIT;
    while (calls-- > 0)
        CHECK(rtss_read(source, &stats, NULL) == RTSS_OK);
}

static void bare(int calls)
{
    char bytes[3][512];
    struct iovec local[3];
    for (int i = 0; i < 3; i++)
        local[i] = (struct iovec){bytes[i], remote[i].iov_len};
    while (calls-- > 0)
        CHECK(process_vm_readv(pid, local, 3, remote, 3, 0) > 0);
}

int main(int argc, char **argv)
{
    CHECK(argc == 5);
    pid = (pid_t)strtol(argv[1], NULL, 0);
    remote[0] = remote[2] =
        (struct iovec){(void *)strtoul(argv[2], NULL, 0), strtoul(argv[3], NULL, 0)};
    remote[1] = (struct iovec){(void *)strtoul(argv[4], NULL, 0), 8};
    CHECK(rtss_open_pid(pid, NULL, &source, NULL) == RTSS_OK);
    const subject subjects[] = {{"library", library}, {"bare", bare}};
    compare(subjects, sizeof subjects, 500);
    rtss_close(source);
    return 0;
}
