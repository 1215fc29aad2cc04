/* SPDX-License-Identifier: BSD-3-Clause */
/* What HotSpot's counters mean. That differs from one collector to another. */
#ifndef RTSSI_JVM_SAMPLE_H
#define RTSSI_JVM_SAMPLE_H

#include "runtimes/jvm/counters.h"
#include "source/reader.h"

/* What earlier counters showed and later ones overwrite. Start it as zeros. */
typedef struct rtssi_jvm_history {
    struct rtssi_jvm_ended {
        int64_t count, ticks;
        int64_t last_exit, last_ticks; /* Of the last of them; 0 if it is not known. */
        bool is_next_running;
    } ended[RTSSI_JVM_PAUSE_KINDS];
    /* The live data after one full GC, and that GC's place among the full ones. */
    uint64_t full_gc_live_bytes, full_gc_number;
} rtssi_jvm_history;

/* Write the whole of `stats`. */
void rtssi_jvm_sample(const rtssi_jvm_counters *counters, rtssi_jvm_history *history,
                      rtss_stats *stats);

/* False for a collector whose counters do not describe its GCs. */
bool rtssi_jvm_glance(const rtssi_jvm_counters *counters, rtssi_jvm_history *history,
                      rtssi_glance *glance);

#endif
