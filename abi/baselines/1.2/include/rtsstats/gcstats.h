/* SPDX-License-Identifier: BSD-3-Clause */
/* Generated from abi/ by `make generate`. Do not edit. */

/**
 * @file
 * GHC's old GCStats, for code that has not yet moved to rtss_stats. Link with -lrtsstats-gcstats.
 *
 * This may be included beside Rts.h. Each use warns and names its replacement, unless
 * RTSS_NO_DEPRECATION_WARNINGS is defined first.
 */
#ifndef RTSS_GCSTATS_H
#define RTSS_GCSTATS_H

#include <rtsstats/rtsstats.h>

#if defined(__GNUC__) && !defined(RTSS_NO_DEPRECATION_WARNINGS)
#define RTSS_USE_(replacement) __attribute__((deprecated("use " replacement)))
#else
#define RTSS_USE_(replacement)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** The 19 fields of GHC 8.2's record, from any runtime. It will never grow. @since 1.0 */
typedef struct rtss_gcstats {
    uint64_t present; /**< Bit N is set if the field at offset 8 * N has a value. */
    uint64_t bytes_allocated          RTSS_USE_("allocated_bytes of rtss_stats");
    uint64_t num_gcs                  RTSS_USE_("gcs of rtss_stats");
    uint64_t max_bytes_used           RTSS_USE_("max_live_bytes of rtss_stats");
    uint64_t num_byte_usage_samples   RTSS_USE_("major_gcs of rtss_stats");
    uint64_t cumulative_bytes_used    RTSS_USE_("cumulative_live_bytes of rtss_stats");
    uint64_t bytes_copied             RTSS_USE_("copied_bytes of rtss_stats");
    uint64_t current_bytes_used       RTSS_USE_("gc.live_bytes of rtss_stats");
    uint64_t current_bytes_slop       RTSS_USE_("gc.slop_bytes of rtss_stats");
    uint64_t max_bytes_slop           RTSS_USE_("max_slop_bytes of rtss_stats");
    uint64_t peak_megabytes_allocated RTSS_USE_("max_mem_in_use_bytes / 2^20 of rtss_stats");
    uint64_t mblocks_allocated        RTSS_USE_("gc.mem_in_use_bytes / 2^20 of rtss_stats");
    double   mutator_cpu_seconds      RTSS_USE_("mutator_cpu_ns / 1e9 of rtss_stats");
    double   mutator_wall_seconds     RTSS_USE_("mutator_elapsed_ns / 1e9 of rtss_stats");
    double   gc_cpu_seconds           RTSS_USE_("gc_cpu_ns / 1e9 of rtss_stats");
    double   gc_wall_seconds          RTSS_USE_("gc_elapsed_ns / 1e9 of rtss_stats");
    double   cpu_seconds              RTSS_USE_("cpu_ns / 1e9 of rtss_stats");
    double   wall_seconds             RTSS_USE_("elapsed_ns / 1e9 of rtss_stats");
    uint64_t par_tot_bytes_copied     RTSS_USE_("par_copied_bytes of rtss_stats");
    uint64_t par_max_bytes_copied     RTSS_USE_("cumulative_par_max_copied_bytes of rtss_stats");
} rtss_gcstats;

/** Whether a field has a value: RTSS_GCSTATS_HAS(&old, cpu_seconds). @since 1.0 */
#define RTSS_GCSTATS_HAS(old, field) (((old)->present >> offsetof(rtss_gcstats, field) / 8 & 1) != 0)

/**
 * Derive the old fields from a sample. One whose source is absent is zero, and not present.
 *
 * Thread safety: safe.
 *
 * @return RTSS_OK, or RTSS_ERR_INVALID for NULL.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_gcstats_derive(const rtss_stats *stats, rtss_gcstats *old);

/* GHC 8.0's own names and layout, so that its source and its object files link unchanged */

typedef struct _GCStats {
    uint64_t bytes_allocated          RTSS_USE_("allocated_bytes of rtss_stats");
    uint64_t num_gcs                  RTSS_USE_("gcs of rtss_stats");
    uint64_t num_byte_usage_samples   RTSS_USE_("major_gcs of rtss_stats");
    uint64_t max_bytes_used           RTSS_USE_("max_live_bytes of rtss_stats");
    uint64_t cumulative_bytes_used    RTSS_USE_("cumulative_live_bytes of rtss_stats");
    uint64_t bytes_copied             RTSS_USE_("copied_bytes of rtss_stats");
    uint64_t current_bytes_used       RTSS_USE_("gc.live_bytes of rtss_stats");
    uint64_t current_bytes_slop       RTSS_USE_("gc.slop_bytes of rtss_stats");
    uint64_t max_bytes_slop           RTSS_USE_("max_slop_bytes of rtss_stats");
    uint64_t peak_megabytes_allocated RTSS_USE_("max_mem_in_use_bytes / 2^20 of rtss_stats");
    uint64_t par_tot_bytes_copied     RTSS_USE_("par_copied_bytes of rtss_stats");
    uint64_t par_max_bytes_copied     RTSS_USE_("cumulative_par_max_copied_bytes of rtss_stats");
    double   mutator_cpu_seconds      RTSS_USE_("mutator_cpu_ns / 1e9 of rtss_stats");
    double   mutator_wall_seconds     RTSS_USE_("mutator_elapsed_ns / 1e9 of rtss_stats");
    double   gc_cpu_seconds           RTSS_USE_("gc_cpu_ns / 1e9 of rtss_stats");
    double   gc_wall_seconds          RTSS_USE_("gc_elapsed_ns / 1e9 of rtss_stats");
    double   cpu_seconds              RTSS_USE_("cpu_ns / 1e9 of rtss_stats");
    double   wall_seconds             RTSS_USE_("elapsed_ns / 1e9 of rtss_stats");
} GCStats RTSS_USE_("rtss_stats");

typedef struct _ParGCStats {
    uint64_t tot_copied RTSS_USE_("par_copied_bytes of rtss_stats");
    uint64_t max_copied RTSS_USE_("cumulative_par_max_copied_bytes of rtss_stats");
} ParGCStats RTSS_USE_("rtss_stats");

/**
 * The statistics of the runtime that rtss_open_self() finds. Whatever is absent is written as 0:
 * the times without +RTS -T, and everything if there is no runtime.
 *
 * Thread safety: safe. @since 1.0
 */
RTSS_API_ void getGCStats(struct _GCStats *stats) RTSS_USE_("rtss_open_self() and rtss_read()");

/**
 * 1 if that runtime keeps times, else 0.
 *
 * Thread safety: safe. @since 1.0
 */
RTSS_API_ unsigned getGCStatsEnabled(void) RTSS_USE_("rtss_timing_enabled()");

#ifdef __cplusplus
}
#endif

#endif
