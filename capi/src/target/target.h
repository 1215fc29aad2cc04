/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A target is a program whose memory can be read: a running process, or a core file. Code above
 * this folder uses a target without knowing which it is, or where the system keeps the answers.
 */
#ifndef RTSSI_TARGET_H
#define RTSSI_TARGET_H

#include "core/log.h"
#include "core/range.h"
#include "linux/stop.h"
#include "target/map.h"

/* From a search of a target: what was sought is not there. No error is filled. */
#define RTSSI_NOT_HERE RTSS_ERR_ABSENT

typedef struct rtssi_target rtssi_target;

/* Whose memory it is. */
typedef struct rtssi_identity {
    int pid;
    int64_t start_ns; /* Since boot; -1 if not known. */
    char name[16];    /* Printable ASCII. */
    bool is_running;  /* False for a core file. */
} rtssi_identity;

/* NULL is allowed. The back ends open targets: see live.h and core.h. */
void rtssi_target_close(rtssi_target *target);

const rtssi_identity *rtssi_target_identity(const rtssi_target *target);

/* The arguments for "process %d (%s)" in a message. */
#define RTSSI_PID_AND_NAME(target)                                                                 \
    rtssi_target_identity(target)->pid, rtssi_target_identity(target)->name

/* RTSS_OK if it still runs the same program. What was read before that answer is its own. */
rtss_status rtssi_target_check(rtssi_target *target, rtss_error *error);

/* Explain an errno from an attempt to `action`: the target has gone, is forbidden, or neither. */
rtss_status rtssi_target_fail(const rtssi_target *target, int cause, const char *action,
                              rtss_error *error);

/* Searching */

/*
 * Take one snapshot of what the target has mapped, for all who search it, and send their steps to
 * `log`. Both last until rtssi_target_end_search(), which may follow a failure too.
 */
rtss_status rtssi_target_begin_search(rtssi_target *target, rtssi_log log, rtss_error *error);
void rtssi_target_end_search(rtssi_target *target);

/* Empty outside a search. */
const rtssi_map *rtssi_target_map(const rtssi_target *target);
const rtssi_log *rtssi_target_log(const rtssi_target *target);

/* A step of the search, for a bug report; and something that the user should know. */
#define RTSSI_STEP(target, ...) rtssi_log_line(rtssi_target_log(target), RTSS_LOG_STEP, __VA_ARGS__)
#define RTSSI_NOTE(target, ...) rtssi_log_line(rtssi_target_log(target), RTSS_LOG_NOTE, __VA_ARGS__)

/* The very file that a module was loaded from, open for reading, or -1. */
int rtssi_target_open_module(const rtssi_target *target, const rtssi_module *module);

/* The regular file that has this path for the target, open for reading, or -1. */
int rtssi_target_open_file(const rtssi_target *target, const char *path);

/* Pausing */

/* The bytes of memory that we could still take, within our cgroups and the machine. */
uint64_t rtssi_target_room_for_copy(void);

/* Whether we may take this much more, and leave others their share. */
bool rtssi_target_has_room(uint64_t bytes);

/* As rtssi_stop_begin() and rtssi_stop_end(). A core file is always stopped. */
rtss_status rtssi_target_pause(rtssi_target *target, rtssi_stop *stop, rtss_error *error);
rtss_status rtssi_target_resume(rtssi_target *target, rtssi_stop *stop, rtss_error *error);

/* Reading. None of these allocates. */

/*
 * Read ranges in order and close together in time, and make sure that they are still this
 * program's. RTSS_ERR_BAD_DATA if one is not mapped.
 */
rtss_status rtssi_target_read(rtssi_target *target, const rtssi_range *ranges, size_t count,
                              rtss_error *error);

/*
 * The functions below do not ask whose memory it is, so end a series of them with one of
 * rtssi_target_read() and rtssi_target_check(). After a failure, errno says why.
 */

/* Read ranges in order, and return how many came before the first that could not be read. */
size_t rtssi_target_gather(rtssi_target *target, const rtssi_range *ranges, size_t count);

/* The same, but fill each range that cannot be read with zeros and go on. */
void rtssi_target_gather_all(rtssi_target *target, const rtssi_range *ranges, size_t count);

bool rtssi_target_peek(rtssi_target *target, uint64_t address, void *into, size_t length);

/* The pointer that is stored at an address, or 0. Calls nest, since nothing is stored at 0. */
uint64_t rtssi_target_follow(rtssi_target *target, uint64_t address);

/* False if it cannot be read, or with ENAMETOOLONG if it does not fit: then `text` has its start.
 */
bool rtssi_target_read_string(rtssi_target *target, uint64_t address, char *text, size_t capacity);

#endif
