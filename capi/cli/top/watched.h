/* SPDX-License-Identifier: BSD-3-Clause */
/* One process on the screen, and its recent history. */
#ifndef TOP_WATCHED_H
#define TOP_WATCHED_H

#include "interval.h"

#define HISTORY 200
/* The rate, the share of time and the longest pause are of this many intervals. */
#define WINDOW 10

/* What can be sorted by or charted. A value below 0 is not known. */
typedef enum figure {
    ALLOCATION,
    LIVE,
    HEAP,
    LIMIT,
    CPU,
    GC_SHARE,
    PAUSE,
    FIGURE_COUNT,
} figure;

typedef struct moment {
    int64_t sampled_ns, gc_elapsed_ns, cpu_ns;
    uint64_t allocated_bytes;
    rtssi_interval interval;
    double figures[FIGURE_COUNT]; /* Over its own interval alone. */
} moment;

typedef struct watched {
    int pid;
    char *command;
    rtss_source *source;
    rtss_error error; /* Of the last read. */
    rtss_stats stats; /* Of the last read that succeeded, with the last of the system's fields. */
    bool has_cpu_clock;
    clockid_t cpu_clock;
    interval_keeper keeper;
    bool is_busy; /* It has collected lately, so it is worth looking at often. */
    int64_t looked_ns, usage_read_ns; /* When we last looked, and last read the system's fields. */

    moment history[HISTORY]; /* A ring. */
    size_t samples;
    double figures[FIGURE_COUNT];
    rtssi_cell cells[FIGURE_COUNT];
} watched;

/* This takes over the source, also if memory runs out and it returns NULL. */
watched *watched_new(rtss_source *source, const char *command);
void watched_free(watched *w);

void watched_sample(watched *w);

/* The last `count` values of a figure, oldest first. */
void watched_history(const watched *w, figure which, double *values, size_t count);

#endif
