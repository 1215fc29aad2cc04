/* SPDX-License-Identifier: BSD-3-Clause */
/* The inside of a source. */
#ifndef RTSSI_SOURCE_H
#define RTSSI_SOURCE_H

#include "source/observer.h"
#include "source/runtime.h"

struct rtss_source {
    const rtssi_runtime *runtime;
    const rtssi_reader *reader;
    void *state;
    char version[64];
    rtssi_target *target; /* NULL for a saved file. */
    int64_t trusted_until_ns;
    int64_t unix_offset_ns; /* The Unix clock less the monotonic one, at the last check. */
    uint64_t last_gc;       /* The number of the last that rtss_read_gc() gave. */
    enum {
        RTSSI_OTHER_PROCESS,
        RTSSI_THIS_PROCESS,
        RTSSI_SAVED_FILE,
        RTSSI_CORE_FILE,
    } subject;
    rtssi_identity identity; /* The target's, kept at hand for each sample. */
    unsigned fork_count;     /* When `target` was opened, if it is this process. */
    bool os_fields;
    rtssi_observer observer;
};

/* Once the target is open and searched: take its identity, and prepare the system's fields. */
void rtssi_source_adopt_target(rtss_source *source);

/* One look for the observed_ fields. False if the source cannot be observed, now or at all. */
bool rtssi_source_look(rtss_source *source);

/* For a process that is held at its exit and has just been read: whether its totals are final. */
bool rtssi_source_has_shut_down(rtss_source *source, bool exits_in_order);

#endif
