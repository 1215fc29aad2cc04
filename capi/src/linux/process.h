/* SPDX-License-Identifier: BSD-3-Clause */
/* A handle on one program in one process. It follows neither an exec nor a recycled pid. */
#ifndef RTSSI_PROCESS_H
#define RTSSI_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

#include "core/error.h"
#include "linux/procfs.h"

typedef struct rtssi_process {
    pid_t pid;
    pid_t thread;     /* A live thread to reach it through: `pid`, unless that one has exited. */
    int directory;    /* /proc/PID, which stays bound to this process. */
    int maps;         /* Its maps file, which stays bound to this address space. */
    int64_t start_ns; /* Since boot. */
    char name[16];    /* Printable ASCII. */
    uint64_t stack_start, arguments_start;
} rtssi_process;

#define RTSSI_PROCESS_NONE ((rtssi_process){.directory = -1, .maps = -1})

/* The id of a thread stands for its process. On failure there is nothing to close. */
rtss_status rtssi_process_open(rtssi_process *process, pid_t pid, rtss_error *error);
void rtssi_process_close(rtssi_process *process);

/* RTSS_OK if it still runs the same program. What was read before that answer is its own. */
rtss_status rtssi_process_check(rtssi_process *process, rtss_error *error);

/* The same, at several times the cost. It also sees an exec whose old memory is not yet freed. */
rtss_status rtssi_process_check_closely(rtssi_process *process, rtss_error *error);

/* If the thread in use has exited and the process has not, change to another and say so. */
bool rtssi_process_change_thread(rtssi_process *process);

/* Whether its main thread is waiting in the kernel, and not just stopped or descheduled. */
bool rtssi_process_is_asleep(const rtssi_process *process);

/* Its pid as it knows it itself, which differs if it is in a container. */
uint64_t rtssi_process_inner_pid(const rtssi_process *process);

/* The path of one of its files in /proc, relative to `directory`. */
rtssi_proc_path rtssi_process_path(const rtssi_process *process, const char *name);

/* rtssi_read_text() and rtssi_read_value() for one of those files. */
bool rtssi_process_text(const rtssi_process *process, const char *name, char *text,
                        size_t capacity);
rtssi_proc_value rtssi_process_value(const rtssi_process *process, const char *name,
                                     const char *key);

/* Explain an errno from an attempt to `action`: the process has gone, is forbidden, or neither. */
rtss_status rtssi_process_fail(const rtssi_process *process, int cause, const char *action,
                               rtss_error *error);

#endif
