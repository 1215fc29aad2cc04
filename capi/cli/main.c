/* SPDX-License-Identifier: BSD-3-Clause */
#include <stdio.h>

#include "command.h"
#include "startup.h"

/* A file in commands/ defines each. */
extern const command abi_command, compare_command, fields_command, get_command, heap_command,
    migrate_command, pauses_command, profile_command, ps_command, report_command, run_command,
    serve_command, stacks_command, threads_command, ticky_command, top_command, watch_command;

#define COMMANDS(...) ((const command *const[]){__VA_ARGS__, NULL})

/* The help lists the commands by job. The completion finds them under "Commands to ...:". */
static const struct job {
    const char *title;
    const command *const *commands;
} jobs[] = {
    {"watch running programs",
     COMMANDS(&top_command, &ps_command, &get_command, &watch_command, &serve_command)},
    {"find a leak, a hang, slow code or a long pause",
     COMMANDS(&report_command, &heap_command, &stacks_command, &threads_command, &profile_command,
              &pauses_command)},
    {"guard allocation in CI", COMMANDS(&run_command, &compare_command, &ticky_command)},
    {"maintain code that uses an ABI", COMMANDS(&abi_command, &migrate_command, &fields_command)},
};

static int print_help(void)
{
    puts("Usage: rtsstats COMMAND [OPTION...]\n"
         "\n"
         "Find leaks and long GC pauses in running Haskell (GHC) programs, with no flag, rebuild\n"
         "or restart. It also reads the GC statistics of Go, the JVM, Poly/ML and any runtime\n"
         "that links the recorder. It runs on Linux, on x86-64 and aarch64.");
    for (size_t i = 0; i < RTSSI_COUNT(jobs); i++) {
        printf("\nCommands to %s:\n", jobs[i].title);
        for (const command *const *cmd = jobs[i].commands; *cmd; cmd++)
            printf("  %-9s %s\n", (*cmd)->name, (*cmd)->summary);
    }
    puts(
        "\n"
        "Only these pause a program: heap --live, heap --retainers, stacks --running, profile,\n"
        "report --live, and run, which holds each process for a moment as it exits.\n"
        "\n"
        "Examples:\n"
        "  rtsstats top\n"
        "  rtsstats report --pid 4242 --live\n"
        "  rtsstats run --each --fail-if 'allocated_bytes > 2GiB' -- ./bench\n"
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
            return start_command(*sub, argc - 1, argv + 1);
    return start_command(cmd, argc, argv);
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
    for (size_t i = 0; i < RTSSI_COUNT(jobs); i++)
        for (const command *const *cmd = jobs[i].commands; *cmd; cmd++)
            if (strcmp(name, (*cmd)->name) == 0)
                return start(*cmd, argc - 1, argv + 1);
    return usage_error(NULL, "there is no command '%s'", name);
}
