/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The rows of the table `retainers`. The dominator tree has a node for each object. Here the nodes
 * that have one name below one step become one step, and a structure that contains itself is
 * folded.
 */
#ifndef RTSSI_PATHS_H
#define RTSSI_PATHS_H

#include <rtsstats/table.h>

#include "core/index.h"

#define RTSSI_FIRST_STEP 0 /* It has no name, and the roots are below it. */

typedef struct rtssi_step {
    char *name;
    uint64_t key; /* Of the name. */
    uint32_t parent, depth;
    uint64_t count, bytes; /* For the caller to add to. */
    /* Of the steps whose bytes were moved up to this one, that with the most of its own. */
    const char *holds;
    uint64_t held_bytes, moved_bytes;
} rtssi_step;

/* Start it as zeros. */
typedef struct rtssi_paths {
    rtssi_step *steps;
    size_t count, capacity;
    rtssi_index index;
    bool lacks_memory;
} rtssi_paths;

/*
 * The step for something with this name that `parent` keeps alive. `key` is the name's
 * rtssi_key_of_text(). A path that is too long ends at `parent`, unless the name `must_show`.
 */
uint32_t rtssi_paths_step(rtssi_paths *paths, uint32_t parent, const char *name, uint64_t key,
                          bool must_show);

/* Add the rows. With `each_step`, bytes are never moved up to the step that holds them. */
void rtssi_paths_to_table(rtssi_paths *paths, bool each_step, uint64_t total_bytes,
                          rtss_table *table);

void rtssi_paths_release(rtssi_paths *paths);

/* A row has at least this share of the bytes. */
#define RTSSI_IS_WORTH_A_ROW(bytes, total) ((bytes) > 0 && (bytes) >= (total) / 200)

#endif
