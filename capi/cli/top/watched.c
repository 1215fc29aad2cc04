/* SPDX-License-Identifier: BSD-3-Clause */
#include "top/watched.h"

#include <stdio.h>
#include <stdlib.h>

#include "source/model.h"
#include "target/live.h"

#define UNKNOWN (-1.0)
#define MAX_COMMAND 500
/* The system's fields cost many times as much as the runtime's. */
#define SAMPLES_PER_USAGE 10
#define LONGEST_USAGE_AGE_NS (10 * RTSSI_SECOND)

watched *watched_new(rtss_source *source, const char *command)
{
    watched *w = calloc(1, sizeof *w);
    if (!w || !(w->command = strndup(command, MAX_COMMAND))) {
        free(w);
        rtss_close(source);
        return NULL;
    }
    w->pid = source->identity.pid;
    w->source = source;
    w->has_cpu_clock = clock_getcpuclockid(w->pid, &w->cpu_clock) == 0;
    w->stats = (rtss_stats)RTSS_STATS_INIT;
    rtssi_target_skip_lazy_free(source->target);
    interval_start(&w->keeper, source);
    watched_sample(w);
    return w;
}

void watched_free(watched *w)
{
    if (!w)
        return;
    rtss_close(w->source);
    free(w->command);
    free(w);
}

static const moment *moment_before(const watched *w, size_t steps)
{
    return &w->history[(w->samples - 1 - steps) % HISTORY];
}

/* Live data after the last major GC; or else the bound that the last GC gives. */
static double find_live(const rtss_stats *stats, const char **mark)
{
    *mark = "";
    if (RTSS_HAS(stats, major_live_bytes))
        return (double)stats->major_live_bytes;
    if (RTSS_HAS(stats, major_live_estimate_bytes)) {
        *mark = "~";
        return (double)stats->major_live_estimate_bytes;
    }
    *mark = rtssi_live_mark(stats);
    return RTSS_HAS(stats, gc.live_bytes) ? (double)stats->gc.live_bytes : UNKNOWN;
}

/* How much is there of the data that would fit. */
static double share_of_limit(const rtss_stats *stats)
{
    double old = rtssi_old_data(stats);
    double used = old < 0 ? (double)stats->process_rss_bytes : old;
    return RTSS_HAS(stats, headroom_bytes)
               ? used / RTSSI_MAX(used + (double)stats->headroom_bytes, 1)
               : UNKNOWN;
}

/* The figures of the last `steps` intervals. Returns those intervals as one. */
static rtssi_interval measure(const watched *w, size_t steps, double *figures)
{
    const rtss_stats *stats = &w->stats;
    const moment *first = moment_before(w, steps);
    rtssi_interval sum = {0};
    for (size_t i = steps; i-- > 0;)
        interval_add(&sum, &moment_before(w, i)->interval);
    int64_t span_ns = stats->sampled_ns - first->sampled_ns;
    if (sum.observed_ns == 0 && RTSS_HAS(stats, gc_elapsed_ns) && first->gc_elapsed_ns >= 0) {
        sum.observed_ns = span_ns;
        sum.gc_ns = RTSSI_MIN(stats->gc_elapsed_ns - first->gc_elapsed_ns, span_ns);
        sum.is_timed = true;
    }
    const char *mark;
    bool has_rate = RTSS_HAS(stats, allocated_bytes) && span_ns > 0;
    figures[ALLOCATION] =
        has_rate ? (double)(stats->allocated_bytes - first->allocated_bytes) * 1e9 / (double)span_ns
                 : UNKNOWN;
    figures[LIVE] = find_live(stats, &mark);
    figures[HEAP] = RTSS_HAS(stats, heap_bytes) ? (double)stats->heap_bytes : UNKNOWN;
    figures[LIMIT] = share_of_limit(stats);
    figures[CPU] = RTSS_HAS(stats, process_cpu_ns) && first->cpu_ns >= 0 && span_ns > 0
                       ? (double)(stats->process_cpu_ns - first->cpu_ns) / (double)span_ns
                       : UNKNOWN;
    figures[GC_SHARE] = sum.observed_ns > 0 && sum.gc_ns >= 0
                            ? (double)sum.gc_ns / (double)sum.observed_ns
                            : UNKNOWN;
    int64_t longest_ns = RTSSI_MAX(rtssi_pause_length(sum.longest), sum.running_ns);
    figures[PAUSE] = sum.longest.most_ns > 0 || longest_ns > 0 ? (double)longest_ns : UNKNOWN;
    return sum;
}

static void fill_cells(watched *w, const rtssi_interval *window)
{
    const double *figures = w->figures;
    const char *mark;
    find_live(&w->stats, &mark);
    w->cells[ALLOCATION] = rtssi_cell_bytes(figures[ALLOCATION]);
    (void)snprintf(w->cells[LIVE].text, sizeof(rtssi_cell), "%s%.20s", mark,
                   rtssi_cell_bytes(figures[LIVE]).text);
    w->cells[HEAP] = rtssi_cell_bytes(figures[HEAP]);
    (void)snprintf(w->cells[LIMIT].text, sizeof(rtssi_cell), "%.0f%%",
                   RTSSI_MIN(100 * figures[LIMIT], 999));
    w->cells[CPU] = rtssi_cell_cpu(figures[CPU]);
    w->cells[GC_SHARE] = rtssi_cell_gc_share(window);
    w->cells[PAUSE] = rtssi_cell_longest_pause(window, &w->stats);
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        if (figures[i] < 0)
            w->cells[i] = (rtssi_cell){"-"};
}

static bool read_stats(watched *w, rtss_stats *stats)
{
    /* The pid spreads this work over the intervals. */
    bool is_its_turn = (w->samples + (size_t)w->pid) % SAMPLES_PER_USAGE == 0;
    w->source->os_fields =
        w->samples == 0 || is_its_turn || w->looked_ns - w->usage_read_ns > LONGEST_USAGE_AGE_NS;
    if (w->source->os_fields)
        w->usage_read_ns = w->looked_ns;
    w->error = (rtss_error)RTSS_ERROR_INIT;
    if (rtss_read(w->source, stats, &w->error) != RTSS_OK)
        return false;
    if (!w->source->os_fields && RTSS_HAS(&w->stats, process_rss_bytes))
        RTSSI_SET(stats, process_rss_bytes, w->stats.process_rss_bytes);
    if (!w->source->os_fields && RTSS_HAS(&w->stats, process_memory_limit_bytes))
        RTSSI_SET(stats, process_memory_limit_bytes, w->stats.process_memory_limit_bytes);
    int64_t cpu_ns = w->source->os_fields || !w->has_cpu_clock ? -1 : rtssi_clock(w->cpu_clock);
    if (cpu_ns >= 0)
        RTSSI_SET(stats, process_cpu_ns, cpu_ns);
    rtssi_add_headroom(stats, rtss_runtime_version(w->source));
    return true;
}

void watched_sample(watched *w)
{
    rtss_stats stats = RTSS_STATS_INIT;
    w->looked_ns = rtssi_clock(CLOCK_MONOTONIC);
    bool can_be_observed = rtssi_source_look(w->source);
    if (!read_stats(w, &stats))
        return;
    bool has_collected = w->samples == 0 || stats.gcs != w->stats.gcs;
    w->stats = stats;
    moment *now = &w->history[w->samples++ % HISTORY];
    *now = (moment){.sampled_ns = stats.sampled_ns,
                    .gc_elapsed_ns = RTSS_HAS(&stats, gc_elapsed_ns) ? stats.gc_elapsed_ns : -1,
                    .cpu_ns = RTSS_HAS(&stats, process_cpu_ns) ? stats.process_cpu_ns : -1,
                    .allocated_bytes = stats.allocated_bytes,
                    .interval = interval_take(&w->keeper, w->source)};
    measure(w, RTSSI_MIN(w->samples - 1, 1), now->figures);
    rtssi_interval window = measure(w, RTSSI_MIN(w->samples - 1, WINDOW), w->figures);
    fill_cells(w, &window);
    w->is_busy = can_be_observed && (has_collected || w->figures[PAUSE] >= 0);
}

void watched_history(const watched *w, figure which, double *values, size_t count)
{
    for (size_t steps = 0; steps < count; steps++)
        values[count - 1 - steps] = steps < RTSSI_MIN(w->samples, HISTORY)
                                        ? moment_before(w, steps)->figures[which]
                                        : UNKNOWN;
}
