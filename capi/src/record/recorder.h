/* SPDX-License-Identifier: BSD-3-Clause */
/* The inside of a recorder. */
#ifndef RTSSI_RECORDER_H
#define RTSSI_RECORDER_H

#include <rtsstats/record.h>

#include "linux/shared.h"
#include "record/publish.h"
#include "record/times.h"
#include "record/totals.h"

typedef enum rtssi_phase {
    RTSSI_STARTING, /* Nothing has been recorded. */
    RTSSI_RUNNING,
    RTSSI_SYNCING,
    RTSSI_COLLECTING,
    RTSSI_CALLING_BACK,
} rtssi_phase;

struct rtss_recorder {
    /*
     * Leads to the segment, from a page that fork() wipes. The fork handlers fill it in again, so a
     * child that bypassed them finds NULL, and cannot write to its parent's memory.
     */
    rtssi_segment **writable;
    bool timing;
    rtssi_times origin;
    rtss_gc_callback *callback;
    void *context;
    rtssi_segment_view view;
    atomic_bool updated;

    /* The collector's. */
    _Atomic rtssi_phase phase;
    rtssi_times gc_start;
    int64_t sync_elapsed_ns; /* -1 if not measured. */
    rtssi_totals totals;

    /* The registry's. */
    rtss_recorder *next;
    unsigned users;
    rtssi_shared_file file;
    atomic_bool exported;
    struct {
        rtss_stats totals;
        uint64_t live[RTSSI_STATS_WORDS];
        rtssi_times times;
    } at_fork;
};

/* NULL if the recorder cannot be written to. */
static inline rtssi_segment *rtssi_writable(const rtss_recorder *recorder)
{
    return recorder ? *recorder->writable : NULL;
}

/* Keep the recorder with this name, or for NULL the first, from being freed. NULL if none. */
rtss_recorder *rtssi_recorder_acquire(const char *name);
void rtssi_recorder_release(rtss_recorder *recorder);

#endif
