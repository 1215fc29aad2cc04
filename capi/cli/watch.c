/* SPDX-License-Identifier: BSD-3-Clause */
#include "cli.h"

static int watch_samples(const arguments *args, rtss_source *source, output *out)
{
    rtss_stats stats = RTSS_STATS_INIT;
    rtss_stats previous = RTSS_STATS_INIT;
    rtssi_sample sample = {&stats, rtss_runtime_version(source), NULL};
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

static int watch(const arguments *args)
{
    output out;
    rtss_source *source = NULL;
    int status = output_prepare(&out, args, rtssi_format_row);
    if (status == EXIT_DONE)
        status = open_source(args, &source);
    if (status != EXIT_DONE)
        return status;
    status = watch_samples(args, source, &out);
    rtss_close(source);
    return output_close(&out, status);
}

const command watch_command = {
    .name = "watch",
    .summary = "Print a sample per interval until the process ends",
    .help = "Usage: rtsstats watch PID [OPTION...]\n"
            "\n"
            "Print a sample per interval until the process ends, or until Ctrl-C.\n"
            "Formats: table (the default), json, csv.\n"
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
            "  rtsstats watch 4242 --interval 10 --count 360 -o hour.jsonl\n",
    .takes = TAKES_FORMAT | TAKES_SOURCE | TAKES_OUTPUT | TAKES_INTERVAL | TAKES_COUNT,
    .run = watch,
};
