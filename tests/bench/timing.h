/* SPDX-License-Identifier: BSD-3-Clause */
/* Timing for the C benchmarks. Each prints lines of "NAME NANOSECONDS". */
#ifndef TIMING_H
#define TIMING_H

#include <stdio.h>
#include <time.h>

#define MAX_SUBJECTS 16
#define ROUNDS 200

typedef struct subject {
    const char *name;
    void (*loop)(int calls);
} subject;

static inline double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* The subjects take turns, so that all meet the same load. Each keeps its fastest round. */
static inline void compare(const subject *subjects, size_t size, int calls)
{
    size_t count = size / sizeof *subjects;
    double best[MAX_SUBJECTS] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < count; i++) {
            double start = now_ns();
            subjects[i].loop(calls);
            double each = (now_ns() - start) / calls;
            if (round == 0 || each < best[i])
                best[i] = each;
        }
    }
    for (size_t i = 0; i < count; i++)
        printf("%s %.2f\n", subjects[i].name, best[i]);
}

#endif
