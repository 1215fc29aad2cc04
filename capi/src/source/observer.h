/* SPDX-License-Identifier: BSD-3-Clause */
/* Learning the time in GC and the pauses from many quick looks at a collector. */
#ifndef RTSSI_OBSERVER_H
#define RTSSI_OBSERVER_H

#include "core/pause.h"
#include "source/reader.h"

/* Takes every GC that has ended, as `count` of them with the same bounds. */
typedef void rtssi_pause_taker(void *context, rtssi_pause pause, uint64_t count);

/* One glance, with our clock on either side of it. */
typedef struct rtssi_look {
    rtssi_glance glance;
    int64_t before_ns, after_ns;
    bool has_new_start; /* The glance's started_ns is new since the look before, and... */
    bool trusts_start;  /* ...it fits our clock. */
} rtssi_look;

/* Start it as zeros. */
typedef struct rtssi_observer {
    rtssi_pause_taker *take; /* May be NULL. */
    void *context;

    bool has_looked;
    int64_t observed_ns, gc_ns, stopping_ns, max_pause_ns;
    int64_t running_ns; /* For how long, at least, a GC had been running at the last look. */
    int64_t wait_ns;    /* How much of that it had waited for threads to stop. */
    /* In a storm, GCs come too often for their share of the time to be sampled. */
    bool is_in_storm;
    int64_t storm_ns, storm_ns_at_sample, recent_ns, recent_gcs;
    /* Whether the runtime times its GCs, and then the time in GC by its clock rather than ours. */
    bool is_timed;
    int64_t timed_gc_ns;

    rtssi_look last;
    int64_t earliest_start_ns, latest_start_ns; /* Of the GC that was running at the last look. */
    uint64_t counted_gcs;                       /* For a runtime that has only totals... */
    int64_t counted_gc_ns;                      /* ...those that have been accounted for. */
} rtssi_observer;

/* Look once. False if the runtime cannot be observed, now or at all. */
bool rtssi_observer_look(rtssi_observer *observer, const rtssi_reader *reader, void *state);

/* The time in GC between two states of one observer, or -1 if a storm has hidden it. */
int64_t rtssi_observer_gc_ns(const rtssi_observer *earlier, const rtssi_observer *later);

/* Add the observed_ fields, if there has been a look. */
void rtssi_observer_fill(rtssi_observer *observer, rtss_stats *stats);

#endif
