/* SPDX-License-Identifier: BSD-3-Clause */
#include "source/model.h"

#include "core/stats.h"

extern const rtssi_model rtssi_ghc_model, rtssi_go_model, rtssi_jvm_model;

static double plain_cost(const rtss_stats *stats)
{
    return stats->collector == RTSS_COLLECTOR_COPYING ? 2 : 1;
}

static double plain_capacity(const rtss_stats *stats, const char *version)
{
    (void)version;
    return (double)stats->heap_limit_bytes / plain_cost(stats);
}

const rtssi_model *rtssi_model_of(uint64_t runtime)
{
    static const rtssi_model plain = {.capacity = plain_capacity, .cost = plain_cost};
    switch (runtime) {
    case RTSS_RUNTIME_GHC:
        return &rtssi_ghc_model;
    case RTSS_RUNTIME_GO:
        return &rtssi_go_model;
    case RTSS_RUNTIME_JVM:
        return &rtssi_jvm_model;
    default:
        return &plain;
    }
}

double rtssi_old_data(const rtss_stats *stats)
{
    if (RTSS_HAS(stats, gcs) && stats->gcs == 0)
        return -1;
    /* A nonmoving collector's own figure can lag by a cycle. Its heap is about two thirds full. */
    if (stats->collector == RTSS_COLLECTOR_NONMOVING && RTSS_HAS(stats, gc.live_bytes))
        return RTSSI_MAX((double)stats->gc.live_bytes,
                         ((double)stats->heap_bytes - (double)stats->nursery_bytes) / 1.5);
    if (RTSS_HAS(stats, gc.live_bytes))
        return (double)stats->gc.live_bytes;
    if (RTSS_HAS(stats, old_bytes))
        return (double)stats->old_bytes;
    if (RTSS_HAS(stats, heap_bytes) && RTSS_HAS(stats, heap_free_last_gc_bytes))
        return (double)stats->heap_bytes - (double)stats->heap_free_last_gc_bytes;

    return -1;
}

rtssi_room rtssi_room_in_heap(const rtss_stats *stats, const char *version, double live)
{
    const rtssi_model *model = rtssi_model_of(stats->runtime);
    if (!stats->heap_limit_bytes || !model->capacity || live < 0)
        return (rtssi_room){0};
    double limit = (double)stats->heap_limit_bytes;
    double cost = limit / RTSSI_MAX(model->capacity(stats, version), 1);
    return (rtssi_room){limit, limit - cost * live, cost};
}

rtssi_room rtssi_room_in_cgroup(const rtss_stats *stats, double live)
{
    if (!stats->process_memory_limit_bytes || !RTSS_HAS(stats, process_rss_bytes))
        return (rtssi_room){0};
    double limit = (double)stats->process_memory_limit_bytes;
    double resident = (double)stats->process_rss_bytes - (double)stats->process_lazy_free_bytes;
    if (live < 0 || !RTSS_HAS(stats, heap_bytes))
        return (rtssi_room){limit, limit - resident, 1};
    double cost = rtssi_model_of(stats->runtime)->cost(stats);
    double outside = RTSSI_MAX(resident - (double)stats->heap_bytes, 0);
    double garbage = RTSSI_MAX(rtssi_old_data(stats) - live, 0);
    double nursery = RTSSI_MIN((double)stats->nursery_bytes, resident);
    return (rtssi_room){limit, limit - outside - nursery - garbage - cost * live, cost};
}

void rtssi_add_headroom(rtss_stats *stats, const char *version)
{
    double old = rtssi_old_data(stats);
    const rtssi_room rooms[] = {rtssi_room_in_heap(stats, version, old),
                                rtssi_room_in_cgroup(stats, old)};
    RTSSI_CLEAR(stats, headroom_bytes);
    for (const rtssi_room *room = rooms; room < rooms + RTSSI_COUNT(rooms); room++) {
        double bytes = room->limit > 0 ? RTSSI_MAX(room->left, 0) / room->cost : -1;
        if (bytes >= 0 && bytes < 0x1p63 &&
            (!RTSS_HAS(stats, headroom_bytes) || bytes < (double)stats->headroom_bytes))
            RTSSI_SET(stats, headroom_bytes, bytes);
    }
}
