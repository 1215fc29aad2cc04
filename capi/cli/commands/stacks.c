/* SPDX-License-Identifier: BSD-3-Clause */
#include "source.h"
#include "table_writer.h"

static int stacks(const command *cmd, int argc, char **argv)
{
    table_writer writer = {.for_people = rtssi_print_stacks};
    core_options core = {0};
    rtss_options source_options = DEFAULT_SOURCE_OPTIONS;
    rtss_table_options options = RTSS_TABLE_OPTIONS_INIT;
    bool running = false;
    bool runtime_frames = false;
    const option table[] = {
        count_option("thread", "Show only the thread with this id", &options.thread_id),
        flag_option("running", "Take the running threads too. This pauses the process", &running),
        flag_option("runtime-frames", "Show the runtime's own frames too", &runtime_frames),
        SYMBOLS_OPTION(&options.symbols),
        TABLE_OPTIONS(&writer),
        CORE_OPTIONS(&core),
        runtime_option(&source_options),
        verbose_option(&source_options),
    };
    operands given = parse_options(cmd, table, RTSSI_COUNT(table), argc, argv);
    drop_os_fields(&source_options);
    options.flags =
        (running ? RTSS_TABLE_RUNNING : 0) | (runtime_frames ? RTSS_TABLE_RUNTIME_FRAMES : 0);

    rtss_source *source = NULL;
    int status = tables_prepare(&writer, cmd);
    if (status == EXIT_DONE)
        status = open_process_or_core(cmd, given, &core, &writer.out, &source_options, &source);
    if (status == EXIT_DONE)
        status = tables_write(&writer, source, "stacks", options, &source_options);
    rtss_close(source);
    return status;
}

const command stacks_command = {
    .name = "stacks",
    .summary = "Show where each thread is, what it waits for, and any deadlock",
    .help = "Usage: rtsstats stacks PID [OPTION...]\n"
            "       rtsstats stacks --core FILE [--exe PROGRAM] [OPTION...]\n"
            "\n"
            "Show where each thread is, what it waits for and who holds that. Equal stacks are\n"
            "shown once, and a deadlock comes first. Only --running pauses the process.\n"
            "Formats: table (the default), json, csv.\n"
            "\n"
            "Examples:\n"
            "  rtsstats stacks 4242\n"
            "  rtsstats stacks 4242 --thread 17 --running\n",
    .run = stacks,
};
