/* SPDX-License-Identifier: BSD-3-Clause */
/* The inside of a recorder. */
#ifndef RTSSI_RECORDER_H
#define RTSSI_RECORDER_H

#include <rtsstats/record.h>

#include "linux/shared.h"
#include "record/publish.h"
#include "record/totals.h"

/* Readings of the process's clocks. */
typedef struct rtssi_times {
    int64_t cpu_ns, elapsed_ns, user_ns, system_ns;
} rtssi_times;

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

/* The time since `origin`. This leaves out user_ns and system_ns, which cost more. */
static inline rtssi_times rtssi_times_since(const rtssi_times *origin)
{
    int64_t cpu_ns = rtssi_clock(CLOCK_PROCESS_CPUTIME_ID);
    return (rtssi_times){.cpu_ns = cpu_ns - origin->cpu_ns,
                         .elapsed_ns = rtssi_clock(CLOCK_MONOTONIC) - origin->elapsed_ns};
}

/* The same with all four. */
rtssi_times rtssi_all_times_since(const rtssi_times *origin);

/* Keep the recorder with this name, or for NULL the first, from being freed. NULL if none. */
rtss_recorder *rtssi_recorder_acquire(const char *name);
void rtssi_recorder_release(rtss_recorder *recorder);

#endif
