/* SPDX-License-Identifier: BSD-3-Clause */
/* Filling a sample, and exchanging one with a caller of another age. */
#ifndef RTSSI_STATS_H
#define RTSSI_STATS_H

#include <stdbool.h>

#include "core/error.h"

#define RTSSI_STATS_MIN_SIZE 40
#define RTSSI_STATS_MAX_SIZE 2048

/* How many words of `present` this release uses. */
#define RTSSI_USED_MASKS ((sizeof(rtss_stats) + 511) / 512)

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

/* The bits of a mask word that starts at offset `first` and that lie before offset `end`. */
static inline uint64_t rtssi_bits_before(size_t first, size_t end)
{
    size_t words = end > first ? (end - first) / 8 : 0;
    return words >= 64 ? UINT64_MAX : (UINT64_C(1) << words) - 1;
}

/* A difference of times that stops at 0. */
static inline int64_t rtssi_less(int64_t total, int64_t part)
{
    return total > part ? (int64_t)((uint64_t)total - (uint64_t)part) : 0;
}

/* What start-up and the pauses leave of a total time. */
static inline int64_t rtssi_mutator_cpu_ns(const rtss_stats *stats, int64_t total)
{
    return rtssi_less(rtssi_less(total, stats->init_cpu_ns), stats->gc_cpu_ns);
}

static inline int64_t rtssi_mutator_elapsed_ns(const rtss_stats *stats, int64_t total)
{
    return rtssi_less(rtssi_less(total, stats->init_elapsed_ns), stats->gc_elapsed_ns);
}

/* Make every field absent. */
void rtssi_stats_reset(rtss_stats *stats);

/* Tables that come from the manifest. */

enum {
    RTSSI_RISES = 1 << 0,
    RTSSI_SETTABLE = 1 << 1,
    RTSSI_TIME = 1 << 2,
    RTSSI_MAY_BE_NEGATIVE = 1 << 3,
};
extern const uint8_t rtssi_traits[RTSSI_STATS_MAX_SIZE / 8]; /* By offset / 8. */

/* Presence bits: of the fields that a runtime supplies, outside gc and in it, and of gc's times. */
extern const uint64_t rtssi_recorded_masks[4];
extern const uint64_t rtssi_gc_mask, rtssi_gc_time_mask;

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
