/* SPDX-License-Identifier: BSD-3-Clause */
#include "samples.h"
#include "source.h"
#include "source/source.h"
#include "ticker.h"

#define DEFAULT_INTERVAL_NS (500 * RTSSI_MS)

typedef struct watch_options {
    sample_writer writer;
    rtss_options source;
    int64_t interval_ns;
    uint64_t count; /* 0 for no limit. */
    bool each_gc;
} watch_options;

static int watch_samples(watch_options *options, rtss_source *source)
{
    sample_writer *writer = &options->writer;
    rtss_stats stats = RTSS_STATS_INIT;
    rtss_stats previous = RTSS_STATS_INIT;
    rtssi_sample sample = {.stats = &stats, .runtime_version = rtss_runtime_version(source)};
    ticker ticks;
    ticker_start(&ticks, options->interval_ns);
    for (uint64_t taken = 1;; taken++) {
        rtss_error error = RTSS_ERROR_INIT;
        if (rtss_read(source, &stats, &error) != RTSS_OK)
            return error.status == RTSS_ERR_NO_PROCESS && sample.previous ? EXIT_DONE
                                                                          : report_error(&error);
        int status = samples_write(writer, &sample);
        if (status != EXIT_DONE || writer->closed_by_reader || taken == options->count ||
            !ticker_wait(&ticks, writer->out.file))
            return status;
        if (!sample.previous || stats.gcs != previous.gcs)
            previous = stats;
        sample.previous = &previous;
    }
}

static int watch_collections(watch_options *options, rtss_source *source)
{
    sample_writer *writer = &options->writer;
    rtss_stats stats = RTSS_STATS_INIT;
    rtssi_sample sample = {.stats = &stats};
    ticker ticks;
    ticker_start(&ticks, options->interval_ns);
    for (uint64_t taken = 0; !ticker_is_interrupted();) {
        rtss_error error = RTSS_ERROR_INIT;
        rtss_status found = rtss_read_gc(source, &stats.gc, &sample.missed, &error);
        if (found == RTSS_ERR_ABSENT && ticker_wait(&ticks, writer->out.file))
            continue;
        if (found != RTSS_OK)
            return found == RTSS_ERR_ABSENT || found == RTSS_ERR_NO_PROCESS ? EXIT_DONE
                                                                            : report_error(&error);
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

static int watch(const command *cmd, int argc, char **argv)
{
    watch_options options = {.source = DEFAULT_SOURCE_OPTIONS, .interval_ns = DEFAULT_INTERVAL_NS};
    const option table[] = {
        SAMPLE_OPTIONS(&options.writer),
        seconds_option("interval", "The time between samples", &options.interval_ns),
        count_option("count", "Stop after N samples", &options.count),
        flag_option("each-gc", "Print collections instead of samples", &options.each_gc),
        SOURCE_OPTIONS(&options.source),
    };
    operands given = parse_options(cmd, table, RTSSI_COUNT(table), argc, argv);

    rtss_source *source = NULL;
    int status = options.each_gc ? samples_prepare_collections(&options.writer, cmd)
                                 : samples_prepare(&options.writer, cmd, rtssi_format_row);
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
            "  GC%         The share of wall-clock time spent in GC, over the same span\n"
            "\n"
            "Examples:\n"
            "  rtsstats watch 4242\n"
            "  rtsstats watch 4242 --each-gc\n"
            "  rtsstats watch 4242 --interval 10 --count 360 -o hour.jsonl\n",
    .run = watch,
};
