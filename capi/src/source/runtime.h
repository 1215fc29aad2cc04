/* SPDX-License-Identifier: BSD-3-Clause */
/* All that the rest of the project knows of a runtime. Each has one folder, with one descriptor
 * and perhaps a model of its collector (source/model.h).
 */
#ifndef RTSSI_RUNTIME_H
#define RTSSI_RUNTIME_H

#include <rtsstats/table.h>

#include "source/reader.h"

/* How a runtime makes one of the manifest's tables. */
typedef struct rtssi_table_maker {
    const char *name;
    uint32_t flags; /* The RTSS_TABLE_ flags that it takes. */
    bool takes_of, takes_span, takes_thread;
    /* The source has just been read, and the options hold their defaults. See table/table.h. */
    rtss_status (*make)(rtss_source *source, const rtss_table_options *options, rtss_table *table,
                        rtss_error *error);
} rtssi_table_maker;

/* What to tell a user who gets less than they expect. Each may be NULL. */
typedef struct rtssi_hints {
    const char *before_first_gc; /* Why a sample is empty until then. */
    const char *timing_is_off;   /* Why times are absent, and how to turn them on. */
    const char *misses_gcs;      /* Why not every collection can be seen. */
    const char *misses_peak;     /* How to have max_live_bytes sampled more often. */
    const char *other_tool;      /* What to use for the tables that the runtime lacks. */
    const char *beside_pauses;   /* A sentence on the GC work that the table `pauses` leaves out. */
    const char *has_no_pauses;   /* Why that table may be refused, and what to do. */
} rtssi_hints;

/* What `rtsstats run` does for the runtime. Each text and list may be NULL. */
typedef struct rtssi_launch {
    const char *how;                /* The command to run, for "run a GHC program, or ...". */
    const char *const *environment; /* NAME=VALUE, to be set. The list ends in NULL. */
    /* For --timing: a flag to put before the value of a variable, and the remedy if that fails. */
    const char *timing_variable, *timing_flag, *timing_was_ignored;
    /*
     * Programs with this runtime that are not what the user came to measure: those that build a
     * program and run it, those that only run one, and those that the first kind calls. A name may
     * be followed by a version, and one that ends in _ by anything. Each list ends in NULL.
     */
    const char *const *builders, *const *runners, *const *build_helpers;
    const char *helpers_folder; /* Part of the path of an installed helper, such as "/bin/". */
    /*
     * The tools that start other runtimes' programs are often written for this one. So its
     * processes are reported only if the command had none with a runtime for which this is false.
     */
    bool is_often_a_wrapper;
    /*
     * Whether a process that has not run yet will have the runtime, going by its program's file.
     * That is how `run --each` knows what an exec has replaced. If this is NULL, it tries to open
     * the runtime in each process many times a second, which must then be cheap.
     */
    bool (*is_in_program)(rtssi_target *target);
    /* Its statistics are gone by the time that it exits, so it is opened as it starts threads. */
    bool is_opened_early;
    /* A source that was opened earlier cannot read it at its exit. */
    bool is_reopened_at_exit;
} rtssi_launch;

typedef struct rtssi_runtime {
    uint32_t code;     /* Its RTSS_RUNTIME_. */
    const char *title; /* For "the process is not a GHC program or Poly/ML". May be NULL. */

    const rtssi_reader *process_reader;
    bool reads_cores; /* That reader needs nothing that only a running process has. */
    const rtssi_reader *file_reader; /* For a saved file; NULL if it has none. */
    const char *file_magic;          /* How that file starts. NULL takes the files of no other. */
    /* The name of a recorder that has each of the runtime's collections, where one is linked in. */
    const char *recorder_name;
    /* Optional: refuse an option that is meant for this runtime, and is wrong. */
    rtss_status (*check_options)(const rtss_options *options, rtss_error *error);

    const rtssi_table_maker *tables; /* NULL, or a list that ends in one with no name. */
    rtssi_hints hints;
    rtssi_launch launch;
} rtssi_runtime;

/*
 * The list of runtimes, in order of preference for a process that has several. Poly/ML is first
 * because a glance rules it out, while GHC takes a search. A recorder comes before the runtimes
 * that follow it, because their programs export one only to have it read.
 *
 * A runtime that can be read from inside its process names that reader in a second line. It is not
 * part of the descriptor, so that only callers of rtss_open_self() link it, and with it dlopen().
 */
#define RTSSI_EACH_RUNTIME(RUNTIME, OWN_READER)                                                    \
    RUNTIME(rtssi_polyml_runtime)                                                                  \
    RUNTIME(rtssi_ghc_runtime)                                                                     \
    OWN_READER(rtssi_ghc_runtime, rtssi_ghc_own_reader)                                            \
    RUNTIME(rtssi_native_runtime)                                                                  \
    OWN_READER(rtssi_native_runtime, rtssi_native_own_reader)                                      \
    RUNTIME(rtssi_jvm_runtime)                                                                     \
    RUNTIME(rtssi_go_runtime)

#define RTSSI_DECLARE_RUNTIME(runtime) extern const rtssi_runtime runtime;
#define RTSSI_DECLARE_OWN_READER(runtime, reader) extern const rtssi_reader reader;
RTSSI_EACH_RUNTIME(RTSSI_DECLARE_RUNTIME, RTSSI_DECLARE_OWN_READER)

/* In that order, ending in NULL. */
extern const rtssi_runtime *const rtssi_runtimes[];

/* NULL for an unknown code. */
const rtssi_runtime *rtssi_runtime_of(uint64_t code);

#endif
