/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/jvm/sample.h"

/* In older releases, G1 adds 8 bytes to the size of each space, so that none is 0. */
#define SIZE_PADDING UINT64_C(0xff)
/* The value of sun.gc.cause between GCs. It returns only once the sizes have been updated. */
#define NO_CAUSE "No GC"

typedef struct collector {
    /* How one of the counters that name a collector starts. */
    size_t name_member;
    const char *name;

    uint32_t code;        /* Its RTSS_COLLECTOR_, or 0. */
    bool counts_gcs;      /* Its young and full pauses are one to a GC. */
    bool times_pauses;    /* Its times are those of pauses. */
    bool has_fixed_split; /* Each generation has its own part of the heap's limit. */
} collector;

#define NAMED(member, text) .name_member = offsetof(rtssi_jvm_counters, member), .name = text

/*
 * ZGC counts each of a cycle's pauses, and CMS those of its cycle as full GCs. Shenandoah counts
 * and times concurrent phases as full GCs.
 */
static const collector collectors[] = {
    {NAMED(policy, "Copy:MSC"), .code = RTSS_COLLECTOR_COMPACTING, .counts_gcs = true,
     .times_pauses = true, .has_fixed_split = true},
    {NAMED(policy, "ParScav:MSC"), .code = RTSS_COLLECTOR_COMPACTING, .counts_gcs = true,
     .times_pauses = true, .has_fixed_split = true},
    {NAMED(policy, "GarbageFirst"), .code = RTSS_COLLECTOR_G1, .counts_gcs = true,
     .times_pauses = true},
    {NAMED(policy, "ParNew:"), .has_fixed_split = true},
    {NAMED(policy, "Copy:CMS"), .has_fixed_split = true},
    {NAMED(concurrent_name, "Z"), .code = RTSS_COLLECTOR_ZGC, .times_pauses = true},
    {NAMED(full_name, "Shenandoah"), .code = RTSS_COLLECTOR_SHENANDOAH},
};

static const collector *collector_of(const rtssi_jvm_counters *counters)
{
    static const collector unknown = {0};
    for (const collector *each = collectors; each < collectors + RTSSI_COUNT(collectors); each++)
        if (strncmp((const char *)counters + each->name_member, each->name, strlen(each->name)) ==
            0)
            return each;
    return &unknown;
}

/* A counter that is missing counts as 0, and a sum stops at the largest number. */
static int64_t add(int64_t a, int64_t b)
{
    a = RTSSI_MAX(a, 0);
    b = RTSSI_MAX(b, 0);
    return a + RTSSI_MIN(b, INT64_MAX - a);
}

static int64_t in_ns(const rtssi_jvm_counters *counters, int64_t ticks)
{
    if (counters->ticks_per_second == RTSSI_SECOND)
        return ticks;
    double ns = (double)ticks * RTSSI_SECOND / (double)counters->ticks_per_second;
    return ns < (double)INT64_MAX ? (int64_t)ns : INT64_MAX;
}

/* Pauses */

/*
 * A pause is counted, then its entry and its exit are noted, and last its time is added. So it has
 * not ended while the entry is the later one, or while the count is new and the time is not.
 */
static void follow_kind(const rtssi_jvm_pauses *now, struct rtssi_jvm_ended *ended)
{
    ended->is_next_running =
        now->started > 0 && (now->last_entry > now->last_exit ||
                             (now->started - 1 == ended->count && now->ticks == ended->ticks));
    int64_t count = RTSSI_MAX(now->started, 0) - ended->is_next_running;
    if (!ended->is_next_running) {
        ended->last_exit = RTSSI_MAX(now->last_exit, 0);
        ended->last_ticks = rtssi_less(ended->last_exit, RTSSI_MAX(now->last_entry, 0));
    } else if (count != ended->count) {
        ended->last_exit = RTSSI_MAX(now->last_exit, 0);
        ended->last_ticks = count - 1 == ended->count ? rtssi_less(now->ticks, ended->ticks) : 0;
    }
    ended->count = count;
    ended->ticks = RTSSI_MAX(now->ticks, 0);
}

/* Bring the history up to date, and return the time of all pauses that have ended. */
static int64_t follow_pauses(const rtssi_jvm_counters *counters, rtssi_jvm_history *history)
{
    int64_t ticks = 0;
    for (size_t kind = 0; kind < RTSSI_JVM_PAUSE_KINDS; kind++) {
        follow_kind(&counters->pauses[kind], &history->ended[kind]);
        ticks = add(ticks, history->ended[kind].ticks);
    }
    return in_ns(counters, ticks);
}

static uint32_t gc_state_of(const rtssi_jvm_history *history)
{
    if (history->ended[RTSSI_JVM_FULL].is_next_running)
        return RTSS_GC_STATE_MAJOR;
    if (history->ended[RTSSI_JVM_YOUNG].is_next_running)
        return RTSS_GC_STATE_MINOR;
    return history->ended[RTSSI_JVM_CONCURRENT].is_next_running ? RTSS_GC_STATE_OTHER
                                                                : RTSS_GC_STATE_MUTATOR;
}

static void set_gcs(const rtssi_jvm_counters *counters, const rtssi_jvm_history *history,
                    rtss_stats *stats)
{
    const struct rtssi_jvm_ended *young = &history->ended[RTSSI_JVM_YOUNG];
    const struct rtssi_jvm_ended *full = &history->ended[RTSSI_JVM_FULL];
    RTSSI_SET(stats, gcs, add(young->count, full->count));
    RTSSI_SET(stats, major_gcs, full->count);
    RTSSI_SET(stats, gc_state, gc_state_of(history));
    RTSSI_SET(stats, generations, 2);
    if (stats->gcs == 0)
        return;
    const struct rtssi_jvm_ended *last = full->last_exit > young->last_exit ? full : young;
    RTSSI_SET(stats, gc.number, stats->gcs);
    RTSSI_SET(stats, gc.major, last == full);
    RTSSI_SET(stats, gc.gen, last == full);
    RTSSI_SET(stats, gc.end_ns, in_ns(counters, last->last_exit));
    if (last->last_ticks > 0)
        RTSSI_SET(stats, gc.elapsed_ns, in_ns(counters, last->last_ticks));
}

/* Sizes */

static uint64_t unpadded(int64_t size)
{
    return (uint64_t)size & ~SIZE_PADDING;
}

static void set_capacities(const rtssi_jvm_counters *counters, const collector *kind,
                           rtss_stats *stats)
{
    if (counters->old_capacity >= 0)
        RTSSI_SET(stats, heap_bytes,
                  unpadded(add(counters->young_capacity, counters->old_capacity)));
    if (counters->old_limit > 0)
        RTSSI_SET(
            stats, heap_limit_bytes,
            unpadded(add(counters->old_limit, kind->has_fixed_split ? counters->young_limit : 0)));
    if (counters->metaspace_capacity > 0)
        RTSSI_SET(stats, metadata_bytes, counters->metaspace_capacity);
    if (counters->metaspace_limit > 0)
        RTSSI_SET(stats, metadata_limit_bytes, counters->metaspace_limit);
    if (kind->counts_gcs && counters->eden_capacity >= 0)
        RTSSI_SET(stats, nursery_bytes, unpadded(counters->eden_capacity));
}

/* What does not fit in a fixed old generation stays in eden, mixed with what is allocated later. */
static bool may_have_overflowed(const rtssi_jvm_counters *counters, const collector *kind,
                                uint64_t old_bytes)
{
    return kind->has_fixed_split && old_bytes > (uint64_t)counters->old_limit / 10 * 9;
}

/* Large objects go straight into the old generation, so the least that was seen is the truest. */
static void note_full_gc(rtssi_jvm_history *history, uint64_t number, uint64_t live_bytes)
{
    if (history->full_gc_number != number || live_bytes < history->full_gc_live_bytes)
        history->full_gc_live_bytes = live_bytes;
    history->full_gc_number = number;
}

/* Only between GCs. */
static void set_used(const rtssi_jvm_counters *counters, const collector *kind,
                     rtssi_jvm_history *history, rtss_stats *stats)
{
    RTSSI_SET(stats, old_bytes, counters->old_used);
    uint64_t survivors = (uint64_t)add(counters->survivor_used[0], counters->survivor_used[1]);
    uint64_t live_bytes = stats->old_bytes + survivors;
    bool has_overflowed = may_have_overflowed(counters, kind, stats->old_bytes);

    uint64_t recorded = (uint64_t)RTSSI_MAX(counters->live_at_last_full_gc, 0);
    if (stats->gc.major && !has_overflowed)
        note_full_gc(history, stats->major_gcs, live_bytes);
    if (recorded > 0 && !may_have_overflowed(counters, kind, recorded))
        note_full_gc(history, stats->major_gcs, recorded);

    if (stats->gc.major && history->full_gc_number == stats->major_gcs)
        RTSSI_SET(stats, gc.live_bytes, history->full_gc_live_bytes);
    else if (stats->gcs > 0 && !stats->gc.major && kind->has_fixed_split && !has_overflowed)
        RTSSI_SET(stats, gc.live_bytes, live_bytes);
}

/* Nothing shows whether G1 has added humongous objects since the GC, so its figure may be high. */
static void set_major_live(const collector *kind, const rtssi_jvm_history *history,
                           rtss_stats *stats)
{
    if (stats->major_gcs == 0 || history->full_gc_number != stats->major_gcs)
        return;
    if (kind->has_fixed_split)
        RTSSI_SET(stats, major_live_bytes, history->full_gc_live_bytes);
    else
        RTSSI_SET(stats, major_live_estimate_bytes, history->full_gc_live_bytes);
}

void rtssi_jvm_sample(const rtssi_jvm_counters *counters, rtssi_jvm_history *history,
                      rtss_stats *stats)
{
    const collector *kind = collector_of(counters);
    rtssi_stats_reset(stats);
    RTSSI_SET(stats, consistency, RTSS_CONSISTENCY_BEST_EFFORT);
    if (kind->code)
        RTSSI_SET(stats, collector, kind->code);
    if (counters->threads >= 0)
        RTSSI_SET(stats, threads_total, counters->threads);
    set_capacities(counters, kind, stats);
    if (!kind->times_pauses || counters->ticks_per_second <= 0)
        return;
    RTSSI_SET(stats, gc_elapsed_ns, follow_pauses(counters, history));
    if (!kind->counts_gcs)
        return;
    set_gcs(counters, history, stats);
    if (stats->gc_state == RTSS_GC_STATE_MUTATOR && strcmp(counters->cause, NO_CAUSE) == 0 &&
        counters->old_used >= 0)
        set_used(counters, kind, history, stats);
    set_major_live(kind, history, stats);
}

bool rtssi_jvm_glance(const rtssi_jvm_counters *counters, rtssi_jvm_history *history,
                      rtssi_glance *glance)
{
    if (!collector_of(counters)->counts_gcs || counters->ticks_per_second <= 0)
        return false;
    *glance = (rtssi_glance){.total_pause_ns = follow_pauses(counters, history)};
    const struct rtssi_jvm_ended *last = history->ended;
    for (size_t kind = 0; kind < RTSSI_JVM_PAUSE_KINDS; kind++) {
        const struct rtssi_jvm_ended *ended = &history->ended[kind];
        glance->gcs += (uint32_t)ended->count;
        glance->is_collecting |= ended->is_next_running;
        if (ended->last_exit > last->last_exit)
            last = ended;
    }
    glance->last_pause_ns = in_ns(counters, last->last_ticks);
    return true;
}
