/* SPDX-License-Identifier: BSD-3-Clause */
/* The processes of a command, and which of them `run` reports. */
#ifndef FAMILY_H
#define FAMILY_H

#include <stdbool.h>
#include <sys/types.h>

#include <rtsstats/rtsstats.h>

/* A sample, and whose it is. */
typedef struct reading {
    rtss_stats stats;
    char name[256], version[64];
    bool is_final; /* Its runtime had shut down. */
} reading;

typedef struct family {
    const rtss_options *options;
    const char *wanted_name; /* NULL if any process will do. */
    struct member *members;  /* The living, oldest first. */
    size_t count;
    bool has_choice;
    reading choice;
    bool has_failed_build; /* A choice was given up, as it was a tool of a build that failed. */
    size_t runtimes;       /* How many processes could have been reported. */
    rtss_error refusal;    /* Why the last that has a runtime could not be read. */
} family;

void family_exec(family *f, pid_t pid);
void family_thread(family *f, pid_t pid);
/* One of a process's threads is held at its exit. */
void family_exiting(family *f, pid_t pid, bool is_leader, int status);
/* A sample of the oldest living process that could be reported, if there is one. */
bool family_sample(family *f, reading *sample);
/* The command has ended: settle the choice, and release the rest. */
void family_finish(family *f);

#endif
