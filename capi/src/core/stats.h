/* SPDX-License-Identifier: BSD-3-Clause */
/* Filling a sample, and exchanging one with a caller of another age. */
#ifndef RTSSI_STATS_H
#define RTSSI_STATS_H

#include <stdbool.h>

#include "core/error.h"

#define RTSSI_STATS_MIN_SIZE 40
#define RTSSI_STATS_MAX_SIZE 2048

#define RTSSI_SET(stats, field, value)                                                             \
    rtssi_set((stats), offsetof(rtss_stats, field), (uint64_t)(value))
#define RTSSI_CLEAR(stats, field) rtssi_clear((stats), offsetof(rtss_stats, field))

static inline bool rtssi_in_gc(size_t offset)
{
    return offset >= RTSS_GC_OFFSET && offset < RTSS_GC_OFFSET + sizeof(rtss_gc_details);
}

/* The offset of the mask word that holds a field's presence bit. */
static inline size_t rtssi_mask_offset(size_t offset)
{
    return rtssi_in_gc(offset) ? RTSS_GC_OFFSET : offsetof(rtss_stats, present) + offset / 512 * 8;
}

static inline uint64_t rtssi_mask_bit(size_t offset)
{
    return UINT64_C(1) << (rtssi_in_gc(offset) ? offset - RTSS_GC_OFFSET : offset) / 8 % 64;
}

static inline uint64_t *rtssi_word(rtss_stats *stats, size_t offset)
{
    return (uint64_t *)(void *)((char *)stats + offset);
}

static inline uint64_t rtssi_get(const rtss_stats *stats, size_t offset)
{
    return rtssi_load64((const char *)stats + offset);
}

static inline bool rtssi_has(const rtss_stats *stats, size_t offset)
{
    return rtss_has_(stats, offset);
}

static inline void rtssi_set(rtss_stats *stats, size_t offset, uint64_t value)
{
    *rtssi_word(stats, offset) = value;
    *rtssi_word(stats, rtssi_mask_offset(offset)) |= rtssi_mask_bit(offset);
}

static inline void rtssi_clear(rtss_stats *stats, size_t offset)
{
    *rtssi_word(stats, offset) = 0;
    *rtssi_word(stats, rtssi_mask_offset(offset)) &= ~rtssi_mask_bit(offset);
}

/* The offsets of all counters and maxima, ending in 0. */
extern const uint16_t rtssi_rising_offsets[];

/* Raise each counter and maximum that is below its value in `previous`. */
void rtssi_stats_hold(rtss_stats *stats, const rtss_stats *previous);

/* Refuse NULL, and a size that the ABI does not allow. */
rtss_status rtssi_stats_check(const rtss_stats *theirs, rtss_error *error);

/* Copy between the library's struct and a caller's that has passed rtssi_stats_check(). */
void rtssi_stats_export(const rtss_stats *ours, rtss_stats *theirs);
void rtssi_stats_import(const rtss_stats *theirs, rtss_stats *ours);

/*
 * Copy an input struct that opens with its size, such as rtss_options. Members that the caller
 * lacks become zero, as does the whole for NULL. Members that we lack must be zero.
 */
rtss_status rtssi_import_sized(const char *type, const void *theirs, void *ours, size_t our_size,
                               rtss_error *error);

#endif
