/* SPDX-License-Identifier: BSD-3-Clause */
/* What all sources share. A new runtime is one rtssi_reader and one row in open.c. */
#ifndef RTSSI_SOURCE_H
#define RTSSI_SOURCE_H

#include "core/stats.h"
#include "linux/usage.h"

/* From a reader's open function: this runtime is not in the process. No error is filled. */
#define RTSSI_NOT_HERE RTSS_ERR_ABSENT

typedef struct rtssi_request {
    rtss_options options;
    bool last_try; /* If false, a runtime that is still starting may answer RTSSI_NOT_HERE. */
} rtssi_request;

typedef struct rtssi_reader {
    uint64_t runtime;
    /* For how long reads go on without rtssi_process_check(), which costs a system call. */
    int64_t trust_ns;
    /* Search source->process. Set source->state, which is closed after a failure too. */
    rtss_status (*open)(rtss_source *source, const rtssi_request *request, rtss_error *error);
    /* Write the whole of `stats`: the runtime's fields, with all others absent. */
    rtss_status (*read)(void *state, rtss_stats *stats, rtss_error *error);
    void (*close)(void *state);
} rtssi_reader;

struct rtss_source {
    const rtssi_reader *reader;
    void *state;
    char version[64];
    rtssi_process process;
    int64_t trusted_until_ns;
    int64_t unix_offset_ns; /* The Unix clock less the monotonic one, at the last check. */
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

extern const rtssi_reader rtssi_ghc_reader;

#endif
