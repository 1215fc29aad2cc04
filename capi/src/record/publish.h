/* SPDX-License-Identifier: BSD-3-Clause */
/* Writing a segment. */
#ifndef RTSSI_PUBLISH_H
#define RTSSI_PUBLISH_H

#include "record/segment.h"

#define RTSSI_CACHE_LINE 64
#define RTSSI_STATS_WORDS ((sizeof(rtss_stats) + RTSSI_CACHE_LINE - 1) / RTSSI_CACHE_LINE * 8)
#define RTSSI_RING_COUNT 1024
/* Two would keep a stopped writer harmless. More let a slow reader finish beside a fast writer. */
#define RTSSI_TOTALS_COUNT 8

/* The layout that this release writes. Readers go by the header instead. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it keeps writers apart */
typedef struct rtssi_segment {
    rtssi_segment_header header;
    _Alignas(RTSSI_CACHE_LINE) rtssi_segment_state state;
    _Alignas(RTSSI_CACHE_LINE) rtssi_shared live[RTSSI_STATS_WORDS];
    rtssi_shared totals[RTSSI_TOTALS_COUNT][RTSSI_STATS_WORDS];
    rtssi_shared ring[RTSSI_RING_COUNT][sizeof(rtss_gc_details) / 8];
} rtssi_segment;

/* Fill in the magic, the sizes and the areas. */
void rtssi_segment_describe(rtssi_segment_header *header);

/* Make these the newest totals. One thread at a time. */
void rtssi_publish_totals(rtssi_segment *segment, const rtss_stats *totals);

/* Put a numbered collection in the ring. One thread at a time. */
void rtssi_publish_gc(rtssi_segment *segment, const rtss_gc_details *gc);

#endif
