/* SPDX-License-Identifier: BSD-3-Clause */
#include "source/observer.h"

#include <sched.h>

/* After a longer gap the caller was not observing, so that time is left out. */
#define MAX_GAP_NS (2 * RTSSI_SECOND)
/* A runtime reads its clock a little before a look can see the result. */
#define SLACK_NS RTSSI_MS
/* At a first look, an earlier start more likely comes from another time namespace. */
#define MAX_FIRST_AGE_NS (60 * RTSSI_SECOND)
/* So that a look ends even if the target records GCs faster than they are read. */
#define MAX_GCS_PER_LOOK 4096
/*
 * A look misses about 2 us of each GC, and a GC that takes every processor keeps us from looking.
 * With GCs closer together than these, that would put the share several points off.
 */
#define MIN_GC_PERIOD_NS (100 * RTSSI_US)
#define MIN_CROWDING_GC_PERIOD_NS RTSSI_MS
/* A burst that is shorter than this cannot move the share far. */
#define STORM_NS (100 * RTSSI_MS)

static void add_pauses(rtssi_observer *o, rtssi_pause pause, uint64_t count)
{
    if (count == 0)
        return;
    o->max_pause_ns = RTSSI_MAX(o->max_pause_ns, rtssi_pause_length(pause));
    if (o->take)
        o->take(o->context, pause, count);
}

static void add_timed(rtssi_observer *o, int64_t ns)
{
    add_pauses(o, (rtssi_pause){ns, ns, RTSSI_PAUSE_TIMED, 0}, 1);
}

/* GCs that the runtime has timed only as a sum. The longest of them took at least the average. */
static void add_summed(rtssi_observer *o, uint64_t count, int64_t sum_ns)
{
    if (count == 1)
        add_timed(o, sum_ns);
    if (count <= 1)
        return;
    int64_t average_ns = (int64_t)((uint64_t)sum_ns / count);
    add_pauses(o, (rtssi_pause){average_ns, sum_ns, RTSSI_PAUSE_COUNTED, 0}, 1);
    add_pauses(o, (rtssi_pause){0, sum_ns / 2, RTSSI_PAUSE_COUNTED, 0}, count - 1);
}

/* A runtime that times its GCs and offers no glance. */

/* Account for the GCs that are new in a sample: one by one, as far as the runtime holds them. */
static void add_counted(rtssi_observer *o, const rtssi_reader *reader, void *state,
                        const rtss_stats *stats)
{
    int64_t rest_ns = rtssi_less(stats->gc_elapsed_ns, o->counted_gc_ns);
    /* The first pause may have begun before the first look. */
    o->gc_ns += RTSSI_MIN(rest_ns, o->observed_ns - o->gc_ns);
    /* Some runtimes count a GC as it starts, which may also have been before the first look. */
    uint64_t rest = stats->gcs > o->counted_gcs ? stats->gcs - o->counted_gcs : !reader->read_gc;
    rtss_gc_details gc;
    uint64_t after = o->counted_gcs;
    for (int i = 0; reader->read_gc && after < stats->gcs && i < MAX_GCS_PER_LOOK; i++) {
        if (!reader->read_gc(state, after, &gc) || gc.number <= after || gc.number > stats->gcs)
            break;
        after = gc.number;
        if (gc.elapsed_ns > 0) {
            add_timed(o, gc.elapsed_ns);
            rest_ns = rtssi_less(rest_ns, gc.elapsed_ns);
            rest--;
        }
    }
    add_summed(o, rest, rest_ns);
}

static bool look_at_totals(rtssi_observer *o, const rtssi_reader *reader, void *state)
{
    rtss_stats stats;
    if (reader->read(state, &stats, NULL) != RTSS_OK || !RTSS_HAS(&stats, gc_elapsed_ns) ||
        !RTSS_HAS(&stats, gcs) || stats.gc_elapsed_ns < 0)
        return false;
    int64_t now = rtssi_clock(CLOCK_MONOTONIC);
    o->observed_ns += o->has_looked ? now - o->last.after_ns : 0;

    /* Without a record of each GC, the count and the time agree only once a GC has ended. */
    bool is_collecting =
        !reader->read_gc && RTSS_HAS(&stats, gc_state) && stats.gc_state != RTSS_GC_STATE_MUTATOR;
    bool has_ended = reader->read_gc || (!is_collecting && stats.gc_elapsed_ns > o->counted_gc_ns);
    if (o->has_looked && has_ended)
        add_counted(o, reader, state, &stats);
    if (!o->has_looked || has_ended) {
        o->counted_gcs = stats.gcs;
        o->counted_gc_ns = stats.gc_elapsed_ns;
    }

    if (!o->last.glance.is_collecting || stats.gc_elapsed_ns != o->last.glance.total_pause_ns)
        o->latest_start_ns = now;
    o->running_ns = is_collecting ? now - o->latest_start_ns : 0;
    o->is_timed = true;
    o->timed_gc_ns = o->gc_ns + o->running_ns;
    o->last = (rtssi_look){
        .glance = {.is_collecting = is_collecting, .total_pause_ns = stats.gc_elapsed_ns},
        .after_ns = now};
    return true;
}

/* A runtime that offers a glance. */

static bool is_within(int64_t ns, int64_t least, int64_t most)
{
    return ns > 0 && ns >= least && ns <= most;
}

/* The GC that was running at the look before. It has ended by the start of any later GC. */
static rtssi_pause bound_running(const rtssi_observer *o, const rtssi_look *now, uint32_t ended)
{
    bool has_later = now->has_new_start && (now->glance.is_collecting || ended > 1);
    bool is_same = now->trusts_start && !now->has_new_start;
    int64_t end_ns = has_later ? now->glance.started_ns : now->after_ns;
    int64_t most_ns = RTSSI_MAX(end_ns - o->earliest_start_ns, o->running_ns);
    int64_t wait_ns = RTSSI_MIN(is_same ? now->glance.wait_ns : o->wait_ns, most_ns);
    /* The wait for threads to stop may have gone on after our last look. */
    return (rtssi_pause){RTSSI_MAX(o->running_ns, wait_ns), most_ns, RTSSI_PAUSE_SEEN, wait_ns};
}

/* Account for the GCs that have ended since the look before, by our clock alone. */
static void add_ended_untimed(rtssi_observer *o, const rtssi_look *now, uint32_t count)
{
    if (o->last.glance.is_collecting)
        add_pauses(o, bound_running(o, now, count--), 1);
    /* No look fell within the others. */
    if (count > 0 && now->has_new_start && !now->glance.is_collecting) {
        int64_t wait_ns = RTSSI_MIN(now->glance.wait_ns, now->after_ns - now->glance.started_ns);
        add_pauses(o,
                   (rtssi_pause){wait_ns, now->after_ns - now->glance.started_ns, RTSSI_PAUSE_SEEN,
                                 wait_ns},
                   1);
        count--;
    }
    add_pauses(o, (rtssi_pause){0, now->after_ns - o->last.before_ns, RTSSI_PAUSE_COUNTED, 0},
               count);
}

/* The same where the runtime has timed the last of them, their sum and perhaps one more. */
static void add_ended_timed(rtssi_observer *o, const rtssi_look *now, uint32_t count)
{
    const rtssi_glance *glance = &now->glance;
    rtssi_pause running = bound_running(o, now, count);
    bool has_running = o->last.glance.is_collecting;
    int64_t rest_ns = rtssi_less(glance->total_pause_ns, o->last.glance.total_pause_ns);

    int64_t last_ns = glance->last_pause_ns + RTSSI_MIN(rtssi_less(glance->last_wait_ns, 0),
                                                        INT64_MAX - glance->last_pause_ns);
    add_pauses(
        o, (rtssi_pause){last_ns, last_ns, RTSSI_PAUSE_TIMED, last_ns - glance->last_pause_ns}, 1);
    rest_ns = rtssi_less(rest_ns, glance->last_pause_ns);
    count--;
    if (count > 0 && has_running &&
        running.wait_ns > SLACK_NS) { /* Only we have timed that wait. */
        add_pauses(o, running, 1);
        add_pauses(o, (rtssi_pause){0, rest_ns, RTSSI_PAUSE_COUNTED, 0}, count - 1);
        return;
    }
    if (count > 1 && is_within(glance->earlier_pause_ns, 0, rest_ns)) {
        add_timed(o, glance->earlier_pause_ns);
        rest_ns -= glance->earlier_pause_ns;
        count--;
        has_running &= glance->earlier_pause_ns < running.least_ns - SLACK_NS;
    }
    if (count > 1 && has_running && is_within(running.least_ns, SLACK_NS, rest_ns)) {
        running.most_ns = RTSSI_MIN(running.most_ns, rest_ns);
        add_pauses(o, running, 1);
        add_pauses(o, (rtssi_pause){0, rest_ns - running.least_ns, RTSSI_PAUSE_COUNTED, 0},
                   count - 1);
    } else {
        add_summed(o, count, rest_ns);
    }
}

static bool takes_every_processor(uint32_t threads)
{
    cpu_set_t ours;
    return threads > 1 && sched_getaffinity(0, sizeof ours, &ours) == 0 &&
           threads >= (uint32_t)CPU_COUNT(&ours);
}

static void watch_for_storm(rtssi_observer *o, const rtssi_glance *glance, int64_t gap_ns,
                            uint32_t ended)
{
    o->recent_ns += gap_ns;
    o->recent_gcs += ended;
    if (o->recent_ns >= STORM_NS) {
        int64_t period_ns = o->recent_ns / RTSSI_MAX(o->recent_gcs, 1);
        o->is_in_storm = glance->last_pause_ns == 0 &&
                         (period_ns < MIN_GC_PERIOD_NS || (period_ns < MIN_CROWDING_GC_PERIOD_NS &&
                                                           takes_every_processor(glance->threads)));
        o->storm_ns += o->is_in_storm ? o->recent_ns : 0;
        o->recent_ns = o->recent_gcs = 0;
    }
}

/* Account for the time since the look before. */
static void add_gap(rtssi_observer *o, const rtssi_look *now, uint32_t ended)
{
    /* Each look stands for the time since the one before, which a busy machine stretches. */
    int64_t gap_ns = now->after_ns - o->last.after_ns;
    o->observed_ns += gap_ns;
    o->gc_ns += now->glance.is_collecting && !now->glance.is_stopping ? gap_ns : 0;
    o->stopping_ns += now->glance.is_stopping ? gap_ns : 0;
    watch_for_storm(o, &now->glance, gap_ns, ended);
    if (ended > 0 && now->glance.last_pause_ns > 0)
        add_ended_timed(o, now, ended);
    else if (ended > 0)
        add_ended_untimed(o, now, ended);
}

/* Decide what the start time in a glance is worth. `last` is NULL at a first look. */
static void judge_start(rtssi_look *now, const rtssi_look *last)
{
    int64_t started_ns = now->glance.started_ns;
    bool is_same = last && started_ns == last->glance.started_ns;
    int64_t oldest_ns = last ? last->before_ns - SLACK_NS : now->before_ns - MAX_FIRST_AGE_NS;
    now->has_new_start = !is_same && is_within(started_ns, oldest_ns, now->after_ns);
    now->trusts_start = now->has_new_start || (is_same && last->trusts_start);
}

static bool look_at_state(rtssi_observer *o, const rtssi_reader *reader, void *state)
{
    rtssi_look now = {.before_ns = rtssi_clock(CLOCK_MONOTONIC)};
    rtssi_glance *glance = &now.glance;
    if (!reader->glance(state, glance) || glance->total_pause_ns < 0)
        return false;
    now.after_ns = rtssi_clock(CLOCK_MONOTONIC);

    const rtssi_look *last = &o->last;
    uint32_t ended = glance->gcs - last->glance.gcs;
    bool continues =
        o->has_looked && now.after_ns - last->after_ns <= MAX_GAP_NS && ended <= INT32_MAX;
    judge_start(&now, continues ? last : NULL);

    /* A glance misses both ends of a GC, and all of the first. But a GC runs until it is counted.
     */
    bool has_none_ended = continues && ended == 0;
    bool is_same_gc = has_none_ended && last->glance.is_collecting;
    bool has_started =
        now.has_new_start && (glance->gcs == 0 || (has_none_ended && last->glance.started_ns != 0));
    glance->is_collecting |= is_same_gc || has_started;

    if (continues)
        add_gap(o, &now, ended);
    if (glance->is_collecting && !is_same_gc) {
        int64_t earliest_ns = continues ? last->before_ns : now.before_ns;
        o->earliest_start_ns = now.trusts_start ? glance->started_ns : earliest_ns;
        o->latest_start_ns = now.trusts_start ? glance->started_ns : now.after_ns;
    }
    int64_t ran_ns = o->running_ns - o->wait_ns;
    o->running_ns = glance->is_collecting ? rtssi_less(now.before_ns, o->latest_start_ns) : 0;
    o->wait_ns = glance->is_stopping ? o->running_ns : RTSSI_MIN(glance->wait_ns, o->running_ns);
    o->is_timed = glance->last_pause_ns > 0;
    if (continues) {
        int64_t rise_ns = rtssi_less(glance->total_pause_ns, last->glance.total_pause_ns);
        o->timed_gc_ns +=
            RTSSI_MIN(rise_ns, ran_ns + MAX_GAP_NS) + o->running_ns - o->wait_ns - ran_ns;
    }
    o->last = now;
    return true;
}

bool rtssi_observer_look(rtssi_observer *observer, const rtssi_reader *reader, void *state)
{
    if (!(reader->glance ? look_at_state : look_at_totals)(observer, reader, state))
        return false;
    observer->has_looked = true;
    observer->max_pause_ns = RTSSI_MAX(observer->max_pause_ns, observer->running_ns);
    return true;
}

int64_t rtssi_observer_gc_ns(const rtssi_observer *earlier, const rtssi_observer *later)
{
    if (later->is_in_storm ||
        later->storm_ns - earlier->storm_ns > (later->observed_ns - earlier->observed_ns) / 10)
        return -1;
    int64_t ns = later->is_timed ? rtssi_less(later->timed_gc_ns, earlier->timed_gc_ns)
                                 : later->gc_ns - earlier->gc_ns;
    return RTSSI_MIN(ns, later->observed_ns - earlier->observed_ns);
}

void rtssi_observer_fill(rtssi_observer *observer, rtss_stats *stats)
{
    if (!observer->has_looked)
        return;
    RTSSI_SET(stats, observed_ns, observer->observed_ns);
    if (!observer->is_in_storm && observer->storm_ns == observer->storm_ns_at_sample)
        RTSSI_SET(stats, observed_gc_ns, observer->gc_ns);
    observer->storm_ns_at_sample = observer->storm_ns;
    if (observer->max_pause_ns > 0)
        RTSSI_SET(stats, observed_max_pause_ns, observer->max_pause_ns);
}
