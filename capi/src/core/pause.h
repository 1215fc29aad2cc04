/* SPDX-License-Identifier: BSD-3-Clause */
/* What is known of the length of a GC's pause. */
#ifndef RTSSI_PAUSE_H
#define RTSSI_PAUSE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct rtssi_pause {
    int64_t least_ns, most_ns; /* The truth lies between these. */
    enum {
        RTSSI_PAUSE_COUNTED, /* Only a count shows that the GC happened. */
        RTSSI_PAUSE_SEEN,    /* Its start was seen, or a look fell within it. */
        RTSSI_PAUSE_TIMED,   /* The bounds are both the runtime's own figure. */
    } evidence;
    int64_t wait_ns; /* The part that is known to have been spent waiting for threads to stop. */
} rtssi_pause;

/* Whether the bounds are so close that their middle is within a quarter of the truth. */
static inline bool rtssi_pause_is_measured(rtssi_pause pause)
{
    return pause.most_ns - pause.least_ns <= pause.least_ns / 2;
}

/* The middle of a measured pause, and otherwise the lower bound. */
static inline int64_t rtssi_pause_length(rtssi_pause pause)
{
    int64_t width = rtssi_pause_is_measured(pause) ? pause.most_ns - pause.least_ns : 0;
    return pause.least_ns + width / 2;
}

#endif
