/* SPDX-License-Identifier: BSD-3-Clause */
/* Compiled, never run: a small program with the shapes of code that the search looks for. */
extern int print(const char *first, ...);
extern void lock(long *mutex);

long mutex[5];
volatile long words[8];

void start(void)
{
    print("%s %s", "GHC version", "9.6.4");
    print("%s %s", "RTS way", "rts_thr");
    lock(mutex), lock(mutex), lock(mutex), lock(mutex), lock(mutex), lock(mutex);
    print("%9lu %9lu %9lu", words[0], words[6], words[1]);
}
