/* SPDX-License-Identifier: BSD-3-Clause */
#include <strings.h>
#include <unistd.h>

#include "format/profile.h"
#include "launch.h"
#include "source.h"
#include "source/source.h"
#include "table_writer.h"
#include "ticker.h"

typedef struct request {
    table_writer writer;
    rtss_options source;
    rtss_table_options options;
    bool allocation;
} request;

static const table_format more_formats[] = {
    {"folded", rtssi_print_folded},
    {"pprof", rtssi_print_pprof},
    {0},
};

static const char *table_name(const request *r)
{
    return r->allocation ? "allocation_profile" : "cpu_profile";
}

static int write_profile(request *r, rtss_source *source)
{
    say("profiling process %d (%s); %s", source->identity.pid, source->identity.name,
        r->allocation ? "it is not paused"
                      : "each running thread is stopped for some microseconds, 100 times a second");
    int status = tables_write(&r->writer, source, table_name(r), r->options, &r->source);
    rtss_close(source);
    return status;
}

static int profile_process(const command *cmd, request *r, operands given)
{
    rtss_source *source = NULL;
    int status = open_process(cmd, given, &r->source, &source);
    if (status != EXIT_DONE)
        return status;
    r->options.cancel = ticker_catch_interrupts();
    return write_profile(r, source);
}

static int profile_program(request *r, char **argv)
{
    r->options.span_ns = r->options.span_ns ? r->options.span_ns : INT64_MAX;
    r->options.cancel = &launch_is_interrupted;
    r->writer.out.file = r->writer.out.path ? NULL : stderr;
    int status = launch_start(argv);
    if (status != EXIT_DONE)
        return status;
    rtss_source *source;
    status = launch_find(table_name(r), &r->source, &source);
    return launch_finish(status == EXIT_DONE ? write_profile(r, source) : status);
}

/* The name of a file may ask for one of our own two formats. */
static const char *format_of(const char *path)
{
    const char *ending = path ? strrchr(path, '.') : NULL;
    for (const table_format *format = more_formats; ending && format->name; format++)
        if (strcasecmp(ending + 1, format->name) == 0)
            return format->name;
    return NULL;
}

static int profile(const command *cmd, int argc, char **argv)
{
    request r = {.writer = {.for_people = rtssi_print_profile, .more_formats = more_formats},
                 .source = DEFAULT_SOURCE_OPTIONS,
                 .options = RTSS_TABLE_OPTIONS_INIT};
    const option table[] = {
        flag_option("allocation", "Show which code allocates, with no pause", &r.allocation),
        seconds_option("for", "For how long to sample", &r.options.span_ns),
        SYMBOLS_OPTION(&r.options.symbols),
        TABLE_OPTIONS(&r.writer),
        runtime_option(&r.source),
        verbose_option(&r.source),
    };
    int own = 1;
    while (own < argc && strcmp(argv[own], "--") != 0)
        own++;
    bool has_command = own < argc;
    operands given = parse_options(cmd, table, RTSSI_COUNT(table), own, argv);
    if (has_command ? given.count > 0 || own + 1 == argc : given.count != 1)
        return usage_error(cmd, "give either one pid, or -- and the command to run");
    drop_os_fields(&r.source);
    r.writer.format = r.writer.format ? r.writer.format : format_of(r.writer.out.path);
    int status = tables_prepare(&r.writer, cmd);
    if (status != EXIT_DONE)
        return status;
    if (r.writer.printer == rtssi_print_pprof && !r.writer.out.path &&
        (has_command || isatty(STDOUT_FILENO)))
        return usage_error(cmd, "the format pprof is not text, so it needs -o FILE");
    return has_command ? profile_program(&r, argv + own + 1) : profile_process(cmd, &r, given);
}

const command profile_command = {
    .name = "profile",
    .summary = "Show where the CPU time goes, or which code allocates",
    .help = "Usage: rtsstats profile PID [OPTION...]\n"
            "       rtsstats profile [OPTION...] -- COMMAND [ARGUMENT...]\n"
            "\n"
            "Sample a process for 10 seconds, or a command until it ends, and show the top\n"
            "functions. Each running thread is stopped for some microseconds, 100 times a\n"
            "second; with --allocation nothing is stopped. The profile of a command goes to\n"
            "standard error, and the exit status is the command's own unless that is 0.\n"
            "Formats: table (the default), json, csv, folded, pprof.\n"
            "With -o the default is the one that the name ends in, or else json.\n"
            "\n"
            "Examples:\n"
            "  rtsstats profile 4242\n"
            "  rtsstats profile 4242 --for 60 --format folded | flamegraph.pl > cpu.svg\n"
            "  rtsstats profile --allocation -o new.pprof -- ./bench\n",
    .run = profile,
};
