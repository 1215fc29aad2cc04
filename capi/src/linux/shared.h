/* SPDX-License-Identifier: BSD-3-Clause */
/* Anonymous memory that one process writes and others find by its pid. */
#ifndef RTSSI_SHARED_H
#define RTSSI_SHARED_H

#include "linux/process.h"

/* Zeroed memory whose pages are already there, in place of what is at `address` unless NULL. */
void *rtssi_private_map(void *address, size_t size);
/* The same, but a page takes memory only once it is used. */
void *rtssi_sparse_map(void *address, size_t size);
/* Put one mapping in the place of another. */
bool rtssi_move_map(void *from, void *to, size_t size);
/* Zeroed memory that a child finds zeroed again. */
void *rtssi_map_wiped_by_fork(size_t size);
/* NULL is allowed. */
void rtssi_unmap(void *address, size_t size);

/* Whether the environment has RTSSTATS_EXPORT=1. */
bool rtssi_export_is_asked_for(void);
/* Whether it has RTSSTATS_KEEP=1. */
bool rtssi_keeping_is_asked_for(void);

typedef struct rtssi_shared_file {
    int fd;
    uint64_t device, inode;
} rtssi_shared_file;

/*
 * Replace private memory with a sealed, shared copy at the same address. Only the first `used`
 * bytes are copied and take memory. Returns NULL, or else the step that failed, with errno set and
 * the memory as it was.
 */
const char *rtssi_shared_export(void *address, size_t used, size_t size, const char *name,
                                rtssi_shared_file *file);
void rtssi_shared_close(const rtssi_shared_file *file);

/* Such memory in another process, mapped read-only; or why it cannot be trusted. */
typedef struct rtssi_shared_found {
    void *address;
    size_t size;
    const char *fault;
} rtssi_shared_found;

/* It keeps the mapping by returning true. */
typedef bool rtssi_shared_taker(const rtssi_shared_found *found, void *context);

/* Offer `take` each one that the process has open under this path. */
rtss_status rtssi_shared_find(const rtssi_process *process, const char *path, size_t max_size,
                              rtssi_shared_taker *take, void *context, rtss_error *error);

#endif
