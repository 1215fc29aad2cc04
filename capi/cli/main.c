/* SPDX-License-Identifier: BSD-3-Clause */
#include <stdio.h>

#include "command.h"
#include "startup.h"

/* In the order of the help. A file in commands/ defines each. */
#define FOR_EACH_COMMAND(DO)                                                                       \
    DO(top_command)                                                                                \
    DO(get_command)                                                                                \
    DO(watch_command)                                                                              \
    DO(pauses_command)                                                                             \
    DO(heap_command)                                                                               \
    DO(threads_command)                                                                            \
    DO(run_command)                                                                                \
    DO(compare_command)                                                                            \
    DO(ps_command)                                                                                 \
    DO(fields_command)                                                                             \
    DO(serve_command)                                                                              \
    DO(report_command)                                                                             \
    DO(ticky_command)                                                                              \
    DO(abi_command)                                                                                \
    DO(migrate_command)

#define DECLARE(name) extern const command name;
#define ADDRESS(name) &(name),

FOR_EACH_COMMAND(DECLARE)
static const command *const commands[] = {FOR_EACH_COMMAND(ADDRESS)};

static int print_help(void)
{
    puts("Usage: rtsstats COMMAND [OPTION...]\n"
         "\n"
         "Read the GC statistics of a running GHC program, with no flag, rebuild or pause;\n"
         "or of Go, the JVM, Poly/ML or any runtime that links the recorder.\n"
         "\n"
         "Commands:");
    for (size_t i = 0; i < RTSSI_COUNT(commands); i++)
        printf("  %-9s %s\n", commands[i]->name, commands[i]->summary);
    puts(
        "\n"
        "Examples:\n"
        "  rtsstats watch $(pidof -s pandoc)\n"
        "  rtsstats get 4242 --format json\n"
        "  rtsstats watch 4242 --interval 5 -o service.jsonl\n"
        "\n"
        "`rtsstats COMMAND --help` has a command's options, and `rtsstats --version` the version.\n"
        "\n"
        "Exit status: 0 done; 1 a check failed; 2 bad usage or unreadable input;\n"
        "3 no such process; 4 permission denied; 5 no statistics there.");
    return finish_stdout();
}

static int print_version(void)
{
    printf("rtsstats %s (ABI %d.%d)\n", RTSSI_VERSION, RTSS_ABI_VERSION >> 16,
           RTSS_ABI_VERSION & 0xffff);
    return finish_stdout();
}

static int start(const command *cmd, int argc, char **argv)
{
    for (const command *const *sub = cmd->subcommands; sub && *sub && argc > 1; sub++)
        if (strcmp(argv[1], strchr((*sub)->name, ' ') + 1) == 0)
            return (*sub)->run(*sub, argc - 1, argv + 1);
    return cmd->run(cmd, argc, argv);
}

int main(int argc, char **argv)
{
    prepare_process();
    if (argc < 2)
        return usage_error(NULL, "no command was given");
    const char *name = argv[1];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
        return print_help();
    if (strcmp(name, "--version") == 0)
        return print_version();
    for (size_t i = 0; i < RTSSI_COUNT(commands); i++)
        if (strcmp(name, commands[i]->name) == 0)
            return start(commands[i], argc - 1, argv + 1);
    return usage_error(NULL, "there is no command '%s'", name);
}
