/* SPDX-License-Identifier: BSD-3-Clause */
/* HotSpot's block of performance counters, which is what an hsperfdata file holds. */
#ifndef RTSSI_JVM_COUNTERS_H
#define RTSSI_JVM_COUNTERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RTSSI_JVM_MAGIC "\xca\xfe\xc0\xc0"
#define RTSSI_JVM_HEADER_SIZE 32
/* The most that -XX:PerfDataMemorySize allows. */
#define RTSSI_JVM_MAX_SIZE ((size_t)2 << 20)

/* HotSpot times three kinds of pause, and numbers them in this order. */
enum {
    RTSSI_JVM_YOUNG,
    RTSSI_JVM_FULL,
    RTSSI_JVM_CONCURRENT, /* The pauses of a concurrent cycle. */
    RTSSI_JVM_PAUSE_KINDS,
};

/* Times are in ticks since the JVM started. */
typedef struct rtssi_jvm_pauses {
    int64_t started, ticks, last_entry, last_exit;
} rtssi_jvm_pauses;

#define RTSSI_JVM_TEXT_SIZE 32

/* The counters that we use. A number that is missing or negative is -1, and a missing text "". */
typedef struct rtssi_jvm_counters {
    rtssi_jvm_pauses pauses[RTSSI_JVM_PAUSE_KINDS];
    int64_t ticks_per_second, threads;
    int64_t young_capacity, young_limit, eden_capacity, survivor_used[2];
    int64_t old_capacity, old_limit, old_used, live_at_last_full_gc;
    int64_t metaspace_capacity, metaspace_limit;
    char version[RTSSI_JVM_TEXT_SIZE], cause[RTSSI_JVM_TEXT_SIZE], policy[RTSSI_JVM_TEXT_SIZE];
    char full_name[RTSSI_JVM_TEXT_SIZE], concurrent_name[RTSSI_JVM_TEXT_SIZE];
    bool has_started; /* Until then, counters are still being added. */
} rtssi_jvm_counters;

#define RTSSI_JVM_COUNTERS 30

/* Where those counters lie in a block. Start it as zeros. */
typedef struct rtssi_jvm_index {
    uint32_t entries; /* How many the block had when it was indexed. */
    uint32_t end;     /* No counter reaches past this. */
    struct rtssi_jvm_place {
        uint32_t offset, size;
    } places[RTSSI_JVM_COUNTERS];
} rtssi_jvm_index;

/* Why a block cannot be read. `what` is NULL if it can. */
typedef struct rtssi_jvm_fault {
    const char *what;
    size_t offset;
} rtssi_jvm_fault;

rtssi_jvm_fault rtssi_jvm_make_index(const unsigned char *block, size_t size,
                                     rtssi_jvm_index *index);

/* Whether an index still fits the block that starts with this header. */
bool rtssi_jvm_index_fits(const rtssi_jvm_index *index, const unsigned char *header);

/* `block` has at least `index->end` bytes. */
void rtssi_jvm_take_counters(const unsigned char *block, const rtssi_jvm_index *index,
                             rtssi_jvm_counters *counters);

#endif
