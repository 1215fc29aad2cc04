/* SPDX-License-Identifier: BSD-3-Clause */
/* The memory that ticky counters live in. It is a versioned format: see docs/segment.md. */
#ifndef RTSSI_TICKS_H
#define RTSSI_TICKS_H

#include "record/segment.h"

#define RTSSI_TICKS_FILE_NAME "rtsstats-ticky"
#define RTSSI_TICKS_MAGIC "RTSTICKY"
#define RTSSI_TICKS_VERSION 1
/* Address space. Only the pages that hold counters take memory. */
#define RTSSI_TICKS_SIZE ((size_t)(64 * RTSSI_MIB))
#define RTSSI_HISTOGRAM_BINS 9
#define RTSSI_FUNCTION_WORDS 3

typedef struct rtssi_ticks_header {
    char magic[8];
    uint32_t version;
    uint32_t header_size; /* The first record follows. */
    uint64_t pid;         /* Of the writer, in its own namespace. */
    rtssi_shared end;     /* Of the last whole record. */
    rtssi_shared refused; /* How many counters could not be kept. */
} rtssi_ticks_header;

enum {
    RTSSI_TICKS_FUNCTION = 1,
    RTSSI_TICKS_GLOBAL = 2,
    RTSSI_TICKS_HISTOGRAM = 3,
};

/* Then come its words, and its name and argument kinds, each ending in NUL. */
typedef struct rtssi_ticks_record {
    uint32_t size; /* Of it all: a multiple of 8. */
    uint16_t kind, word_count;
    uint32_t arity;
    uint32_t next; /* The writer's: the offset of another record with the same hash. */
} rtssi_ticks_record;

/* Letters, digits and underscores, not starting with a digit. */
size_t rtssi_global_name_length(const char *text);

/* This process's counters, or NULL if memory ran out. */
const void *rtssi_ticks_own(void);

/* Let other processes read them, now or as soon as there are any. */
void rtssi_ticks_export(void);

#endif
