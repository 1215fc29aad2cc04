/* SPDX-License-Identifier: BSD-3-Clause */
#include "cli.h"

static int get(const arguments *args)
{
    output out;
    rtss_source *source = NULL;
    int status = output_prepare(&out, args, rtssi_format_table);
    if (status == EXIT_DONE)
        status = open_source(args, &source);
    if (status != EXIT_DONE)
        return status;

    rtss_stats stats = RTSS_STATS_INIT;
    rtss_error error = RTSS_ERROR_INIT;
    if (rtss_read(source, &stats, &error) == RTSS_OK)
        status =
            output_write(&out, &(rtssi_sample){.stats = &stats,
                                               .runtime_version = rtss_runtime_version(source)});
    else
        status = report_error(&error);
    rtss_close(source);
    return output_close(&out, status);
}

const command get_command = {
    .name = "get",
    .summary = "Print one sample",
    .help = "Usage: rtsstats get PID [OPTION...]\n"
            "       rtsstats get --file FILE [OPTION...]\n"
            "\n"
            "Print one sample. A field that the runtime does not know is -, null or empty.\n"
            "Formats: table (the default), json, csv, prometheus, isabelle, gcstats.\n"
            "With -o the default is json, or csv for a name that ends in .csv.\n"
            "\n"
            "Examples:\n"
            "  rtsstats get 4242\n"
            "  rtsstats get 4242 --format json | jq .gc.live_bytes\n",
    .takes = TAKES_FORMAT | TAKES_NAMES | TAKES_SOURCE | TAKES_OUTPUT | TAKES_FILE,
    .run = get,
};
