/* SPDX-License-Identifier: BSD-3-Clause */
/* What became of the command's processes that had a runtime, and which of them `run` reports. */
#ifndef CLI_RESULTS_H
#define CLI_RESULTS_H

#include "format/condition.h"
#include "run/roles.h"

#define MAX_CONDITIONS 64

typedef struct conditions {
    rtssi_condition items[MAX_CONDITIONS];
    size_t count;
} conditions;

/* A sample, and whose it is. */
typedef struct reading {
    rtss_stats stats;
    char name[256], version[64];
    size_t serial; /* Tells the command's programs apart, even if one replaces another. */
    bool is_final; /* Its runtime had shut down. */
} reading;

typedef enum ending {
    EXITED,
    REPLACED,     /* By exec, after which nothing of it can be read. */
    LEFT_RUNNING, /* When the command ended. */
    UNTRACED,     /* Its end was not seen. */
} ending;

typedef struct result {
    reading totals; /* If it was never read, this has only its name and pid, and its runtime. */
    const rtssi_runtime *runtime; /* NULL if not known. */
    char *command;
    ending ending;
    int status; /* As from wait(2), if it exited. */
    role role;
    bool was_read, is_fork;
    bool has_started_others; /* It or its children started a program that has a runtime. */
    rtss_error refusal;      /* Why it could not be read the last time. */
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
    const char *wanted_name; /* NULL if any process will do. */
    bool is_each;            /* Every process is reported. */
    bool judges_each;        /* That, or there is a condition. */
    /* The rest starts as zero. */

    /* With judges_each: those to judge, and those that are not judged. */
    result *kept;
    size_t kept_count, kept_capacity;
    name_list left_aside; /* Build tools and wrappers. */
    name_list unseen;     /* Those that may yet have statistics, or may have had. */

    choice last;         /* Without --each, this is what is reported. */
    choice last_wrapper; /* The same among the runtimes that are often wrappers. */
    bool has_other_than_wrappers;
    bool has_failed_build; /* A choice was given up, as it was a tool of a build that failed. */
    bool lacked_memory;    /* So a process may be missing. */
    rtss_error refusal;    /* Why the last that has a runtime could not be read. */
} results;

/* Take a copy of a process that has, or may have, a runtime. */
void results_add(results *r, const result *ended);
void results_add_unseen(results *r, const char *name);
/* No more will be added. */
void results_settle(results *r);
void results_free(results *r);

#endif
