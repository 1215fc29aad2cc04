/* SPDX-License-Identifier: BSD-3-Clause */
/* A reader takes the samples of one runtime: from another process, from this one or from a file. */
#ifndef RTSSI_READER_H
#define RTSSI_READER_H

#include "core/stats.h"
#include "source/request.h"

/* What a reader's open function works with. */
typedef struct rtssi_opening {
    const rtssi_request *request;
    rtssi_target *target; /* In mid-search. It lasts as long as the state. NULL for a file. */
    const char *path;     /* Of a saved file, and... */
    int file;             /* ...that file, which is closed after the opening. */

    void *state;      /* For the reader to set. It is closed after a failure too. */
    char version[64]; /* For the reader to fill, where it knows the version. */
} rtssi_opening;

/* The collector's state at one moment. A time that is not known is 0. */
typedef struct rtssi_glance {
    uint32_t gcs;     /* How many GCs have ended. It may wrap. */
    uint32_t threads; /* How many took part in the last of them. */
    /* A pause starts when a GC is asked for. At first the GC waits for threads to stop. */
    bool is_collecting, is_stopping;
    int64_t
        started_ns;  /* Of the latest pause, running or ended, by the target's CLOCK_MONOTONIC. */
    int64_t wait_ns; /* Of that pause, once the threads have stopped. */
    /* The runtime's own times: of all ended GCs, of the last, and of one other that is new. */
    int64_t total_pause_ns, last_pause_ns, earlier_pause_ns;
    int64_t last_wait_ns; /* Those three leave out the waits. */
} rtssi_glance;

typedef struct rtssi_reader {
    bool describes_gcs; /* Its samples have `gc`. */
    /* For how long reads go on without rtssi_target_check(), which costs a system call. */
    int64_t trust_ns;
    /* Do all the searching. It may also return RTSSI_NOT_HERE and RTSSI_NOT_YET. */
    rtss_status (*open)(rtssi_opening *opening, rtss_error *error);
    /* Write the whole of `stats`: the runtime's fields, with all others absent. */
    rtss_status (*read)(void *state, rtss_stats *stats, rtss_error *error);
    /* Optional: the oldest collection still held whose number is above `after`, if any. */
    bool (*read_gc)(void *state, uint64_t after, rtss_gc_details *gc);
    /*
     * Optional: a quick look at the collector, or false if there is none to be had now. Without it,
     * pauses come from `gcs` and `gc_elapsed_ns` in samples, and one by one from `read_gc`.
     */
    bool (*glance)(void *state, rtssi_glance *glance);
    /* Optional: whether times are kept. Without it, a sample has to tell. */
    bool (*timing)(void *state);
    /* Optional: whether the runtime has shut down. Without it, any orderly exit counts as that. */
    bool (*has_shut_down)(void *state);
    void (*close)(void *state);
} rtssi_reader;

/* The longest that a read waits for a writer that is in mid-update. */
#define RTSSI_PATIENCE_NS (25 * RTSSI_MS)

/* Paces the retries of one read. Start it as {0}. */
typedef struct rtssi_patience {
    unsigned tries;
    int64_t deadline_ns;
} rtssi_patience;

/* Wait a little, or return false if the time is up. */
bool rtssi_try_again(rtssi_patience *patience);

#endif
