/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef RTSSI_CGROUP_H
#define RTSSI_CGROUP_H

#include <stdbool.h>
#include <stdint.h>

/* Where the memory controller is mounted for us. */
typedef struct rtssi_cgroups {
    int version;    /* 1 or 2; 0 if it is not mounted. */
    char root[256]; /* The cgroup at the top of the mount; "" for the root cgroup. */
    char mount_point[256];
} rtssi_cgroups;

void rtssi_cgroups_find(rtssi_cgroups *cgroups);

/*
 * The tightest limit on a process's cgroup and those above it. `path` is that of its file "cgroup"
 * in /proc. This allocates nothing.
 */
bool rtssi_cgroups_memory_limit(const rtssi_cgroups *cgroups, int directory, const char *path,
                                uint64_t *bytes);

/* The memory that we could still take, within our cgroups and the machine, with no swapping. */
uint64_t rtssi_memory_room(void);

/* What it takes to find a runtime and read its samples. */
#define RTSSI_ROOM_TO_READ (2 << 20)

typedef struct rtssi_room_refusal {
    char text[512];
} rtssi_room_refusal;

/*
 * Whether we may take `need` more bytes. The other programs in a cgroup are left half of its room,
 * or as much again as they use if that is less. The refusal starts with `what`.
 */
bool rtssi_has_room(const char *what, uint64_t need, rtssi_room_refusal *refusal);

#endif
