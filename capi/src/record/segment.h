/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The memory that a recorder writes and sources read, in one process or across two. It is a
 * versioned format: see docs/segment.md. Nobody waits for anybody, and a reader trusts nothing.
 */
#ifndef RTSSI_SEGMENT_H
#define RTSSI_SEGMENT_H

#include <stdatomic.h>

#include "core/stats.h"

#define RTSSI_SEGMENT_FILE_NAME "rtsstats"
#define RTSSI_SEGMENT_MAGIC "RTSSTATS"
/* Raised only by a change that would mislead older readers. Appending is not one. */
#define RTSSI_SEGMENT_VERSION 1
#define RTSSI_SEGMENT_MAX_SIZE (64 * RTSSI_MIB)
#define RTSSI_NAME_SIZE 32

typedef _Atomic uint64_t rtssi_shared;

/* `count` items of `stride` bytes, from `offset` in the segment. */
typedef struct rtssi_area {
    uint64_t offset, stride, count;
} rtssi_area;

/* At the start of the segment, and constant. */
typedef struct rtssi_segment_header {
    char magic[8];
    uint32_t version;
    uint32_t header_size;
    uint64_t size;   /* Of the whole segment. */
    uint64_t pid;    /* Of the writer, in its own namespace. */
    uint64_t serial; /* The lowest in a process is its first recorder. */
    uint64_t flags;  /* RTSS_RECORDER_TIMING. */
    char name[RTSSI_NAME_SIZE];
    char runtime_version[RTSSI_NAME_SIZE];
    rtssi_area state;  /* One rtssi_segment_state. */
    rtssi_area live;   /* One rtss_stats, whose words any thread updates singly. */
    rtssi_area totals; /* Versions of an rtss_stats whose first word is its version instead. */
    rtssi_area ring;   /* rtss_gc_details, each at (number - 1) % count. */
} rtssi_segment_header;

typedef struct rtssi_segment_state {
    rtssi_shared version; /* Of the newest whole totals, which are at version % count. */
    rtssi_shared gcs;     /* The number of the newest whole entry of the ring. */
    rtssi_shared ended;   /* 1 once the recorder has been destroyed. */
} rtssi_segment_state;

/* A segment whose header has been checked and copied. */
typedef struct rtssi_segment_view {
    rtssi_segment_header header;
    char *base;
} rtssi_segment_view;

/* Whether a recorder's name or version is safe in every output. */
bool rtssi_is_recorder_name(const char *text);

/* Check `size` bytes at `base`. NULL, or what is wrong with them. */
const char *rtssi_segment_open(rtssi_segment_view *view, void *base, size_t size);

bool rtssi_segment_has_ended(const rtssi_segment_view *view);

/*
 * Write the whole of `stats`: the totals alone, or a sample with the live words too. False if the
 * writer overtook the read, which is worth repeating.
 */
bool rtssi_segment_read_totals(const rtssi_segment_view *view, rtss_stats *stats);
bool rtssi_segment_read(const rtssi_segment_view *view, rtss_stats *stats);

/* The oldest collection in the ring whose number is above `after`. False if there is none. */
bool rtssi_segment_read_gc(const rtssi_segment_view *view, uint64_t after, rtss_gc_details *gc);

#endif
