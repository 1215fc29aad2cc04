/* SPDX-License-Identifier: BSD-3-Clause */
/* The back end for a running process, and the questions that only a running process can answer. */
#ifndef RTSSI_LIVE_H
#define RTSSI_LIVE_H

#include "linux/shared.h"
#include "target/target.h"

/* The id of a thread stands for its process. `*target` is NULL after a failure. */
rtss_status rtssi_target_open_pid(int pid, rtssi_target **target, rtss_error *error);

/* This process. Without /proc, only its pid is known. NULL if memory ran out. */
rtssi_target *rtssi_target_open_self(void);
/* After a fork, make that target the child. This allocates nothing. */
void rtssi_target_reopen_self(rtssi_target *target);
/* Close its descriptors, and keep only its identity. */
void rtssi_target_let_go(rtssi_target *target);

/* All functions below take only a target that is running. */

/* For a sampler or a watchpoint. */
const rtssi_process *rtssi_target_process(const rtssi_target *target);

/* How long ago it started, to within a clock tick. */
int64_t rtssi_target_age_ns(const rtssi_target *target);

/* Its pid as it knows it itself, which differs if it is in a container. */
uint64_t rtssi_target_inner_pid(const rtssi_target *target);

/* Whether its main thread is waiting in the kernel, and not just stopped or descheduled. */
bool rtssi_target_is_asleep(const rtssi_target *target);

/*
 * Reopen each file that it has open under a region's path. `take` returns true to keep the
 * descriptor and end the search.
 */
rtss_status rtssi_target_visit_open_files(const rtssi_target *target, const char *path,
                                          bool (*take)(int fd, void *context), void *context,
                                          rtss_error *error);

/* During a search, offer `take` each piece of shared memory that it exports under this name. */
rtss_status rtssi_target_find_shared(const rtssi_target *target, const char *name, size_t max_size,
                                     rtssi_shared_taker *take, void *context, rtss_error *error);

/* What its CLOCK_MONOTONIC is ahead of ours, which matters in another time namespace. */
int64_t rtssi_target_clock_offset_ns(const rtssi_target *target);

/* As rtssi_describe_descriptor(). */
void rtssi_target_describe_descriptor(const rtssi_target *target, int descriptor, char *text,
                                      size_t capacity);

/* Whether `test` is true of the stack pointer of any thread that waits in a system call. */
bool rtssi_target_any_sleeper(const rtssi_target *target,
                              bool (*test)(uint64_t stack_pointer, void *context), void *context);

/* The operating system's fields of a sample: prepare once, and then add them to each. */
void rtssi_target_prepare_usage(rtssi_target *target);
/* Leave out the one field for which the kernel walks its pages. */
void rtssi_target_skip_lazy_free(rtssi_target *target);
void rtssi_target_add_usage(rtssi_target *target, int64_t now_ns, rtss_stats *stats);

#endif
