/* SPDX-License-Identifier: BSD-3-Clause */
/* Reading another process's memory, without stopping it. */
#ifndef RTSSI_MEMORY_H
#define RTSSI_MEMORY_H

#include "linux/process.h"

#define RTSSI_MAX_RANGES 3

typedef struct rtssi_range {
    uint64_t address;
    void *into;
    size_t length;
} rtssi_range;

/*
 * The kernel puts 16 random bytes on the stack at each exec (AT_RANDOM). Reading them along with
 * the data shows in the same system call that the data is still this program's. A fork shares
 * them, so they do not replace an occasional rtssi_process_check().
 */
typedef struct rtssi_memory {
    rtssi_process *process;
    uint64_t mark_address; /* 0 if not found. */
    unsigned char mark[16];
} rtssi_memory;

/* For a process with 64-bit pointers. There is nothing to close. */
rtss_status rtssi_memory_open(rtssi_memory *memory, rtssi_process *process, rtss_error *error);

/* Read up to RTSSI_MAX_RANGES in order. RTSS_ERR_BAD_DATA if one is not mapped. */
rtss_status rtssi_memory_read(rtssi_memory *memory, const rtssi_range *ranges, size_t count,
                              rtss_error *error);

/* Read one range, without asking whose it is. On failure, errno says why. */
bool rtssi_process_peek(rtssi_process *process, rtssi_range range);

#endif
