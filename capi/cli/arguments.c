/* SPDX-License-Identifier: BSD-3-Clause */
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <strings.h>

#include "cli.h"

#define DEFAULT_INTERVAL_NS (500 * RTSSI_MS)
#define DEFAULT_TOP 20
#define MIN_INTERVAL_SECONDS 1e-6
#define MAX_INTERVAL_SECONDS 1e6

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

static bool parse_positive(const char *text, int64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoll(text, &end, 10);
    return errno == 0 && *end == '\0' && *number > 0;
}

static int take_format(arguments *args, const char *value)
{
    args->format = value;
    return EXIT_DONE;
}

static int take_file(arguments *args, const char *value)
{
    args->file = value;
    return EXIT_DONE;
}

static int take_output(arguments *args, const char *value)
{
    args->output = strcmp(value, "-") == 0 ? NULL : value;
    return EXIT_DONE;
}

static int take_ghc_layout(arguments *args, const char *value)
{
    args->options.ghc_layout = value;
    return EXIT_DONE;
}

static int take_runtime(arguments *args, const char *value)
{
    const char *word;
    for (uint32_t code = 1; (word = rtss_code_word("runtime", code)); code++)
        if (strcasecmp(word, value) == 0)
            args->options.runtime = code;
    if (args->options.runtime == 0)
        return usage_error(args->command, "there is no runtime '%s'", value);
    return EXIT_DONE;
}

static int take_recorder(arguments *args, const char *value)
{
    args->options.recorder = value;
    return EXIT_DONE;
}

static int take_each_gc(arguments *args, const char *value)
{
    (void)value;
    args->each_gc = true;
    return EXIT_DONE;
}

static int take_interval(arguments *args, const char *value)
{
    char *end;
    double seconds = strtod(value, &end);
    if (*end != '\0' || !(seconds >= MIN_INTERVAL_SECONDS && seconds <= MAX_INTERVAL_SECONDS))
        return usage_error(args->command, "--interval takes seconds above 0, such as 0.5, not '%s'",
                           value);
    args->has_interval = true;
    args->interval_ns = (int64_t)(seconds * (double)RTSSI_SECOND);
    return EXIT_DONE;
}

static int take_count(arguments *args, const char *value)
{
    int64_t count;
    if (!parse_positive(value, &count))
        return usage_error(args->command, "--count takes a whole number above 0, not '%s'", value);
    args->count = (uint64_t)count;
    return EXIT_DONE;
}

static int take_pid(arguments *args, const char *value)
{
    if (!parse_positive(value, &args->pid))
        return usage_error(args->command, "'%s' is not a pid (pidof finds one by name)", value);
    return EXIT_DONE;
}

static int take_sort(arguments *args, const char *value)
{
    static const char *const words[] = {
        [RTSSI_BY_ALLOC] = "alloc", [RTSSI_BY_ENTRIES] = "entries", [RTSSI_BY_ALLOCD] = "allocd"};
    for (size_t i = 0; i < RTSSI_COUNT(words); i++) {
        if (strcasecmp(value, words[i]) == 0) {
            args->query.order = (rtssi_ticky_order)i;
            return EXIT_DONE;
        }
    }
    return usage_error(args->command, "--sort takes alloc, entries or allocd, not '%s'", value);
}

static int take_top(arguments *args, const char *value)
{
    int64_t count;
    if (!parse_positive(value, &count))
        return usage_error(args->command, "--top takes a whole number above 0, not '%s'", value);
    args->query.top = (size_t)RTSSI_MIN(count, INT32_MAX);
    return EXIT_DONE;
}

static int take_filter(arguments *args, const char *value)
{
    args->query.filter = value;
    return EXIT_DONE;
}

static int take_by_module(arguments *args, const char *value)
{
    (void)value;
    args->query.by_module = true;
    return EXIT_DONE;
}

static int take_fail_above(arguments *args, const char *value)
{
    char *end;
    args->threshold_percent = strtod(value, &end);
    args->has_threshold = true;
    if (end == value || (*end != '\0' && strcmp(end, "%") != 0) ||
        !isfinite(args->threshold_percent))
        return usage_error(args->command, "--fail-above takes a percentage, such as 2.5, not '%s'",
                           value);
    return EXIT_DONE;
}

static int take_timing(arguments *args, const char *value)
{
    (void)value;
    args->timing = true;
    return EXIT_DONE;
}

static int take_all(arguments *args, const char *value)
{
    (void)value;
    args->all = true;
    return EXIT_DONE;
}

static int take_stats(arguments *args, const char *value)
{
    (void)value;
    args->with_stats = true;
    return EXIT_DONE;
}

static int take_process(arguments *args, const char *value)
{
    args->process = value;
    return EXIT_DONE;
}

static int take_fail_if(arguments *args, const char *value)
{
    const char *fault =
        args->condition_count < MAX_CONDITIONS
            ? rtssi_condition_parse(value, &args->conditions[args->condition_count++])
            : "there are more than 64";
    return fault ? usage_error(args->command, "'%s' is refused as a condition: %s", value, fault)
                 : EXIT_DONE;
}

static int take_names(arguments *args, const char *value)
{
    args->metric_names = value;
    if (!rtssi_are_metric_names(value))
        return usage_error(args->command, "--names takes rtsstats, ghc or ekg, not '%s'", value);
    return EXIT_DONE;
}

static const struct option_row {
    const char *name;
    char letter;
    unsigned group;
    const char *value; /* Its name in the help; NULL if the option takes none. */
    const char *help;
    int (*take)(arguments *args, const char *value);
} option_rows[] = {
    {"format", 0, TAKES_FORMAT, "FORMAT", "One of the formats above", take_format},
    {"file", 0, TAKES_FILE, "FILE", "Read a saved Poly/ML statistics file", take_file},
    {"interval", 0, TAKES_INTERVAL, "SECONDS", "The time between samples", take_interval},
    {"count", 0, TAKES_COUNT, "N", "Stop after N samples", take_count},
    {"output", 'o', TAKES_OUTPUT, "FILE", "Write to FILE", take_output},
    {"each-gc", 0, TAKES_EACH_GC, NULL, "Print collections instead of samples", take_each_gc},
    {"runtime", 0, TAKES_SOURCE, "WORD", "Where there are several: ghc, polyml or native",
     take_runtime},
    {"recorder", 0, TAKES_SOURCE, "NAME", "Read the recorder with this name", take_recorder},
    {"names", 0, TAKES_NAMES, "SET", "For prometheus: rtsstats (the default), ghc or ekg",
     take_names},
    {"fail-if", 0, TAKES_RUN, "CONDITION", "Exit 122 if it holds; may be repeated", take_fail_if},
    {"timing", 0, TAKES_RUN, NULL, "Turn GHC's timing on, with GHCRTS=-T", take_timing},
    {"process", 0, TAKES_RUN, "NAME", "Report the process with this name", take_process},
    {"stats", 0, TAKES_PS, NULL, "Also take a sample of each", take_stats},
    {"all", 0, TAKES_PS, NULL, "Also list those that you may not look into", take_all},
    {"pid", 0, TAKES_TICKY_SHOW, "PID", "Read a running process", take_pid},
    {"sort", 0, TAKES_TICKY_SHOW, "WORD", "By alloc (the default), entries or allocd", take_sort},
    {"top", 0, TAKES_ROWS, "N", "How many rows a table lists (20)", take_top},
    {"filter", 0, TAKES_ROWS, "TEXT", "Only the names that have TEXT in them", take_filter},
    {"by-module", 0, TAKES_ROWS, NULL, "Add up each module's counters", take_by_module},
    {"fail-above", 0, TAKES_THRESHOLD, "PERCENT", "Exit 1 if allocation grew by more",
     take_fail_above},
    {"ghc-layout", 0, TAKES_SOURCE | TAKES_LAYOUT, "NAME",
     "Assume this layout, such as 9.6, for an unknown GHC", take_ghc_layout},
};

/* getopt_long(3) returns a row's index plus this, or else a letter. */
#define FIRST_ROW 256

static int print_help(const command *cmd)
{
    printf("%s\nOptions:\n", cmd->help);
    for (const struct option_row *row = option_rows; row < option_rows + RTSSI_COUNT(option_rows);
         row++) {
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
    for (size_t i = 0; i < RTSSI_COUNT(option_rows); i++) {
        const struct option_row *row = &option_rows[i];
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
    struct option options[RTSSI_COUNT(option_rows) + 2] = {{"help", no_argument, NULL, 'h'}};
    for (size_t i = 0; i < RTSSI_COUNT(option_rows); i++)
        options[i + 1] = (struct option){option_rows[i].name, option_rows[i].value != NULL, NULL,
                                         FIRST_ROW + (int)i};

    arguments args = {
        .command = cmd, .options = RTSS_OPTIONS_INIT, .interval_ns = DEFAULT_INTERVAL_NS};
    args.options.flags = RTSS_OS_FIELDS;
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
    args.operands = argv + optind;
    args.operand_count = argc - optind;
    return cmd->run(&args);
}

int open_source(const arguments *args, rtss_source **source)
{
    int64_t pid = 0;
    if (args->file && args->operand_count > 0)
        return usage_error(args->command, "give a pid or --file, not both");
    if (!args->file && args->operand_count != 1)
        return usage_error(args->command, "%s takes one pid, and got %d", args->command->name,
                           args->operand_count);
    if (!args->file && !parse_positive(args->operands[0], &pid))
        return usage_error(args->command, "'%s' is not a pid (pidof finds one by name)",
                           args->operands[0]);
    rtss_error error = RTSS_ERROR_INIT;
    rtss_status status = args->file ? rtss_open_file(args->file, &args->options, source, &error)
                                    : rtss_open_pid(pid, &args->options, source, &error);
    return status == RTSS_OK ? EXIT_DONE : report_error(&error);
}
