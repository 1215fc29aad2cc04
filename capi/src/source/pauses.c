/* SPDX-License-Identifier: BSD-3-Clause */
#include "source/pauses.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/distribution.h"
#include "core/pace.h"
#include "source/source.h"
#include "table/table.h"

#define DEFAULT_SPAN_NS (10 * RTSSI_SECOND)
#define GLANCE_PERIOD_NS (100 * RTSSI_US)
#define TOTALS_PERIOD_NS RTSSI_MS
/* How often to see whether the process is still there, and to report progress. */
#define CHECK_PERIOD_NS (100 * RTSSI_MS)
/* The buckets end at 1, 2, 5, 10, 20 microseconds and so on. The last has no end. */
#define BUCKETS 31
#define LONG_WAIT_NS (50 * RTSSI_MS)

typedef struct survey {
    rtss_source *source;
    const rtss_table_options *options;
    rtssi_log log;
    int64_t end_ns, next_check_ns;
    bool has_ended, is_concurrent;

    uint64_t seen;
    rtssi_pause longest;
    uint64_t measured[BUCKETS], bounded[BUCKETS];
    /* Every GC is in both, so that no percentile comes from only those that were easy to see. */
    rtssi_distribution lengths, upper_bounds;
} survey;

static int64_t bucket_end_ns(size_t bucket)
{
    static const int64_t steps[] = {1, 2, 5};
    int64_t ns = steps[bucket % RTSSI_COUNT(steps)] * RTSSI_US;
    for (size_t decade = 0; decade < bucket / RTSSI_COUNT(steps); decade++)
        ns *= 10;
    return ns;
}

static size_t bucket_of(int64_t ns)
{
    size_t bucket = 0;
    while (bucket < BUCKETS - 1 && ns > bucket_end_ns(bucket))
        bucket++;
    return bucket;
}

static void take_pauses(void *context, rtssi_pause pause, uint64_t count)
{
    survey *s = context;
    s->seen += pause.evidence == RTSSI_PAUSE_COUNTED ? 0 : count;
    if (pause.least_ns > s->longest.least_ns)
        s->longest = pause;
    if (rtssi_pause_is_measured(pause))
        s->measured[bucket_of(rtssi_pause_length(pause))] += count;
    else
        s->bounded[bucket_of(pause.most_ns)] += count;
    rtssi_distribution_add(&s->lengths, rtssi_pause_length(pause), count);
    rtssi_distribution_add(&s->upper_bounds, pause.most_ns, count);
}

static bool look(void *context)
{
    survey *s = context;
    if (rtssi_is_cancelled(s->options))
        return false;
    bool has_seen = rtssi_source_look(s->source);
    int64_t now = rtssi_clock(CLOCK_MONOTONIC);
    if (has_seen && now < s->next_check_ns)
        return true;
    rtss_stats stats = RTSS_STATS_INIT;
    s->has_ended = rtss_read(s->source, &stats, NULL) == RTSS_ERR_NO_PROCESS;
    s->is_concurrent |= stats.collector == RTSS_COLLECTOR_NONMOVING;
    if (now >= s->next_check_ns) {
        s->next_check_ns = now + CHECK_PERIOD_NS;
        rtssi_log_line(&s->log, RTSS_LOG_PROGRESS, "%" PRIu64 " GCs so far, %.0f s to go",
                       s->lengths.count, (double)rtssi_less(s->end_ns, now) / RTSSI_SECOND);
    }
    return !s->has_ended;
}

/* Set a percentile if the GCs that were not measured could not move it far, and else its bound. */
static bool set_percentile(rtss_table *table, const survey *s, unsigned percent, const char *name,
                           const char *bound_name)
{
    int64_t ns = rtssi_distribution_percentile(&s->lengths, percent);
    int64_t most_ns = rtssi_distribution_percentile(&s->upper_bounds, percent);
    bool is_known = most_ns - ns <= ns / 4;
    rtssi_table_set(table, is_known ? name : bound_name, (uint64_t)(is_known ? ns : most_ns));
    return is_known;
}

static double in_ms(int64_t ns)
{
    return (double)ns / RTSSI_MS;
}

static void set_wait(rtss_table *table, int64_t wait_ns, int64_t pause_ns)
{
    if (wait_ns > 0 && wait_ns >= pause_ns / 100)
        rtssi_table_set(table, "max_stopping_ns", (uint64_t)wait_ns);
    if (wait_ns >= LONG_WAIT_NS && wait_ns >= pause_ns / 2)
        rtssi_table_note(
            table,
            "Most of the longest pause was a wait for a thread to stop: one in an unsafe foreign "
            "call, or in a loop that does not allocate. `rtsstats stacks` shows it meanwhile.");
}

static void set_maximum(rtss_table *table, const survey *s)
{
    int64_t running_ns = s->has_ended ? 0 : s->source->observer.running_ns;
    int64_t longest_ns = rtssi_distribution_percentile(&s->lengths, 100);
    if (running_ns > rtssi_distribution_percentile(&s->upper_bounds, 100)) {
        set_wait(table, s->source->observer.wait_ns, running_ns);
        rtssi_table_set(table, "max_ns", (uint64_t)running_ns);
        rtssi_table_note(table, "The longest GC was still running at the end. The maximum is its "
                                "length until then, and the counts leave it out.");
        return;
    }
    set_wait(table, s->longest.wait_ns, longest_ns);
    if (s->lengths.count > 0 && !set_percentile(table, s, 100, "max_ns", "max_at_most_ns") &&
        longest_ns >= RTSSI_MS) {
        rtssi_table_note(table, "One pause took about %.1f ms or more.", in_ms(longest_ns));
    }
}

/* A bucket of pauses that have only an upper bound reaches down to 0. */
static void add_rows(rtss_table *table, const uint64_t counts[BUCKETS], bool are_measured)
{
    for (size_t bucket = BUCKETS; bucket-- > 0;) {
        if (counts[bucket] == 0)
            continue;
        rtssi_table_add_row(table);
        if (are_measured)
            rtssi_table_set(table, "from_ns", bucket ? (uint64_t)bucket_end_ns(bucket - 1) : 0);
        if (bucket < BUCKETS - 1)
            rtssi_table_set(table, "to_ns", (uint64_t)bucket_end_ns(bucket));
        rtssi_table_set(table, "count", counts[bucket]);
    }
}

static void add_notes(rtss_table *table, const survey *s)
{
    const rtss_source *source = s->source;
    uint64_t bounded = 0;
    for (size_t bucket = 0; bucket < BUCKETS; bucket++)
        bounded += s->bounded[bucket];
    bool is_estimate = !source->observer.is_timed && s->lengths.count > 0;
    if (is_estimate)
        rtssi_table_note(table, "These are estimates, from looking at the collector.");

    if (bounded > 0)
        rtssi_table_note(table,
                         "For %" PRIu64 " of the GCs there is only an upper bound, because they "
                         "were too short or too close together to measure.",
                         bounded);
    if (s->lengths.count == 0)
        rtssi_table_note(table, "No GC ended in this time, so it says nothing about other times.");
    if (s->lengths.count == 0 && !source->reader->glance)
        rtssi_table_note(table, "This runtime's time in GC grows only when a GC ends.");
    if (s->is_concurrent)
        rtssi_table_note(table, "Concurrent marking, and the pause that ends it, are left out.");
    if (source->runtime->hints.beside_pauses)
        rtssi_table_note(table, "%s", source->runtime->hints.beside_pauses);
}

static void describe(rtss_table *table, const survey *s, const rtssi_observer *at_start)
{
    const rtssi_observer *observer = &s->source->observer;
    int64_t span_ns = observer->observed_ns - at_start->observed_ns;
    rtssi_table_set_text(table, "method", observer->is_timed ? "timed" : "sampled");
    rtssi_table_set(table, "span_ns", (uint64_t)span_ns);
    rtssi_table_set(table, "gcs", s->lengths.count);
    rtssi_table_set(table, "seen", s->seen);
    int64_t gc_ns = rtssi_observer_gc_ns(at_start, observer);
    int64_t stopping_ns = observer->stopping_ns - at_start->stopping_ns;
    if (gc_ns < 0)
        rtssi_table_note(
            table, "GCs came too often for their share of the time to be sampled. A larger nursery "
                   "makes them rarer, and with timing on the runtime measures them itself.");
    else if (span_ns > 0)
        rtssi_table_set_real(table, "gc_share", (double)gc_ns / (double)span_ns);
    if (stopping_ns > 0)
        rtssi_table_set_real(table, "stopping_share", (double)stopping_ns / (double)span_ns);
    if (s->lengths.count > 0) {
        set_percentile(table, s, 50, "p50_ns", "p50_at_most_ns");
        set_percentile(table, s, 99, "p99_ns", "p99_at_most_ns");
    }
    set_maximum(table, s);
    add_rows(table, s->measured, true);
    add_rows(table, s->bounded, false);
    add_notes(table, s);
}

static rtss_status refuse(const rtss_source *source, rtss_error *error)
{
    if (!source->identity.is_running)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "a file has no pauses to watch: give the pid of a running process");
    if (source->runtime->hints.has_no_pauses)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS, "process %d has no pauses to show, as %s",
                          source->identity.pid, source->runtime->hints.has_no_pauses);
    if (source->reader->glance)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "the collector's state was not found in process %d: open it with "
                          "--verbose, and report that output",
                          source->identity.pid);
    return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                      "process %d keeps no wall-clock times of its GCs, so it has no pauses to "
                      "show: turn its timing on, or use a release of its runtime that keeps them",
                      source->identity.pid);
}

static rtss_status make_pauses(rtss_source *source, const rtss_table_options *options,
                               rtss_table *table, rtss_error *error)
{
    if (!rtssi_source_look(source))
        return refuse(source, error);
    survey *s = calloc(1, sizeof *s);
    if (!s)
        return RTSSI_FAIL_MEMORY(error);
    int64_t span_ns = options->span_ns ? options->span_ns : DEFAULT_SPAN_NS;
    int64_t now = rtssi_clock(CLOCK_MONOTONIC);
    s->source = source;
    s->options = options;
    s->log = (rtssi_log){.function = options->log, .context = options->log_context};
    s->end_ns = now + RTSSI_MIN(span_ns, INT64_MAX - now);

    const rtssi_observer at_start = source->observer;
    source->observer.take = take_pauses;
    source->observer.context = s;
    bool is_undisturbed = rtssi_pace_until_ended(
        span_ns, source->reader->glance ? GLANCE_PERIOD_NS : TOTALS_PERIOD_NS, look, s);
    rtssi_source_look(source);
    source->observer.take = at_start.take;
    source->observer.context = at_start.context;

    if (s->has_ended)
        rtssi_table_note(table, "The process ended before the time was up.");
    else if (!is_undisturbed || rtssi_is_cancelled(options))
        rtssi_table_note(table, "The watch was ended before the time was up.");
    describe(table, s, &at_start);
    free(s);
    return RTSS_OK;
}

const rtssi_table_maker rtssi_pauses_maker = {
    .name = "pauses", .takes_span = true, .make = make_pauses};
