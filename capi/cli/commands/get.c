/* SPDX-License-Identifier: BSD-3-Clause */
#include "samples.h"
#include "source.h"

typedef struct get_options {
    sample_writer writer;
    rtss_options source;
    const char *file; /* NULL to read a process. */
    core_options core;
    bool all;
} get_options;

static int open_source(const command *cmd, operands given, const get_options *options,
                       rtss_source **source)
{
    if (!options->file)
        return open_process_or_core(cmd, given, &options->core, &options->writer.out,
                                    &options->source, source);
    if (given.count > 0 || options->core.path || options->core.program)
        return usage_error(cmd, "give a pid or --file, not both, and no core with either");
    if (output_check_spares(&options->writer.out, options->file) != EXIT_DONE)
        return EXIT_BAD_INPUT;
    rtss_error error = RTSS_ERROR_INIT;
    if (rtss_open_file(options->file, &options->source, source, &error) != RTSS_OK)
        return report_error(&error);
    return EXIT_DONE;
}

static int get(const command *cmd, int argc, char **argv)
{
    get_options options = {.source = DEFAULT_SOURCE_OPTIONS};
    const option table[] = {
        SAMPLE_OPTIONS(&options.writer),
        text_option("file", "FILE", "Read a runtime's saved statistics file", &options.file),
        CORE_OPTIONS(&options.core),
        flag_option("all", "In the table, list the absent fields too", &options.all),
        SOURCE_OPTIONS(&options.source),
    };
    operands given = parse_options(cmd, table, RTSSI_COUNT(table), argc, argv);

    rtss_source *source = NULL;
    int status = samples_prepare(&options.writer, cmd, rtssi_format_table);
    if (!options.writer.shows_os_fields)
        drop_os_fields(&options.source);
    if (status == EXIT_DONE)
        status = open_source(cmd, given, &options, &source);
    if (status != EXIT_DONE)
        return status;

    rtss_stats stats = RTSS_STATS_INIT;
    rtss_error error = RTSS_ERROR_INIT;
    if (rtss_read(source, &stats, &error) == RTSS_OK)
        status = samples_write(&options.writer,
                               &(rtssi_sample){.stats = &stats,
                                               .runtime_version = rtss_runtime_version(source),
                                               .shows_absent = options.all});
    else
        status = report_error(&error);
    rtss_close(source);
    return samples_close(&options.writer, status);
}

const command get_command = {
    .name = "get",
    .summary = "Print one sample",
    .help = "Usage: rtsstats get PID [OPTION...]\n"
            "       rtsstats get --file FILE [OPTION...]\n"
            "       rtsstats get --core FILE [--exe PROGRAM] [OPTION...]\n"
            "\n"
            "Print one sample. A field that the runtime does not know is left out, null or empty.\n"
            "Formats: table (the default), json, csv, prometheus, isabelle, gcstats.\n"
            "With -o the default is json, or csv for a name that ends in .csv.\n"
            "\n"
            "Examples:\n"
            "  rtsstats get 4242\n"
            "  rtsstats get 4242 --format json | jq .gc.live_bytes\n",
    .run = get,
};
