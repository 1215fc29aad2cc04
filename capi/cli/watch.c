/* SPDX-License-Identifier: BSD-3-Clause */
#include "cli.h"

static int watch_samples(const arguments *args, rtss_source *source, output *out)
{
    rtss_stats stats = RTSS_STATS_INIT;
    rtss_stats previous = RTSS_STATS_INIT;
    rtssi_sample sample = {.stats = &stats, .runtime_version = rtss_runtime_version(source)};
    ticker ticks;
    ticker_start(&ticks, args->interval_ns);
    for (uint64_t taken = 1;; taken++) {
        rtss_error error = RTSS_ERROR_INIT;
        if (rtss_read(source, &stats, &error) != RTSS_OK)
            return error.status == RTSS_ERR_NO_PROCESS && sample.previous ? EXIT_DONE
                                                                          : report_error(&error);
        int status = output_write(out, &sample);
        if (status != EXIT_DONE || out->closed_by_reader || taken == args->count ||
            !ticker_wait(&ticks, out->file))
            return status;
        if (!sample.previous || stats.gcs != previous.gcs)
            previous = stats;
        sample.previous = &previous;
    }
}

static int watch_collections(const arguments *args, rtss_source *source, output *out)
{
    rtss_stats stats = RTSS_STATS_INIT;
    rtssi_sample sample = {.stats = &stats};
    ticker ticks;
    ticker_start(&ticks, args->interval_ns);
    for (uint64_t taken = 0; !ticker_is_interrupted();) {
        rtss_error error = RTSS_ERROR_INIT;
        rtss_status found = rtss_read_gc(source, &stats.gc, &sample.missed, &error);
        if (found == RTSS_ERR_ABSENT && ticker_wait(&ticks, out->file))
            continue;
        if (found != RTSS_OK)
            return found == RTSS_ERR_ABSENT || found == RTSS_ERR_NO_PROCESS ? EXIT_DONE
                                                                            : report_error(&error);
        int status = output_write(out, &sample);
        if (status != EXIT_DONE || out->closed_by_reader || ++taken == args->count)
            return status;
        sample.previous = &stats;
    }
    return EXIT_DONE;
}

/* GHC holds only its last collection. A program that links the hook has a recorder with more. */
static void prefer_recorder(const arguments *args, rtss_source **source)
{
    rtss_stats stats = RTSS_STATS_INIT;
    if (rtss_read(*source, &stats, NULL) != RTSS_OK || stats.runtime != RTSS_RUNTIME_GHC)
        return;
    rtss_options options = args->options;
    options.runtime = RTSS_RUNTIME_NATIVE;
    rtss_source *recorder;
    if (args->options.runtime == 0 &&
        rtss_open_pid((int64_t)stats.pid, &options, &recorder, NULL) == RTSS_OK) {
        rtss_close(*source);
        *source = recorder;
    } else {
        say("GHC holds only its last collection, so some may be missed: link the hook to see all");
    }
}

static int watch(const arguments *args)
{
    output out;
    rtss_source *source = NULL;
    int status = output_prepare(&out, args, rtssi_format_row);
    if (status == EXIT_DONE)
        status = open_source(args, &source);
    if (status != EXIT_DONE)
        return status;
    if (args->each_gc)
        prefer_recorder(args, &source);
    status = (args->each_gc ? watch_collections : watch_samples)(args, source, &out);
    rtss_close(source);
    return output_close(&out, status);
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
    .takes = TAKES_FORMAT | TAKES_NAMES | TAKES_SOURCE | TAKES_OUTPUT | TAKES_INTERVAL |
             TAKES_COUNT | TAKES_EACH_GC,
    .run = watch,
};
