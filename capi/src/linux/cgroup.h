/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef RTSSI_CGROUP_H
#define RTSSI_CGROUP_H

#include "linux/process.h"

/* Where the memory controller is mounted for us. */
typedef struct rtssi_cgroups {
    int version;    /* 1 or 2; 0 if it is not mounted. */
    char root[256]; /* The cgroup at the top of the mount; "" for the root cgroup. */
    char mount_point[256];
} rtssi_cgroups;

void rtssi_cgroups_find(rtssi_cgroups *cgroups);

/* The tightest limit on the process's cgroup and those above it. This allocates nothing. */
bool rtssi_cgroups_memory_limit(const rtssi_cgroups *cgroups, const rtssi_process *process,
                                uint64_t *bytes);

/* The memory that we could still take, within our cgroups and the machine, with no swapping. */
uint64_t rtssi_memory_room(void);

#endif
