/* SPDX-License-Identifier: BSD-3-Clause */
/* All that a mark needs, taken while the program is stopped. The mark itself comes after that. */
#ifndef RTSSI_GHC_SNAPSHOT_H
#define RTSSI_GHC_SNAPSHOT_H

#include "runtimes/ghc/heap/copy.h"
#include "runtimes/ghc/heap/stable.h"
#include "runtimes/ghc/threads/running.h"

/* Start it as zeros, with `copy.heap` set. */
typedef struct rtssi_ghc_snapshot {
    rtssi_ghc_copy copy;
    rtssi_ghc_stable_table stable;
    rtssi_ghc_running running;
    /* For each capability, the weak pointers that it has made since the last GC; or 0. */
    uint64_t new_weak_pointers[RTSSI_GHC_MAX_CAPABILITIES];
    rtssi_stop stop;
    int64_t paused_ns;     /* Over all tries. */
    int64_t taken_unix_ns; /* When the last of them began; 0 for a core file. */
    bool has_warned;
} rtssi_ghc_snapshot;

/* RTSS_ERR_ABSENT if a GC was in the way. It may be called again, also after a success. */
rtss_status rtssi_ghc_snapshot_take(rtssi_ghc_snapshot *snapshot, rtss_error *error);

void rtssi_ghc_snapshot_release(rtssi_ghc_snapshot *snapshot);

#endif
