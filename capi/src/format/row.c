/* SPDX-License-Identifier: BSD-3-Clause */
/* A series for people: one line of 80 columns for each sample. */
#include <inttypes.h>
#include <stdio.h>

#include "format/format.h"

#define HEADING "TIME        GCS MAJOR ALLOC/s     LIVE MAJOR-LIVE    HEAP     RSS GC%  PAUSE CPU\n"
#define COLUMNS "%-8s %6s %5s %7s %9s %9s %7s %7s %3s %6s %3s\n"

static const rtssi_cell absent = {"-"};

/* A size with no space before its unit. */
static rtssi_cell tight(rtssi_cell cell)
{
    char *space = strchr(cell.text, ' ');
    if (space)
        memmove(space, space + 1, strlen(space));
    return cell;
}

static rtssi_cell clock_cell(const rtss_stats *stats)
{
    rtssi_cell cell;
    time_t seconds = (time_t)(stats->sampled_unix_ns / RTSSI_SECOND);
    struct tm local;
    bool known = RTSS_HAS(stats, sampled_unix_ns) && localtime_r(&seconds, &local) &&
                 strftime(cell.text, sizeof cell.text, "%T", &local);
    return known ? cell : absent;
}

static rtssi_cell allocation_cell(const rtss_stats *delta)
{
    double rate;
    if (rtss_rate(delta, rtss_field_find("allocated_bytes"), &rate) != RTSS_OK)
        return absent;
    return rtssi_cell_bytes(rate);
}

static rtssi_cell live_cell(const rtss_stats *stats)
{
    rtssi_cell cell;
    (void)snprintf(cell.text, sizeof cell.text, "%s%.20s", rtssi_live_mark(stats),
                   rtssi_cell_human(stats, "gc.live_bytes").text);
    return cell;
}

static rtssi_cell major_live_cell(const rtss_stats *stats)
{
    if (RTSS_HAS(stats, major_live_bytes) || !RTSS_HAS(stats, major_live_estimate_bytes))
        return rtssi_cell_human(stats, "major_live_bytes");
    rtssi_cell cell;
    (void)snprintf(cell.text, sizeof cell.text, "~%.20s",
                   rtssi_cell_human(stats, "major_live_estimate_bytes").text);
    return cell;
}

/* A count that is too wide for its column is given in thousands or millions. */
static rtssi_cell count_cell(const rtss_stats *stats, const char *name, uint64_t count,
                             size_t width)
{
    rtssi_cell cell = rtssi_cell_human(stats, name);
    for (const char *unit = "kMG"; *unit && strlen(cell.text) > width; unit++) {
        count /= 1000;
        (void)snprintf(cell.text, sizeof cell.text, "%" PRIu64 "%c", count, *unit);
    }
    return cell;
}

static rtssi_cell percent_cell(int64_t part, int64_t whole, bool is_estimate)
{
    double percent = 100.0 * (double)part / (double)whole;
    rtssi_cell cell;
    if (is_estimate) /* The column has no room for ~100. */
        (void)snprintf(cell.text, sizeof cell.text, "~%.0f", RTSSI_MIN(percent, 99));
    else
        (void)snprintf(cell.text, sizeof cell.text, "%.*f", percent < 9.95 ? 1 : 0, percent);
    return cell;
}

rtssi_cell rtssi_cell_gc_share(const rtssi_interval *interval)
{
    return interval->observed_ns > 0 && interval->gc_ns >= 0
               ? percent_cell(interval->gc_ns, interval->observed_ns, !interval->is_timed)
               : absent;
}

static rtssi_cell gc_share_cell(const rtss_stats *delta, const rtssi_interval *interval)
{
    if (interval->observed_ns > 0)
        return rtssi_cell_gc_share(interval);
    if (!RTSS_HAS(delta, gc_elapsed_ns) || delta->sampled_ns <= 0)
        return absent;
    /* A GC is counted when it ends, so a long one may have begun before this interval. */
    int64_t span = delta->sampled_ns;
    if (delta->gc_elapsed_ns > span)
        span = RTSSI_MAX(delta->elapsed_ns, delta->gc_elapsed_ns);
    return percent_cell(delta->gc_elapsed_ns, span, false);
}

static rtssi_cell short_time(const char *mark, int64_t ns)
{
    const char *unit = "s";
    double amount = (double)ns / RTSSI_SECOND;
    if (amount < 999.5e-6) {
        unit = "us";
        amount *= 1e6;
    } else if (amount < 999.5e-3) {
        unit = "ms";
        amount *= 1e3;
    }
    rtssi_cell cell;
    (void)snprintf(cell.text, sizeof cell.text, "%s%.*f%s", mark, amount < 9.95 ? 1 : 0, amount,
                   unit);
    return cell;
}

rtssi_cell rtssi_cell_cpu(double cores)
{
    rtssi_cell cell;
    (void)snprintf(cell.text, sizeof cell.text, cores < 9.995 ? "%.0f" : "%.0fx",
                   cores < 9.995 ? 100 * cores : cores);
    return cores < 0 ? absent : cell;
}

rtssi_cell rtssi_cell_longest_pause(const rtssi_interval *interval, const rtss_stats *stats)
{
    rtssi_pause longest = interval->longest;
    if (stats->gc_state == RTSS_GC_STATE_STOPPING && interval->running_ns >= RTSSI_STALL_NS)
        return (rtssi_cell){RTSSI_STALL};
    if (interval->running_ns > longest.most_ns)
        return short_time(">", interval->running_ns);
    if (longest.most_ns == 0)
        return absent;
    if (longest.least_ns == longest.most_ns && longest.evidence == RTSSI_PAUSE_TIMED)
        return short_time("", longest.least_ns);
    if (rtssi_pause_is_measured(longest))
        return short_time("~", rtssi_pause_length(longest));
    return short_time("<", longest.most_ns);
}

void rtssi_format_row(rtssi_text *text, const rtssi_sample *sample)
{
    const rtss_stats *stats = sample->stats;
    rtss_stats delta = RTSS_STATS_INIT;
    /* Runtimes count at the end of a GC. With none, an idle program looks like one in a long GC. */
    if (sample->previous && sample->previous->gcs != stats->gcs)
        rtss_delta(sample->previous, stats, &delta, NULL);
    const rtss_stats *last = sample->last;
    double cores = last && RTSS_HAS(last, process_cpu_ns) && RTSS_HAS(stats, process_cpu_ns)
                       ? (double)(stats->process_cpu_ns - last->process_cpu_ns) /
                             (double)RTSSI_MAX(stats->sampled_ns - last->sampled_ns, 1)
                       : -1;
    if (!sample->previous)
        rtssi_text_add(text, "%s", HEADING);
    rtssi_text_add(
        text, COLUMNS, clock_cell(stats).text, count_cell(stats, "gcs", stats->gcs, 6).text,
        count_cell(stats, "major_gcs", stats->major_gcs, 5).text,
        tight(allocation_cell(&delta)).text, tight(live_cell(stats)).text,
        tight(major_live_cell(stats)).text, tight(rtssi_cell_human(stats, "heap_bytes")).text,
        tight(rtssi_cell_human(stats, "process_rss_bytes")).text,
        gc_share_cell(&delta, &sample->interval).text,
        rtssi_cell_longest_pause(&sample->interval, stats).text, rtssi_cell_cpu(cores).text);
}
