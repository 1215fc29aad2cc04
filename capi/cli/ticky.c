/* SPDX-License-Identifier: BSD-3-Clause */
#include <errno.h>
#include <strings.h>

#include "cli.h"

/* The format in its own spelling, or NULL if it is not among the first `count`. */
static const char *choose_format(const arguments *args, size_t count)
{
    static const char *const formats[] = {"table", "json", "csv", "report", "eventlog"};
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(args->format ? args->format : "table", formats[i]) == 0)
            return formats[i];
    usage_error(args->command, "there is no format '%s'", args->format);
    return NULL;
}

static int read_file(const char *path, rtss_ticky **ticky)
{
    rtss_error error = RTSS_ERROR_INIT;
    if (rtss_ticky_read_file(strcmp(path, "-") == 0 ? "/dev/stdin" : path, ticky, &error) !=
        RTSS_OK)
        return report_error(&error);
    return EXIT_DONE;
}

static int out_of_memory(void)
{
    say("out of memory");
    return EXIT_BAD_INPUT;
}

static int write_counters(const arguments *args, const char *format, const rtss_ticky *ticky,
                          FILE *out)
{
    rtss_error error = RTSS_ERROR_INIT;
    if (strcmp(format, "report") == 0) {
        rtss_ticky_write_report(ticky, fileno(out), &error);
    } else if (strcmp(format, "eventlog") == 0) {
        if (rtss_ticky_write_eventlog(NULL, ticky, fileno(out), &error) == RTSS_OK)
            rtss_ticky_write_eventlog(ticky, NULL, fileno(out), &error);
    } else if (!rtssi_ticky_show(out, format, ticky, &args->query)) {
        return out_of_memory();
    }
    return error.status == RTSS_OK || error.os_error == EPIPE ? EXIT_DONE : report_error(&error);
}

static int show(const arguments *args)
{
    const char *format = choose_format(args, 5);
    if (!format)
        return EXIT_BAD_INPUT;
    if (args->operand_count != (args->pid ? 0 : 1))
        return usage_error(args->command, "give one file, or else --pid");
    bool is_whole = strcmp(format, "report") == 0 || strcmp(format, "eventlog") == 0;
    if (is_whole && (args->query.filter || args->query.by_module))
        return usage_error(args->command,
                           "a %s has every counter, so it takes no --filter or --by-module",
                           format);

    rtss_ticky *ticky = NULL;
    rtss_error error = RTSS_ERROR_INIT;
    int status = args->pid ? EXIT_DONE : read_file(args->operands[0], &ticky);
    if (args->pid && rtss_ticky_read_pid(args->pid, &args->options, &ticky, &error) != RTSS_OK)
        status = report_error(&error);
    FILE *out = status == EXIT_DONE ? open_file(args->output) : NULL;
    if (out)
        status = close_file(out, args->output, write_counters(args, format, ticky, out));
    rtss_ticky_free(ticky);
    return out || status != EXIT_DONE ? status : EXIT_BAD_INPUT;
}

static int judge(const arguments *args, const rtss_ticky *before, const rtss_ticky *after)
{
    if (!args->has_threshold)
        return EXIT_DONE;
    double growth = rtssi_ticky_growth(before, after);
    if (growth <= args->threshold_percent)
        return EXIT_DONE;
    say("allocation grew by %.4g%%, which is above %g%%", growth, args->threshold_percent);
    return EXIT_CHECK_FAILED;
}

static int diff(const arguments *args)
{
    const char *format = choose_format(args, 3);
    if (!format)
        return EXIT_BAD_INPUT;
    if (args->operand_count != 2)
        return usage_error(args->command, "give two files");
    if (args->has_threshold && args->query.filter)
        return usage_error(args->command,
                           "--fail-above judges all counters, so it takes no --filter");

    rtss_ticky *before = NULL;
    rtss_ticky *after = NULL;
    int status = read_file(args->operands[0], &before);
    if (status == EXIT_DONE)
        status = read_file(args->operands[1], &after);
    FILE *out = status == EXIT_DONE ? open_file(args->output) : NULL;
    if (out) {
        bool written = rtssi_ticky_diff(out, format, before, after, &args->query);
        status = close_file(out, args->output, written ? EXIT_DONE : out_of_memory());
    }
    if (status == EXIT_DONE)
        status = out ? judge(args, before, after) : EXIT_BAD_INPUT;
    rtss_ticky_free(before);
    rtss_ticky_free(after);
    return status;
}

static const command show_command = {
    .name = "ticky show",
    .help =
        "Usage: rtsstats ticky show FILE [OPTION...]\n"
        "       rtsstats ticky show --pid PID [OPTION...]\n"
        "\n"
        "Show which functions allocate most. FILE is a report from +RTS -r, rows from one, or an\n"
        "eventlog; - is standard input.\n"
        "Formats: table (the default), json, csv, report (GHC's own), eventlog.\n"
        "\n"
        "Examples:\n"
        "  rtsstats ticky show app.ticky --sort entries --top 10\n"
        "  rtsstats ticky show --pid 4242 --by-module\n",
    .takes = TAKES_FORMAT | TAKES_OUTPUT | TAKES_ROWS | TAKES_TICKY_SHOW | TAKES_LAYOUT,
    .run = show,
};

static const command diff_command = {
    .name = "ticky diff",
    .help = "Usage: rtsstats ticky diff BEFORE AFTER [OPTION...]\n"
            "\n"
            "Show which functions allocate more or less, matching them across builds.\n"
            "Formats: table (the default), json, csv.\n"
            "\n"
            "Example:\n"
            "  rtsstats ticky diff main.ticky branch.ticky --fail-above 2\n",
    .takes = TAKES_FORMAT | TAKES_OUTPUT | TAKES_ROWS | TAKES_THRESHOLD,
    .run = diff,
};

static int explain(const arguments *args)
{
    return usage_error(args->command, "ticky takes show or diff");
}

static const command *const subcommands[] = {&show_command, &diff_command, NULL};

const command ticky_command = {
    .name = "ticky",
    .summary = "Show and compare ticky counters: which function allocates",
    .help = "Usage: rtsstats ticky show|diff ...\n"
            "\n"
            "Show and compare ticky-ticky counters. Each of the two has its own --help.\n"
            "\n"
            "Examples:\n"
            "  rtsstats ticky show app.ticky\n"
            "  rtsstats ticky diff main.ticky branch.ticky\n",
    .run = explain,
    .subcommands = subcommands,
};
