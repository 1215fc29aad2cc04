/* SPDX-License-Identifier: BSD-3-Clause */
/* Reading another process's memory, without stopping it. */
#ifndef RTSSI_MEMORY_H
#define RTSSI_MEMORY_H

#include "core/range.h"
#include "linux/process.h"

/*
 * The kernel puts 16 random bytes on the stack at each exec (AT_RANDOM). Reading them along with
 * the data shows in the same system call that the data is still this program's. A fork shares
 * them, so they do not replace an occasional rtssi_process_check().
 */
typedef struct rtssi_exec_mark {
    bool was_sought;
    uint64_t address; /* 0 if not found. */
    unsigned char bytes[16];
} rtssi_exec_mark;

/*
 * Read ranges in order, and make sure that they are the program's. `mark` starts as zeros.
 * RTSS_ERR_BAD_DATA if a range is not mapped.
 */
rtss_status rtssi_memory_read(rtssi_process *process, rtssi_exec_mark *mark,
                              const rtssi_range *ranges, size_t count, rtss_error *error);

/* Read ranges in order, without asking whose they are. Returns how many; errno says why not all. */
size_t rtssi_memory_gather(rtssi_process *process, const rtssi_range *ranges, size_t count);

/* The same for up to 128 ranges. It changes no state of ours, so any thread may call it. */
size_t rtssi_memory_gather_from(pid_t thread, const rtssi_range *ranges, size_t count);

#endif
