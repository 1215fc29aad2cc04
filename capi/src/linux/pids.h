/* SPDX-License-Identifier: BSD-3-Clause */
/* Passing questions about whichever process has a pid. To stay with one, see process.h. */
#ifndef RTSSI_PIDS_H
#define RTSSI_PIDS_H

#include <stdbool.h>
#include <sys/types.h>

#include "core/error.h"

/* RTSS_OK if /proc is there, and numbers processes as our system calls do. */
rtss_status rtssi_check_proc(rtss_error *error);

/*
 * As much of its arguments as fits, with a NUL after each. Returns the length up to the end of the
 * last one, which is 0 for a kernel thread or a zombie.
 */
size_t rtssi_pid_arguments(pid_t pid, char *text, size_t capacity);

/* Whether we may see which files it has. Reading its memory can take more. */
bool rtssi_pid_is_open_to_us(pid_t pid);

/* What tells a program's file from any other, and from itself after a change. */
typedef struct rtssi_program_id {
    uint64_t device, inode;
    int64_t changed_ns;
} rtssi_program_id;

bool rtssi_pid_program(pid_t pid, rtssi_program_id *id);

/* The path of its program's file; "" if that is not known. */
void rtssi_pid_program_path(pid_t pid, char *path, size_t capacity);

/* 0 if the process has gone. */
pid_t rtssi_pid_parent(pid_t pid);

bool rtssi_pid_has_several_threads(pid_t pid);

/* By a signal or by a tracer. */
bool rtssi_pid_is_stopped(pid_t pid);

/* Whether the process has been sent this signal and has not taken it yet. */
bool rtssi_pid_has_pending(pid_t pid, int signal_number);

/* The process that a thread belongs to, or `thread` if it has gone. */
pid_t rtssi_pid_of_thread(pid_t thread);

#endif
