/* SPDX-License-Identifier: BSD-3-Clause */
/* What all sources share. A new runtime is one rtssi_reader and one row in open_pid.c. */
#ifndef RTSSI_SOURCE_H
#define RTSSI_SOURCE_H

#include "core/stats.h"
#include "linux/usage.h"

/* From a reader's open function: this runtime is not in the process. No error is filled. */
#define RTSSI_NOT_HERE RTSS_ERR_ABSENT
/* It is there but still starting, so others must not be taken in its place. */
#define RTSSI_NOT_YET (-1)

/* Why a process is opened. Only the first waits for a runtime that is starting. */
typedef enum rtssi_purpose {
    RTSSI_FOR_CALLER,
    RTSSI_FOR_WATCHING,   /* The caller will try again. */
    RTSSI_FOR_LISTING,    /* No sample is taken. */
    RTSSI_FOR_LAST_STATE, /* It is held at its exit, so a destroyed recorder counts too. */
} rtssi_purpose;

typedef struct rtssi_request {
    rtssi_purpose purpose;
    int64_t pid;
    const char *path;
    const struct rtssi_reader *const *readers; /* To try, in order of preference; ends in NULL. */
    rtss_options options;
    bool last_try; /* If false, a runtime that is still starting may answer RTSSI_NOT_YET. */
} rtssi_request;

typedef struct rtssi_reader {
    uint64_t runtime;   /* 0 if it sees to the choice of runtime itself. */
    bool describes_gcs; /* Its samples have `gc`. */
    /* For how long reads go on without rtssi_process_check(), which costs a system call. */
    int64_t trust_ns;
    /* Search source->process. Set source->state, which is closed after a failure too. */
    rtss_status (*open)(rtss_source *source, const rtssi_request *request, rtss_error *error);
    /* Write the whole of `stats`: the runtime's fields, with all others absent. */
    rtss_status (*read)(void *state, rtss_stats *stats, rtss_error *error);
    /* Optional: the oldest collection still held whose number is above `after`, if any. */
    bool (*read_gc)(void *state, uint64_t after, rtss_gc_details *gc);
    /* Optional: whether times are kept. Without it, a sample has to tell. */
    bool (*timing)(void *state);
    /* Optional: whether the runtime has shut down. Without it, any orderly exit counts as that. */
    bool (*has_shut_down)(void *state);
    void (*close)(void *state);
} rtssi_reader;

struct rtss_source {
    const rtssi_reader *reader;
    void *state;
    char version[64];
    rtssi_process process;
    int64_t trusted_until_ns;
    int64_t unix_offset_ns; /* The Unix clock less the monotonic one, at the last check. */
    uint64_t last_gc;       /* The number of the last that rtss_read_gc() gave. */
    enum {
        RTSSI_OTHER_PROCESS,
        RTSSI_THIS_PROCESS,
        RTSSI_SAVED_FILE,
    } subject;
    unsigned fork_count; /* When `process` was opened, if it is this one. */
    bool os_fields;
    rtssi_usage usage;
};

/* The longest that a read waits for a writer that is in mid-update. */
#define RTSSI_PATIENCE_NS (25 * RTSSI_MS)

/* Paces the retries of one read. Start it as {0}. */
typedef struct rtssi_patience {
    unsigned tries;
    int64_t deadline_ns;
} rtssi_patience;

/* Wait a little, or return false if the time is up. */
bool rtssi_try_again(rtssi_patience *patience);

/* For a process that is held at its exit and has just been read: whether its totals are final. */
bool rtssi_source_has_shut_down(rtss_source *source, bool exits_in_order);

/* Point source->process at this process. Without /proc, only its pid is known. */
void rtssi_source_open_self(rtss_source *source);

extern const rtssi_reader rtssi_ghc_reader, rtssi_own_ghc_reader;
extern const rtssi_reader rtssi_polyml_reader;
extern const rtssi_reader rtssi_native_reader, rtssi_own_native_reader;

#endif
