/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A clock around each of GHC's GCs. Link with --wrap=stat_startGC and --wrap=stat_endGC.
 * The file $GC_CLOCK gets a start and an end for each, in nanoseconds since the Unix epoch.
 * Unlike +RTS -s, this adds no system call to a GC.
 */
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define MAX_TIMES (1 << 22)

static int64_t *times;
static size_t count;

__attribute__((constructor)) static void map_times(void)
{
    const char *path = getenv("GC_CLOCK");
    int file = path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (file < 0 || ftruncate(file, MAX_TIMES * sizeof *times) != 0)
        abort();
    times = mmap(NULL, MAX_TIMES * sizeof *times, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (times == MAP_FAILED)
        abort();
}

static void note_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (count < MAX_TIMES)
        times[count++] = now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* The arguments of stat_endGC differ by release, but are all words, and no more than these. */
#define WORDS                                                                                      \
    long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k,        \
        long l, long m, long n, long o, long p

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names.
void __real_stat_startGC(void *capability, void *thread);
void __real_stat_endGC(WORDS);

void __wrap_stat_startGC(void *capability, void *thread)
{
    note_time();
    __real_stat_startGC(capability, thread);
}

void __wrap_stat_endGC(WORDS)
{
    __real_stat_endGC(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
    note_time();
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
