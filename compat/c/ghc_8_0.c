/* SPDX-License-Identifier: BSD-3-Clause */
/* The two functions of GHC 8.0's runtime. */
#define RTSS_NO_DEPRECATION_WARNINGS
#include <rtsstats/gcstats.h>

#include <stdatomic.h>

/*
 * The old calls have no handle, so one source is kept between them. A caller takes it and puts it
 * back; whoever finds it taken opens another. Unlike a lock, that is safe across fork().
 */
static _Atomic(rtss_source *) spare;

static void put_back(rtss_source *source)
{
    rtss_close(atomic_exchange(&spare, source));
}

/* A source and a sample from it, or NULL and no fields. */
static rtss_source *take(rtss_stats *stats)
{
    rtss_source *source = atomic_exchange(&spare, NULL);
    if (source && rtss_read(source, stats, NULL) == RTSS_OK)
        return source;
    rtss_close(source);
    if (rtss_open_self(NULL, &source, NULL) == RTSS_OK)
        rtss_read(source, stats, NULL);
    return source;
}

#define WHOLE(name, field, source, divisor)
#define REAL(name, field, source, divisor)
#define IN_GHC_8_0(field, offset)                                                                  \
    _Static_assert(offsetof(GCStats, field) == (offset), "old object files rely on this");         \
    stats->field = old.field;

void getGCStats(GCStats *stats)
{
    rtss_stats sample = RTSS_STATS_INIT;
    rtss_gcstats old;
    put_back(take(&sample));
    rtss_gcstats_derive(&sample, &old);
#include "gcstats.inc"
}

unsigned getGCStatsEnabled(void)
{
    rtss_stats sample = RTSS_STATS_INIT;
    rtss_source *source = take(&sample);
    int enabled = 0;
    rtss_timing_enabled(source, &enabled, NULL);
    put_back(source);
    return (unsigned)enabled;
}
