/* SPDX-License-Identifier: BSD-3-Clause */
#include "record/totals.h"

void rtssi_totals_start(rtssi_totals *totals, uint64_t gcs, uint64_t major_gcs, bool timing)
{
    *totals = (rtssi_totals){.stats = RTSS_STATS_INIT};
    RTSSI_SET(&totals->stats, gcs, gcs);
    RTSSI_SET(&totals->stats, major_gcs, major_gcs);
    if (timing) {
        RTSSI_SET(&totals->stats, gc_cpu_ns, 0);
        RTSSI_SET(&totals->stats, gc_elapsed_ns, 0);
    }
}

/* Whether a GC counts towards a total. */
typedef enum counts {
    NO,
    YES,
    UNKNOWN,
} counts;

typedef enum operation {
    SUM,
    MAXIMUM,
} operation;

static inline void fold(rtssi_totals *totals, size_t total, size_t part, operation op, counts how)
{
    rtss_stats *stats = &totals->stats;
    bool given = stats->gc.present & rtssi_mask_bit(part);
    uint64_t *spoilt = &totals->spoilt[total / 512];
    if (how == UNKNOWN || (how == YES && !given))
        *spoilt |= rtssi_mask_bit(total);
    if (*spoilt & rtssi_mask_bit(total)) {
        rtssi_clear(stats, total);
    } else if (given) {
        uint64_t so_far = rtssi_get(stats, total);
        uint64_t value = how == YES ? rtssi_get(stats, part) : 0;
        rtssi_set(stats, total, op == SUM ? so_far + value : RTSSI_MAX(so_far, value));
    }
}

#define FOLD(total, op, part, how)                                                                 \
    fold(totals, offsetof(rtss_stats, total), offsetof(rtss_stats, gc.part), op, how)

void rtssi_totals_add_gc(rtssi_totals *totals)
{
    rtss_stats *s = &totals->stats;
    counts if_major = RTSS_GC_HAS(&s->gc, major) ? (counts)(s->gc.major != 0) : UNKNOWN;
    counts if_parallel = RTSS_GC_HAS(&s->gc, threads) ? (counts)(s->gc.threads > 1) : UNKNOWN;
    RTSSI_SET(s, gc.number, ++s->gcs);

    FOLD(major_gcs, SUM, major, YES);
    FOLD(allocated_bytes, SUM, allocated_bytes, YES);
    FOLD(copied_bytes, SUM, copied_bytes, YES);
    FOLD(gc_cpu_ns, SUM, cpu_ns, YES);
    FOLD(gc_elapsed_ns, SUM, elapsed_ns, YES);
    FOLD(gc_sync_elapsed_ns, SUM, sync_elapsed_ns, YES);
    FOLD(max_mem_in_use_bytes, MAXIMUM, mem_in_use_bytes, YES);
    FOLD(cumulative_live_bytes, SUM, live_bytes, if_major);
    FOLD(max_live_bytes, MAXIMUM, live_bytes, if_major);
    FOLD(max_large_objects_bytes, MAXIMUM, large_objects_bytes, if_major);
    FOLD(max_compact_bytes, MAXIMUM, compact_bytes, if_major);
    FOLD(max_slop_bytes, MAXIMUM, slop_bytes, if_major);
    FOLD(par_copied_bytes, SUM, copied_bytes, if_parallel);
    FOLD(cumulative_par_max_copied_bytes, SUM, par_max_copied_bytes, if_parallel);
    FOLD(cumulative_par_balanced_copied_bytes, SUM, par_balanced_copied_bytes, if_parallel);

    if (RTSS_GC_HAS(&s->gc, mem_in_use_bytes))
        RTSSI_SET(s, heap_bytes, s->gc.mem_in_use_bytes);
    else
        RTSSI_CLEAR(s, heap_bytes);
    if (if_major == YES && RTSS_GC_HAS(&s->gc, live_bytes))
        RTSSI_SET(s, major_live_bytes, s->gc.live_bytes);
    else if (if_major != NO)
        RTSSI_CLEAR(s, major_live_bytes);
}
