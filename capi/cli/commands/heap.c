/* SPDX-License-Identifier: BSD-3-Clause */

#include "source.h"
#include "startup.h"
#include "table_writer.h"

typedef struct heap_options {
    bool exact, after_major_gc, live, retainers, values;
    rtss_table_options table;
} heap_options;

static int check_choice(const command *cmd, const heap_options *o)
{
    bool pauses = o->live || o->retainers;
    if (pauses && (o->exact || o->after_major_gc))
        return usage_error(cmd, "--%s is for a census that counts garbage, and --%s counts none",
                           o->exact ? "exact" : "after-major-gc", o->live ? "live" : "retainers");
    if ((o->table.of || o->values) && !o->retainers)
        return usage_error(cmd, "--%s needs --retainers", o->values ? "values" : "of");
    if (o->table.max_pause_ns && !pauses)
        return usage_error(cmd, "--max-pause needs --live or --retainers, as nothing else pauses");
    return EXIT_DONE;
}

static int heap(const command *cmd, int argc, char **argv)
{
    table_writer writer = {0};
    core_options core = {0};
    heap_options o = {.table = RTSS_TABLE_OPTIONS_INIT};
    rtss_options options = DEFAULT_SOURCE_OPTIONS;
    const option table[] = {
        flag_option("exact", "Walk all of a large heap, in place of a sample", &o.exact),
        flag_option("after-major-gc", "Wait for the next major GC, which clears the garbage",
                    &o.after_major_gc),
        flag_option("live", "Count only what is reachable. This pauses the process", &o.live),
        flag_option("retainers", "Show what keeps data alive. This pauses it too", &o.retainers),
        text_option("of", "NAME", "With --retainers: only the paths to this constructor",
                    &o.table.of),
        flag_option("values", "With --retainers: show a few strings, which may be secrets",
                    &o.values),
        seconds_option("max-pause", "Give up rather than pause for longer (default 5)",
                       &o.table.max_pause_ns),
        SYMBOLS_OPTION(&o.table.symbols),
        TABLE_OPTIONS(&writer),
        CORE_OPTIONS(&core),
        runtime_option(&options),
        verbose_option(&options),
    };
    operands given = parse_options(cmd, table, RTSSI_COUNT(table), argc, argv);
    drop_os_fields(&options);
    o.table.flags =
        (o.exact ? RTSS_TABLE_EXACT : 0) | (o.after_major_gc ? RTSS_TABLE_AFTER_MAJOR_GC : 0) |
        (o.live && !o.retainers ? RTSS_TABLE_LIVE : 0) | (o.values ? RTSS_TABLE_VALUES : 0);

    rtss_source *source = NULL;
    int status = check_choice(cmd, &o);
    if (status == EXIT_DONE)
        status = tables_prepare(&writer, cmd);
    if (status == EXIT_DONE)
        status = open_process_or_core(cmd, given, &core, &writer.out, &options, &source);
    if (o.live || o.retainers)
        offer_to_die_first();
    if (status == EXIT_DONE)
        status =
            tables_write(&writer, source, o.retainers ? "retainers" : "heap", o.table, &options);
    rtss_close(source);
    return status;
}

extern const command heap_diff_command;
static const command *const subcommands[] = {&heap_diff_command, NULL};

const command heap_command = {
    .name = "heap",
    .summary = "Show what fills the heap, and what keeps it alive",
    .help = "Usage: rtsstats heap PID [OPTION...]\n"
            "       rtsstats heap --core FILE [--exe PROGRAM] [OPTION...]\n"
            "       rtsstats heap diff OLD NEW\n"
            "\n"
            "Show what fills the heap, largest first. A large heap is sampled. The census counts\n"
            "garbage too, and does not pause the process. Only --live and --retainers pause it.\n"
            "Formats: table (the default), json, csv. `heap diff` compares two saved with -o.\n"
            "\n"
            "Examples:\n"
            "  rtsstats heap 4242\n"
            "  rtsstats heap 4242 --live -o before.json\n"
            "  rtsstats heap 4242 --retainers --of Session\n",
    .run = heap,
    .subcommands = subcommands,
};
