/* SPDX-License-Identifier: BSD-3-Clause */
#include "source.h"
#include "table_writer.h"

static int threads(const command *cmd, int argc, char **argv)
{
    table_writer writer = {0};
    core_options core = {0};
    rtss_options options = DEFAULT_SOURCE_OPTIONS;
    const option table[] = {
        TABLE_OPTIONS(&writer),
        CORE_OPTIONS(&core),
        runtime_option(&options),
        verbose_option(&options),
    };
    operands given = parse_options(cmd, table, RTSSI_COUNT(table), argc, argv);
    drop_os_fields(&options);

    rtss_source *source = NULL;
    int status = tables_prepare(&writer, cmd);
    if (status == EXIT_DONE)
        status = open_process_or_core(cmd, given, &core, &writer.out, &options, &source);
    if (status == EXIT_DONE)
        status = tables_write(&writer, source, "threads",
                              (rtss_table_options)RTSS_TABLE_OPTIONS_INIT, &options);
    rtss_close(source);
    return status;
}

const command threads_command = {
    .name = "threads",
    .summary = "Count a runtime's threads by state and label",
    .help = "Usage: rtsstats threads PID [OPTION...]\n"
            "       rtsstats threads --core FILE [--exe PROGRAM] [OPTION...]\n"
            "\n"
            "Count the runtime's threads by state and label, with the size of their stacks.\n"
            "The process is never paused. Formats: table (the default), json, csv.\n"
            "\n"
            "Examples:\n"
            "  rtsstats threads 4242\n"
            "  rtsstats threads 4242 --format json | jq .total\n",
    .run = threads,
};
