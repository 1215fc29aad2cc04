/* SPDX-License-Identifier: BSD-3-Clause */
/* Readings of the process's clocks. */
#ifndef RTSSI_TIMES_H
#define RTSSI_TIMES_H

#include "core/util.h"

typedef struct rtssi_times {
    int64_t cpu_ns, elapsed_ns, user_ns, system_ns;
} rtssi_times;

/* The time since `origin`. This leaves out user_ns and system_ns, which cost more. */
static inline rtssi_times rtssi_times_since(const rtssi_times *origin)
{
    int64_t cpu_ns = rtssi_clock(CLOCK_PROCESS_CPUTIME_ID);
    return (rtssi_times){.cpu_ns = cpu_ns - origin->cpu_ns,
                         .elapsed_ns = rtssi_clock(CLOCK_MONOTONIC) - origin->elapsed_ns};
}

/* The same with all four. */
rtssi_times rtssi_all_times_since(const rtssi_times *origin);

#endif
