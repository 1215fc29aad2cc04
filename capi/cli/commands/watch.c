/* SPDX-License-Identifier: BSD-3-Clause */
#include <stdlib.h>

#include "censuses.h"
#include "core/pace.h"
#include "interval.h"
#include "samples.h"
#include "source.h"
#include "source/source.h"
#include "ticker.h"

#define DEFAULT_INTERVAL_NS (500 * RTSSI_MS)
/* How often --each-gc polls: a runtime that holds one collection, the same at rest, and a ring. */
#define BUSY_POLL_NS (100 * RTSSI_US)
#define IDLE_POLL_NS RTSSI_MS
#define RING_POLL_NS (10 * RTSSI_MS)

typedef struct watch_options {
    sample_writer writer;
    rtss_options source;
    int64_t interval_ns; /* 0 if not given. */
    uint32_t sample_hz;
    uint64_t count; /* 0 for no limit. */
    bool each_gc, heap;
} watch_options;

/* The end of the process is no failure. `last` is the last sample, or has no fields. */
static int explain_end(const rtss_error *error, const rtss_stats *last)
{
    if (error->status != RTSS_ERR_NO_PROCESS)
        return report_error(error);
    say("the watch is over, as %s", error->message);
    if (RTSS_HAS(last, heap_limit_bytes) && RTSS_HAS(last, heap_bytes))
        say("its heap was last %s, and its limit %s", rtssi_cell_human(last, "heap_bytes").text,
            rtssi_cell_human(last, "heap_limit_bytes").text);
    if (RTSS_HAS(last, process_memory_limit_bytes) && RTSS_HAS(last, process_rss_bytes))
        say("its resident memory was last %s, and its cgroup's limit %s",
            rtssi_cell_human(last, "process_rss_bytes").text,
            rtssi_cell_human(last, "process_memory_limit_bytes").text);
    return EXIT_DONE;
}

static int watch_samples(watch_options *options, rtss_source *source)
{
    sample_writer *writer = &options->writer;
    rtss_stats stats = RTSS_STATS_INIT;
    rtss_stats last = RTSS_STATS_INIT;
    rtss_stats previous = RTSS_STATS_INIT;
    rtssi_sample sample = {.stats = &stats, .runtime_version = rtss_runtime_version(source)};
    interval_keeper keeper;
    interval_start(&keeper, source);
    census_schedule censuses = {0};
    ticker ticks;
    ticker_start(&ticks, options->interval_ns ? options->interval_ns : DEFAULT_INTERVAL_NS);
    for (uint64_t taken = 1;; taken++) {
        ticker_observe(&ticks, source, options->sample_hz);
        rtss_error error = RTSS_ERROR_INIT;
        if (rtss_read(source, &stats, &error) != RTSS_OK)
            return sample.previous ? explain_end(&error, &last) : report_error(&error);
        sample.interval = interval_take(&keeper, source);

        int status = samples_write(writer, &sample);
        if (status == EXIT_DONE && options->heap)
            status = write_census_if_due(&censuses, source, &stats, writer->out.file);
        if (status != EXIT_DONE || writer->closed_by_reader || taken == options->count ||
            !ticker_wait(&ticks, writer->out.file))
            return status;
        if (!sample.previous || stats.gcs != previous.gcs)
            previous = stats;
        sample.previous = &previous;
        last = stats;
        sample.last = &last;
    }
}

static int64_t choose_poll(const watch_options *options, const rtss_source *source,
                           int64_t last_gc_ns)
{
    if (options->interval_ns)
        return options->interval_ns;
    if (source->reader->read_gc)
        return RING_POLL_NS;
    return rtssi_clock(CLOCK_MONOTONIC) - last_gc_ns < RTSSI_SECOND ? BUSY_POLL_NS : IDLE_POLL_NS;
}

static int watch_collections(watch_options *options, rtss_source *source)
{
    sample_writer *writer = &options->writer;
    rtss_stats stats = RTSS_STATS_INIT;
    rtssi_sample sample = {.stats = &stats};
    int64_t last_gc_ns = 0;
    ticker ticks;
    ticker_start(&ticks, IDLE_POLL_NS);
    for (uint64_t taken = 0; !ticker_is_interrupted();) {
        rtss_error error = RTSS_ERROR_INIT;
        rtss_status found = rtss_read_gc(source, &stats.gc, &sample.missed, &error);
        ticks.interval_ns = choose_poll(options, source, last_gc_ns);
        if (found == RTSS_ERR_ABSENT && ticker_wait(&ticks, writer->out.file))
            continue;
        if (found != RTSS_OK)
            return found == RTSS_ERR_ABSENT ? EXIT_DONE : explain_end(&error, &stats);
        last_gc_ns = rtssi_clock(CLOCK_MONOTONIC);
        int status = samples_write(writer, &sample);
        if (status != EXIT_DONE || writer->closed_by_reader || ++taken == options->count)
            return status;
        sample.previous = &stats;
    }
    return EXIT_DONE;
}

/* A runtime that holds only its last collection may have a recorder that holds more. */
static void prefer_every_gc(rtss_options options, rtss_source **source)
{
    const rtssi_runtime *runtime = (*source)->runtime;
    if (!runtime->hints.misses_gcs)
        return;
    bool may_choose = options.runtime == 0;
    options.runtime = runtime->code;
    options.flags |= RTSS_OPEN_EVERY_GC;
    rtss_source *fuller;
    if (may_choose && rtss_open_pid((*source)->identity.pid, &options, &fuller, NULL) == RTSS_OK) {
        rtss_close(*source);
        *source = fuller;
    } else {
        say("%s", runtime->hints.misses_gcs);
    }
}

static int take_sample_hz(const command *cmd, const option *self, const char *value)
{
    char *end;
    long hz = strtol(value, &end, 10);
    if (end == value || *end || hz < 0 || hz > RTSSI_MAX_SAMPLE_HZ)
        return usage_error(cmd, "--%s takes a whole number from 0 to %d, not '%s'", self->name,
                           RTSSI_MAX_SAMPLE_HZ, value);
    *(uint32_t *)self->target = (uint32_t)hz;
    return EXIT_DONE;
}

static int watch(const command *cmd, int argc, char **argv)
{
    watch_options options = {.source = DEFAULT_SOURCE_OPTIONS,
                             .sample_hz = RTSSI_DEFAULT_SAMPLE_HZ};
    const option table[] = {
        SAMPLE_OPTIONS(&options.writer),
        seconds_option("interval", "The time between samples", &options.interval_ns),
        count_option("count", "Stop after N samples", &options.count),
        flag_option("each-gc", "Print collections instead of samples", &options.each_gc),
        flag_option("heap", "Add a census to the JSON after each major GC", &options.heap),
        {.name = "sample-hz",
         .value_name = "N",
         .help = "Looks a second at the collector: 100, or 0 for none",
         .take = take_sample_hz,
         .target = &options.sample_hz},
        SOURCE_OPTIONS(&options.source),
    };
    operands given = parse_options(cmd, table, RTSSI_COUNT(table), argc, argv);

    rtss_source *source = NULL;
    int status = options.each_gc ? samples_prepare_collections(&options.writer, cmd)
                                 : samples_prepare(&options.writer, cmd, rtssi_format_row);
    if (status == EXIT_DONE && options.heap && options.writer.formatter != rtssi_format_json)
        status =
            usage_error(cmd, "--heap needs samples in JSON: add -o FILE.jsonl, and no --each-gc");
    if (!options.writer.shows_os_fields)
        drop_os_fields(&options.source);
    if (status == EXIT_DONE)
        status = open_process(cmd, given, &options.source, &source);
    if (status != EXIT_DONE)
        return status;
    if (options.each_gc)
        prefer_every_gc(options.source, &source);
    status = (options.each_gc ? watch_collections : watch_samples)(&options, source);
    rtss_close(source);
    return samples_close(&options.writer, status);
}

const command watch_command = {
    .name = "watch",
    .summary = "Print a sample per interval until the process ends",
    .help = "Usage: rtsstats watch PID [OPTION...]\n"
            "\n"
            "Print a sample per interval (0.5 s) until the process ends, or until Ctrl-C.\n"
            "Formats: table (the default), json, csv, prometheus, isabelle, gcstats.\n"
            "With -o the default is json, or csv for a name that ends in .csv.\n"
            "\n"
            "The table's columns:\n"
            "  GCS, MAJOR  Collections so far, and how many were of the whole heap\n"
            "  ALLOC/s     Allocation per second; - if no GC has ended since the line before\n"
            "  LIVE        Live data after the last GC; <= marks a minor GC's upper bound\n"
            "  MAJOR-LIVE  Live data after the last major GC: a heap leak shows here\n"
            "  HEAP        Memory that the runtime holds for its heap\n"
            "  RSS         Resident memory of the whole process\n"
            "  GC%         The share of wall-clock time spent in GC\n"
            "  PAUSE       The longest pause; < marks a bound, and > a GC still running.\n"
            "              STALL: a GC has waited over a second for a thread that does not stop\n"
            "  CPU         The process's CPU time, where 100 is one core\n"
            "A ~ marks an estimate.\n"
            "\n"
            "Examples:\n"
            "  rtsstats watch 4242\n"
            "  rtsstats watch 4242 --each-gc\n"
            "  rtsstats watch 4242 --interval 10 --count 360 -o hour.jsonl\n",
    .run = watch,
};
