/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The rows of a profile: stacks of named frames, and how often each was met. Recursion is written
 * once. When the memory for stacks is used up, a new stack keeps only its innermost frames.
 */
#ifndef RTSSI_TABLE_PROFILE_H
#define RTSSI_TABLE_PROFILE_H

#include <rtsstats/table.h>

#include "core/texts.h"

#define RTSSI_MAX_PROFILE_DEPTH 128

/* The numbers of texts, innermost first. Start it as zeros. */
typedef struct rtssi_profile_stack {
    uint32_t frames[RTSSI_MAX_PROFILE_DEPTH];
    size_t depth;
    bool is_cut;
} rtssi_profile_stack;

/* Add the next frame outwards. 0 adds nothing. */
void rtssi_profile_push(rtssi_profile_stack *stack, uint32_t frame);

/* Start it as zeros, with `room` set. If memory runs out, the texts say so. */
typedef struct rtssi_profile {
    int64_t room; /* The bytes that further stacks may take, here and in the table. */
    rtssi_texts texts;
    struct rtssi_profile_node *nodes; /* A tree, whose roots are the innermost frames. */
    size_t count, capacity;
    rtssi_index index;
    uint64_t samples;
    double weight;
} rtssi_profile;

/* A stack's share goes by its weight. The stack must have a frame. */
void rtssi_profile_add(rtssi_profile *profile, const rtssi_profile_stack *stack, uint64_t samples,
                       double weight);

/* Add the rows, largest first. If there are `bytes`, they are shared out among the rows. */
void rtssi_profile_fill(rtssi_profile *profile, const uint64_t *bytes, rtss_table *table);

void rtssi_profile_release(rtssi_profile *profile);

#endif
