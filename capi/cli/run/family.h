/* SPDX-License-Identifier: BSD-3-Clause */
/* The living processes of a command. Each is read as it ends, and then goes to the results. */
#ifndef FAMILY_H
#define FAMILY_H

#include <stdbool.h>
#include <sys/types.h>

#include "linux/pids.h"
#include "run/results.h"

#define KNOWN_PROGRAMS 32

typedef struct family {
    const rtss_options *options;
    results *results;
    pid_t root;
    struct member *members; /* Oldest first. */
    size_t count, capacity, admitted;
    /* The programs that were searched last, since scripts start the same few again and again. */
    struct known_program {
        rtssi_program_id id;
        const rtssi_runtime *runtime; /* NULL if it has none. */
    } known[KNOWN_PROGRAMS];
    size_t searches;
} family;

void family_exec(family *f, pid_t pid);
/* A process has been forked, or only continued. It is a copy of its parent until it calls exec. */
void family_fork(family *f, pid_t pid);
/* A forked process shares its parent's memory, so its figures are not its own. */
void family_vfork(family *f, pid_t pid);
void family_thread(family *f, pid_t pid);
/* One of a process's threads is held at its exit. */
void family_exiting(family *f, pid_t pid, bool is_leader, int status);
/* A sample of the oldest living process that could be reported, if there is one. */
bool family_sample(family *f, reading *sample);
/* Look at what an exec would hide: a runtime that its file does not show, and a fork's work. */
void family_survey(family *f);
/* The command has ended: hand over those that are left, and settle the results. */
void family_finish(family *f, bool was_traced);

#endif
