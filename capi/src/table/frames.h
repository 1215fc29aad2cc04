/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The column `frames`: a stack as one text, innermost first. A run of frames that repeats is
 * written once with its count, as in "a < b x300 < (c < d) x20 < e". Any depth takes the same
 * memory.
 */
#ifndef RTSSI_TABLE_FRAMES_H
#define RTSSI_TABLE_FRAMES_H

#include "core/texts.h"

#define RTSSI_MAX_FRAMES 400 /* After folding. The rest are only counted. */

/* Start it with rtssi_frames_clear(). */
typedef struct rtssi_frames {
    struct {
        uint32_t label;   /* The number of its text. */
        uint32_t period;  /* For the first frame of a run: how many frames repeat... */
        uint64_t repeats; /* ...and how often. */
    } items[RTSSI_MAX_FRAMES];
    size_t count;
    size_t run; /* The first item of the run that is still going on, if `period` is not 0. */
    size_t period, matched; /* How many frames of its next round have been met. */
    size_t unfolded;        /* The first item after the last run. */
    uint64_t left_out;
} rtssi_frames;

void rtssi_frames_clear(rtssi_frames *frames);

/* Add the next frame outwards. */
void rtssi_frames_add(rtssi_frames *frames, uint32_t label);

/* End the stack, and add its text to the texts that have its labels. */
uint32_t rtssi_frames_finish(rtssi_frames *frames, rtssi_texts *texts);

#endif
