/* SPDX-License-Identifier: BSD-3-Clause */
/* An object file from the days of GHC 8.0, which knows GCStats only as 12 words and 6 doubles. */
#include <stdio.h>

struct old_stats {
    unsigned long words[12];
    double seconds[6];
    long guard;
};

void getGCStats(struct old_stats *stats);
unsigned getGCStatsEnabled(void);

void print_old_stats(void)
{
    struct old_stats stats = {.guard = 42};
    getGCStats(&stats);
    printf("%u %ld", getGCStatsEnabled(), stats.guard);
    for (int i = 0; i < 12; i++)
        printf(" %lu", stats.words[i]);
    for (int i = 0; i < 6; i++)
        printf(" %.9f", stats.seconds[i]);
    printf("\n");
    fflush(stdout);
}
