/* SPDX-License-Identifier: BSD-3-Clause */
#include "options.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#define MIN_INTERVAL_SECONDS 1e-6
#define MAX_INTERVAL_SECONDS 1e6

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
    if (!args->output && (args->command->takes & TAKES_RUN))
        return usage_error(args->command,
                           "standard output is the command's own, so -o takes a file");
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

static int take_no_os_fields(arguments *args, const char *value)
{
    (void)value;
    args->options.flags &= ~(uint32_t)RTSS_OPEN_OS_FIELDS;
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
        return usage_error(args->command,
                           "--interval takes seconds, from 0.000001 to 1000000, not '%s'", value);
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

int parse_pid(const command *cmd, const char *text, int64_t *pid)
{
    if (!parse_positive(text, pid))
        return usage_error(cmd, "'%s' is not a pid (pidof finds one by name)", text);
    return EXIT_DONE;
}

static int take_pid(arguments *args, const char *value)
{
    return parse_pid(args->command, value, &args->pid);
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

const option_row option_rows[] = {
    {"format", 0, TAKES_FORMAT, "FORMAT", "One of the formats above", take_format},
    {"file", 0, TAKES_FILE, "FILE", "Read a saved Poly/ML statistics file", take_file},
    {"interval", 0, TAKES_INTERVAL, "SECONDS", "The time between samples", take_interval},
    {"count", 0, TAKES_COUNT, "N", "Stop after N samples", take_count},
    {"output", 'o', TAKES_OUTPUT, "FILE", "Write to FILE", take_output},
    {"each-gc", 0, TAKES_EACH_GC, NULL, "Print collections instead of samples", take_each_gc},
    {"runtime", 0, TAKES_SOURCE, "WORD", "Where there are several: ghc, polyml or native",
     take_runtime},
    {"recorder", 0, TAKES_SOURCE, "NAME", "Read the recorder with this name", take_recorder},
    {"no-os-fields", 0, TAKES_SOURCE, NULL,
     "Leave out RSS and the like, which can slow a large process", take_no_os_fields},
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

_Static_assert(RTSSI_COUNT(option_rows) == OPTION_COUNT, "count the options again");
