/* SPDX-License-Identifier: BSD-3-Clause */
/* From a command line to a command's arguments. */
#include <getopt.h>
#include <stdarg.h>

#include "options.h"

#define DEFAULT_INTERVAL_NS (500 * RTSSI_MS)
#define DEFAULT_TOP 20

int usage_error(const command *cmd, const char *format, ...)
{
    char problem[400];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(problem, sizeof problem, format, values);
    va_end(values);
    say("%s; see `rtsstats %s%s--help`", problem, cmd ? cmd->name : "", cmd ? " " : "");
    return cmd && cmd->usage_status ? cmd->usage_status : EXIT_BAD_INPUT;
}

/* getopt_long(3) returns a row's index plus this, or else a letter. */
#define FIRST_ROW 256

static int print_help(const command *cmd)
{
    printf("%s\nOptions:\n", cmd->help);
    for (const option_row *row = option_rows; row < option_rows + OPTION_COUNT; row++) {
        char letter[] = {'-', row->letter, ',', '\0'};
        char synopsis[40];
        (void)snprintf(synopsis, sizeof synopsis, "%3s --%s %s", row->letter ? letter : "",
                       row->name, row->value ? row->value : "");
        if (row->group & cmd->takes)
            printf("  %-24s %s\n", synopsis, row->help);
    }
    printf("  %-24s %s\n", "-h, --help", "Show this");
    return finish_stdout();
}

static int take_option(arguments *args, int code, const char *as_typed)
{
    if (code == ':')
        return usage_error(args->command, "%s needs a value", as_typed);
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        const option_row *row = &option_rows[i];
        if (code != FIRST_ROW + (int)i && code != row->letter)
            continue;
        /* An abbreviation would break as soon as a second option began like it. */
        if (code != row->letter && strcspn(as_typed, "=") != strlen("--") + strlen(row->name))
            return usage_error(args->command, "spell %s out as --%s", as_typed, row->name);
        if (!(row->group & args->command->takes))
            return usage_error(args->command, "%s takes no --%s", args->command->name, row->name);
        return row->take(args, optarg);
    }
    if (optopt > ' ' && optopt <= '~')
        return usage_error(args->command, "there is no option -%c", optopt);
    return usage_error(args->command, "there is no option %s", as_typed);
}

int parse_and_run(const command *cmd, int argc, char **argv)
{
    struct option options[OPTION_COUNT + 2] = {{"help", no_argument, NULL, 'h'}};
    for (size_t i = 0; i < OPTION_COUNT; i++)
        options[i + 1] = (struct option){option_rows[i].name, option_rows[i].value != NULL, NULL,
                                         FIRST_ROW + (int)i};

    arguments args = {
        .command = cmd, .options = RTSS_OPTIONS_INIT, .interval_ns = DEFAULT_INTERVAL_NS};
    args.options.flags = RTSS_OPEN_OS_FIELDS;
    args.query.top = DEFAULT_TOP;
    /* The options of a command that is to be run are its own. */
    const char *letters = cmd->takes & TAKES_RUN ? "+:ho:" : ":ho:";
    for (int code; (code = getopt_long(argc, argv, letters, options, NULL)) != -1;) {
        if (code == 'h')
            return print_help(cmd);
        bool value_is_apart = code >= FIRST_ROW && optarg == argv[optind - 1];
        int status = take_option(&args, code, argv[optind - 1 - value_is_apart]);
        if (status != EXIT_DONE)
            return status;
    }
    /* They cost the target something, so they are taken only to be shown or judged. */
    if (!output_has_os_fields(&args) && args.condition_count == 0)
        args.options.flags &= ~(uint32_t)RTSS_OPEN_OS_FIELDS;
    args.operands = argv + optind;
    args.operand_count = argc - optind;
    return cmd->run(&args);
}

int open_source(const arguments *args, rtss_source **source)
{
    if (args->file && args->operand_count > 0)
        return usage_error(args->command, "give a pid or --file, not both");
    if (!args->file && args->operand_count != 1)
        return usage_error(args->command, "%s takes one pid, and got %d", args->command->name,
                           args->operand_count);
    int64_t pid = 0;
    if (!args->file && parse_pid(args->command, args->operands[0], &pid) != EXIT_DONE)
        return EXIT_BAD_INPUT;
    rtss_error error = RTSS_ERROR_INIT;
    rtss_status status = args->file ? rtss_open_file(args->file, &args->options, source, &error)
                                    : rtss_open_pid(pid, &args->options, source, &error);
    return status == RTSS_OK ? EXIT_DONE : report_error(&error);
}
