/* SPDX-License-Identifier: BSD-3-Clause */
/* What became of the command's processes that had a runtime, and which of them `run` reports. */
#ifndef CLI_RESULTS_H
#define CLI_RESULTS_H

#include "format/condition.h"
#include "source/runtime.h"

#define MAX_CONDITIONS 64

typedef struct conditions {
    rtssi_condition items[MAX_CONDITIONS];
    size_t count;
} conditions;

/* A sample, and whose it is. */
typedef struct reading {
    rtss_stats stats;
    char name[256], version[64];
    bool is_final; /* Its runtime had shut down. */
} reading;

typedef enum ending {
    EXITED,
    REPLACED,     /* By exec, after which nothing of it can be read. */
    LEFT_RUNNING, /* When the command ended. */
} ending;

typedef struct result {
    reading totals; /* If it was never read, this has only its name and pid, and its runtime. */
    const rtssi_runtime *runtime; /* NULL if not known. */
    char *command;
    ending ending;
    int status; /* As from wait(2), if it exited. */
    bool was_read;
    rtss_error refusal; /* Why it could not be read the last time. */
} result;

/* The last of some processes to end. */
typedef struct choice {
    bool is_made;
    result chosen;
    size_t candidates;
} choice;

/* A few of the names of some processes, for a message. */
typedef struct name_list {
    char text[400];
    size_t count;
} name_list;

typedef struct results {
    const conditions *conditions;
    const char *wanted_name; /* NULL if any process will do. */
    bool is_each;
    /* The rest starts as zero. */

    /* With --each, all that are to be judged. Otherwise those that meet a condition. */
    result *kept;
    size_t kept_count, kept_capacity;
    name_list left_aside; /* With --each: build tools and wrappers. */
    name_list unseen;     /* With --each: those that may yet have statistics, or may have had. */

    choice last;         /* Without --each, this is what is reported. */
    choice last_wrapper; /* The same among the runtimes that are often wrappers. */
    bool has_other_than_wrappers;
    bool has_failed_build; /* A choice was given up, as it was a tool of a build that failed. */
    bool lacked_memory;    /* So a process may be missing. */
    rtss_error refusal;    /* Why the last that has a runtime could not be read. */
} results;

/* Whether a program of this name only builds or starts others. With no runtime, all are asked. */
bool results_is_launcher(const rtssi_runtime *runtime, const char *name);

/* Take a copy of a process that has, or may have, a runtime. */
void results_add(results *r, const result *ended);
void results_add_unseen(results *r, const char *name);
/* No more will be added. */
void results_settle(results *r);
void results_free(results *r);

#endif
