/* SPDX-License-Identifier: BSD-3-Clause */
#include "source.h"
#include "table_writer.h"
#include "ticker.h"

static int pauses(const command *cmd, int argc, char **argv)
{
    table_writer writer = {.top = UINT64_MAX};
    rtss_options source_options = DEFAULT_SOURCE_OPTIONS;
    rtss_table_options options = RTSS_TABLE_OPTIONS_INIT;
    const option table[] = {
        seconds_option("for", "For how long to watch", &options.span_ns),
        text_option("format", "FORMAT", "One of the formats above", &writer.format),
        output_option(&writer.out),
        runtime_option(&source_options),
        recorder_option(&source_options),
        ghc_layout_option(&source_options),
        verbose_option(&source_options),
    };
    operands given = parse_options(cmd, table, RTSSI_COUNT(table), argc, argv);
    drop_os_fields(&source_options);

    rtss_source *source = NULL;
    int status = tables_prepare(&writer, cmd);
    if (status == EXIT_DONE)
        status = open_process(cmd, given, &source_options, &source);
    if (status != EXIT_DONE)
        return status;
    options.cancel = ticker_catch_interrupts();
    ticker_wake_promptly();
    status = tables_write(&writer, source, "pauses", options, &source_options);
    rtss_close(source);
    return status;
}

const command pauses_command = {
    .name = "pauses",
    .summary = "Measure the share of time in GC, and how long the pauses are",
    .help = "Usage: rtsstats pauses PID [OPTION...]\n"
            "\n"
            "Watch the collector for 10 seconds, or until Ctrl-C or the end of the process.\n"
            "Then print the share of time in GC, the median, 99th percentile and longest\n"
            "pause, and a histogram. The process needs no flag and is never stopped.\n"
            "Where pauses are too short to measure, an upper bound is given instead.\n"
            "Formats: table (the default), json, csv.\n"
            "With -o the default is json, or csv for a name that ends in .csv.\n"
            "\n"
            "Examples:\n"
            "  rtsstats pauses 4242\n"
            "  rtsstats pauses 4242 --for 60 --format json\n",
    .run = pauses,
};
