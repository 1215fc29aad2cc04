/* SPDX-License-Identifier: BSD-3-Clause */
/* The operating system's fields of a sample. */
#ifndef RTSSI_USAGE_H
#define RTSSI_USAGE_H

#include "linux/cgroup.h"
#include "linux/process.h"

typedef struct rtssi_usage {
    rtssi_cgroups cgroups;
    bool has_cpu_clock;
    clockid_t cpu_clock;
    uint64_t peak_bytes;
    /* These two cost too much to take at every read. */
    int64_t lazy_free_due_ns, limit_due_ns;
    bool has_lazy_free, has_limit;
    uint64_t lazy_free_bytes, limit_bytes;
} rtssi_usage;

void rtssi_usage_init(rtssi_usage *usage, const rtssi_process *process);

/* What cannot be read stays absent. */
void rtssi_usage_fill(rtssi_usage *usage, rtssi_process *process, int64_t now_ns,
                      rtss_stats *stats);

#endif
