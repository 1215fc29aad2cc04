/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * What a runtime knows of its own collector: how much room live data needs, and what to advise.
 * It works on samples alone, so it serves a saved recording as well as a process.
 */
#ifndef RTSSI_SOURCE_MODEL_H
#define RTSSI_SOURCE_MODEL_H

#include <stdbool.h>

#include <rtsstats/rtsstats.h>

/* Sentences for a report. Each may be NULL. */
typedef struct rtssi_advice {
    const char *outside_heap; /* What takes memory there. */
    const char *pinned, *slices, *deep_stack, *stalled, *idle_gc;
    const char *second_copy;    /* How to do without the room that a copying collector needs. */
    const char *larger_nursery; /* How to get one of 64 MiB. */
    const char *soft_limit;     /* What to do once live data has reached such a limit. */
    const char *other_tool;     /* What shows the contents of the heap, if we do not. */
} rtssi_advice;

typedef struct rtssi_model {
    /* The most live data that heap_limit_bytes allows. NULL if passing it does not end a process.
     */
    double (*capacity)(const rtss_stats *stats, const char *version);
    /* The memory that a byte of live data takes at the height of a major GC. */
    double (*cost)(const rtss_stats *stats);
    bool has_marks;            /* It has the tables of live data. */
    bool heap_is_resident;     /* It takes memory for its heap only as it needs that. */
    const char *metadata_name; /* Its word for metadata_bytes. */
    /* How the names of its own code and libraries start, where a fault seldom is. Ends in NULL. */
    const char *const *libraries;
    /* How the frames of its queue start, whose idle readers wait for each other. May be NULL. */
    const char *queue;
    rtssi_advice advice;
} rtssi_model;

/* A runtime that has no model of its own gets one that goes by the fields alone. */
const rtssi_model *rtssi_model_of(uint64_t runtime);

/* Live data and the garbage that only a major GC would find. Negative if it is not known. */
double rtssi_old_data(const rtss_stats *stats);

/* How far the process is from one limit. */
typedef struct rtssi_room {
    double limit; /* 0 if there is none. */
    double left;  /* What is not yet needed of it. It may be negative. */
    double cost;  /* How much of it a byte of live data takes. */
} rtssi_room;

/* `live` is negative if it is not known, and `version` may be NULL. */
rtssi_room rtssi_room_in_heap(const rtss_stats *stats, const char *version, double live);
rtssi_room rtssi_room_in_cgroup(const rtss_stats *stats, double live);

/* Set headroom_bytes, if the sample has a limit. */
void rtssi_add_headroom(rtss_stats *stats, const char *version);

#endif
