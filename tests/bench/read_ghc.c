/* SPDX-License-Identifier: BSD-3-Clause */
/* read_ghc PID STATS SIZE LOCK GENERATIONS: a read by pid, beside the bare system call. */
#include <sys/uio.h>

#include <rtsstats/rtsstats.h>

#include "../c/check.h"
#include "timing.h"

static rtss_source *source;
static pid_t pid;
#define RANGES 4
#define GENERATIONS_SIZE 768 /* Two, in GHC 9.0's threaded runtime. */
static struct iovec remote[RANGES];

static void library(int calls)
{
    rtss_stats stats = RTSS_STATS_INIT;
    while (calls-- > 0)
        CHECK(rtss_read(source, &stats, NULL) == RTSS_OK);
}

static void bare(int calls)
{
    char bytes[RANGES][GENERATIONS_SIZE];
    struct iovec local[RANGES];
    for (int i = 0; i < RANGES; i++)
        local[i] = (struct iovec){bytes[i], remote[i].iov_len};
    while (calls-- > 0)
        CHECK(process_vm_readv(pid, local, RANGES, remote, RANGES, 0) > 0);
}

int main(int argc, char **argv)
{
    CHECK(argc == 6);
    pid = (pid_t)strtol(argv[1], NULL, 0);
    remote[0] = remote[2] =
        (struct iovec){(void *)strtoul(argv[2], NULL, 0), strtoul(argv[3], NULL, 0)};
    remote[1] = (struct iovec){(void *)strtoul(argv[4], NULL, 0), 8};
    const struct iovec variable = {(void *)strtoul(argv[5], NULL, 0), sizeof(void *)};
    const struct iovec pointer = {(void *)&remote[3].iov_base, sizeof(void *)};
    CHECK(process_vm_readv(pid, &pointer, 1, &variable, 1, 0) > 0);
    remote[3].iov_len = GENERATIONS_SIZE;
    CHECK(rtss_open_pid(pid, NULL, &source, NULL) == RTSS_OK);
    const subject subjects[] = {{"library", library}, {"bare", bare}};
    compare(subjects, sizeof subjects, 500);
    rtss_close(source);
    return 0;
}
