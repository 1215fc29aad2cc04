/* SPDX-License-Identifier: BSD-3-Clause */
/* The sums of a census: for each info table, and for pinned and compact data. */
#ifndef RTSSI_GHC_TALLY_H
#define RTSSI_GHC_TALLY_H

#include "runtimes/ghc/heap/heap.h"

/* After these, each info table has a line for its ordinary objects and one for its large ones. */
enum {
    GHC_PINNED_LINE,
    GHC_COMPACT_LINE,
    GHC_FIRST_INFO_LINE,
};

typedef struct rtssi_ghc_line {
    uint64_t part_count, part_bytes;   /* In the part of the heap that is being counted. */
    double count, bytes;               /* Estimates for all the parts before it. */
    double sampled_bytes, squares;     /* The sum of what each sample added, and of its square. */
    uint64_t buffer_bytes, used_bytes; /* Of a mark: the buffers of slices, and the bytes in use. */
} rtssi_ghc_line;

/* Start it as zeros. */
typedef struct rtssi_ghc_tally {
    rtssi_ghc_line *lines;
    size_t line_count;
    uint32_t *touched; /* The lines that this part has added to. */
    size_t touched_count;
    rtssi_ghc_line total;
    size_t samples;         /* How many parts were random samples, the empty ones included. */
    uint64_t payload_bytes; /* Of the pinned objects, where that is known. */
    bool lacks_memory;
} rtssi_ghc_tally;

static inline size_t rtssi_ghc_line_of(const rtssi_ghc_infos *infos, const rtssi_ghc_info *info,
                                       bool is_large)
{
    return GHC_FIRST_INFO_LINE + 2 * (size_t)(info - infos->items) + is_large;
}

bool rtssi_ghc_tally_grow(rtssi_ghc_tally *tally, size_t line);

static inline void rtssi_ghc_tally_add(rtssi_ghc_tally *tally, size_t line, uint64_t count,
                                       uint64_t bytes)
{
    if (line >= tally->line_count && !rtssi_ghc_tally_grow(tally, line))
        return;
    rtssi_ghc_line *sums = &tally->lines[line];
    if ((sums->part_count | sums->part_bytes) == 0 && (count | bytes) != 0)
        tally->touched[tally->touched_count++] = (uint32_t)line;
    sums->part_count += count;
    sums->part_bytes += bytes;
}

/* End a part that was counted in full; or one that was a random sample, and stands for `weight`. */
void rtssi_ghc_tally_end_part(rtssi_ghc_tally *tally);
void rtssi_ghc_tally_end_sample(rtssi_ghc_tally *tally, double weight);

void rtssi_ghc_tally_release(rtssi_ghc_tally *tally);

/* Give the table `heap` its rows, its total and their errors. */
rtss_status rtssi_ghc_tally_to_table(const rtssi_ghc_tally *tally, rtssi_ghc_heap *heap,
                                     rtss_table *table, rtss_error *error);

#endif
