/* SPDX-License-Identifier: BSD-3-Clause */
/* read_ghc PID: a read by pid, beside the bare system call for the same ranges. */
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <rtsstats/rtsstats.h>

#include "../c_programs/check.h"
#include "timing.h"

#define MAX_RANGES 16
#define MAX_LENGTH 1024

static rtss_source *source;
static pid_t pid;
static struct iovec ranges[MAX_RANGES], buffers[MAX_RANGES];
static unsigned long range_count;
static int is_recording;

/* This takes the place of libc's function, to learn which ranges the library reads. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
ssize_t process_vm_readv(pid_t from, const struct iovec *local, unsigned long local_count,
                         const struct iovec *remote, unsigned long count, unsigned long flags)
{
    if (is_recording) {
        CHECK(count <= MAX_RANGES);
        memcpy(ranges, remote, count * sizeof *remote);
        range_count = count;
    }
    return syscall(SYS_process_vm_readv, from, local, local_count, remote, count, flags);
}

static void library(int calls)
{
    rtss_stats stats = RTSS_STATS_INIT;
    while (calls-- > 0)
        CHECK(rtss_read(source, &stats, NULL) == RTSS_OK);
}

static void bare(int calls)
{
    while (calls-- > 0)
        CHECK(process_vm_readv(pid, buffers, range_count, ranges, range_count, 0) > 0);
}

static void record_ranges(void)
{
    static char bytes[MAX_RANGES][MAX_LENGTH];
    library(10);
    is_recording = 1;
    library(1);
    is_recording = 0;
    CHECK(range_count > 0);
    for (unsigned long i = 0; i < range_count; i++) {
        CHECK(ranges[i].iov_len <= MAX_LENGTH);
        buffers[i] = (struct iovec){bytes[i], ranges[i].iov_len};
    }
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    pid = (pid_t)strtol(argv[1], NULL, 0);
    CHECK(rtss_open_pid(pid, NULL, &source, NULL) == RTSS_OK);
    record_ranges();
    const subject subjects[] = {{"library", library}, {"bare", bare}};
    compare(subjects, sizeof subjects, 500);
    rtss_close(source);
    return 0;
}
