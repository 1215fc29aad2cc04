/* SPDX-License-Identifier: BSD-3-Clause */
/* Counting goroutines as runtime.NumGoroutine does. */
#ifndef RTSSI_GO_GOROUTINES_H
#define RTSSI_GO_GOROUTINES_H

#include "core/stats.h"
#include "runtimes/go/find.h"

#define RTSSI_GO_MAX_PROCESSORS 1024
#define RTSSI_GO_GOROUTINE_RANGES (3 + RTSSI_GO_MAX_PROCESSORS)

/* Start it as zeros. */
typedef struct rtssi_go_goroutines {
    /* Copies of the runtime's variables. allp has a P for each thread that may run Go code. */
    uint64_t allglen;
    struct rtssi_go_slice {
        uint64_t address, length;
    } allp;
    unsigned char sched[256];
    int32_t free_counts[RTSSI_GO_MAX_PROCESSORS];

    struct rtssi_go_slice known_allp; /* What `processors` was read from. */
    uint64_t processors[RTSSI_GO_MAX_PROCESSORS];
} rtssi_go_goroutines;

/* List what must be read for a count, and return how many ranges that takes. */
size_t rtssi_go_plan_goroutines(const rtssi_go_program *program, rtssi_go_goroutines *goroutines,
                                rtssi_range *ranges);

/* After that read: true if it showed other Ps than before, so that it must be planned anew. */
bool rtssi_go_follow_processors(const rtssi_go_program *program, rtssi_go_goroutines *goroutines);

/* After that read: set `threads_total` and `processors`, where they are known. */
void rtssi_go_count_goroutines(const rtssi_go_program *program,
                               const rtssi_go_goroutines *goroutines, rtss_stats *stats);

#endif
