/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The rows of the table `retainers`. The objects that have one name below one step become one step,
 * and a structure that contains itself is folded. A row is a path down to the first collection, so
 * which rows there are depends on the shape of the data, and not on its size.
 */
#ifndef RTSSI_PATHS_H
#define RTSSI_PATHS_H

#include <rtsstats/table.h>

#include "core/texts.h"

#define RTSSI_FIRST_STEP 0 /* It has no name, and the roots are below it. */

/* What a step is called. The texts are numbers of the paths' `texts`. */
typedef struct rtssi_label {
    uint32_t name;
    uint32_t code;      /* The function that this is, or that holds it; or 0. */
    uint8_t number;     /* From 2 on, it tells apart the steps of one name, as in "IORef #2". */
    bool is_silent;     /* It comes and goes, as a thunk does, so it is no part of a path. */
    bool is_collection; /* All below it is in its row. */
} rtssi_label;

typedef struct rtssi_step {
    rtssi_label label;
    uint32_t parent;
    uint8_t depth, value_count;
    bool is_leaf; /* What it holds goes below its parent. */
    /* For the caller to add to. Of the buffers, `used_bytes` are in use. */
    uint64_t count, bytes, buffer_bytes, used_bytes;
} rtssi_step;

typedef struct rtssi_sample_value {
    uint32_t step, text;
} rtssi_sample_value;

/* Start it as zeros. */
typedef struct rtssi_paths {
    bool shows_each_step; /* Then each step has a row of its own, also within a collection. */
    rtssi_texts texts;
    rtssi_step *steps;
    size_t count, capacity;
    rtssi_index index;
    rtssi_sample_value *values;
    size_t value_count, value_capacity;
    bool lacks_memory;
} rtssi_paths;

/* A new root. Roots whose labels have the same name at the end share their rows. */
uint32_t rtssi_paths_root(rtssi_paths *paths, rtssi_label label);

/* The step for something that `parent` keeps alive. A long path ends early, unless `must_show`. */
uint32_t rtssi_paths_step(rtssi_paths *paths, uint32_t parent, rtssi_label label, bool must_show);

#define RTSSI_VALUES_IN_A_ROW 3

/* For a step that has fewer values than that. */
void rtssi_paths_add_value(rtssi_paths *paths, uint32_t step, const char *text);

/* False if memory ran out, now or before. */
bool rtssi_paths_to_table(rtssi_paths *paths, uint64_t total_bytes, rtss_table *table);

void rtssi_paths_release(rtssi_paths *paths);

#endif
