/* SPDX-License-Identifier: BSD-3-Clause */
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "format/ticky.h"
#include "output.h"
#include "source.h"

#define DEFAULT_TOP 20

enum {
    TABLE,
    JSON,
    CSV,
    REPORT,
    EVENTLOG
};
static const char *const show_formats[] = {"table", "json", "csv", "report", "eventlog", NULL};
static const char *const diff_formats[] = {"table", "json", "csv", NULL};
static const char *const orders[] = {
    [RTSSI_BY_ALLOC] = "alloc", [RTSSI_BY_ENTRIES] = "entries", [RTSSI_BY_ALLOCD] = "allocd", NULL};

/* Which rows are listed. */
typedef struct row_options {
    uint64_t top;
    const char *filter;
    bool by_module;
} row_options;

#define ROW_OPTIONS(target)                                                                        \
    count_option("top", "How many rows a table lists (20)", &(target)->top),                       \
        text_option("filter", "TEXT", "Only the names that have TEXT in them", &(target)->filter), \
        flag_option("by-module", "Add up each module's counters", &(target)->by_module)

typedef struct show_options {
    output out;
    size_t format, order;
    row_options rows;
    int64_t pid; /* 0 to read a file. */
    rtss_options source;
} show_options;

typedef struct diff_options {
    output out;
    size_t format;
    row_options rows;
    double threshold_percent; /* NAN if there is nothing to judge. */
} diff_options;

static rtssi_ticky_query query_of(const row_options *rows, size_t order)
{
    return (rtssi_ticky_query){.order = (rtssi_ticky_order)order,
                               .filter = rows->filter,
                               .by_module = rows->by_module,
                               .top = (size_t)RTSSI_MIN(rows->top, INT32_MAX)};
}

static int check_output(const output *out, operands inputs)
{
    int status = output_check(out);
    for (int i = 0; i < inputs.count && status == EXIT_DONE; i++)
        status = output_check_spares(out, inputs.words[i]);
    return status;
}

static int read_file(const char *path, rtss_ticky **ticky)
{
    rtss_error error = RTSS_ERROR_INIT;
    if (rtss_ticky_read_file(strcmp(path, "-") == 0 ? "/dev/stdin" : path, ticky, &error) !=
        RTSS_OK)
        return report_error(&error);
    return EXIT_DONE;
}

static int write_counters(const show_options *options, const rtss_ticky *ticky)
{
    FILE *out = options->out.file;
    rtssi_ticky_query query = query_of(&options->rows, options->order);
    rtss_error error = RTSS_ERROR_INIT;
    if (options->format == REPORT) {
        rtss_ticky_write_report(ticky, fileno(out), &error);
    } else if (options->format == EVENTLOG) {
        if (rtss_ticky_write_eventlog(NULL, ticky, fileno(out), &error) == RTSS_OK)
            rtss_ticky_write_eventlog(ticky, NULL, fileno(out), &error);
    } else if (!rtssi_ticky_show(out, show_formats[options->format], ticky, &query)) {
        return report_out_of_memory();
    }
    return error.status == RTSS_OK || error.os_error == EPIPE ? EXIT_DONE : report_error(&error);
}

static int show(const command *cmd, int argc, char **argv)
{
    show_options options = {.rows.top = DEFAULT_TOP, .source = DEFAULT_SOURCE_OPTIONS};
    const option table[] = {
        format_option(show_formats, &options.format),
        output_option(&options.out),
        pid_option("pid", "Read a running process", &options.pid),
        word_option("sort", "WORD", "By alloc (the default), entries or allocd", orders,
                    &options.order),
        ROW_OPTIONS(&options.rows),
        ghc_layout_option(&options.source),
        verbose_option(&options.source),
    };
    operands given = parse_options(cmd, table, RTSSI_COUNT(table), argc, argv);
    if (given.count != (options.pid ? 0 : 1))
        return usage_error(cmd, "give one file, or else --pid");
    bool is_whole = options.format == REPORT || options.format == EVENTLOG;
    if (is_whole && (options.rows.filter || options.rows.by_module))
        return usage_error(cmd, "a %s has every counter, so it takes no --filter or --by-module",
                           show_formats[options.format]);
    if (check_output(&options.out, given) != EXIT_DONE)
        return EXIT_BAD_INPUT;

    rtss_ticky *ticky = NULL;
    rtss_error error = RTSS_ERROR_INIT;
    int status = options.pid ? EXIT_DONE : read_file(given.words[0], &ticky);
    if (options.pid && rtss_ticky_read_pid(options.pid, &options.source, &ticky, &error) != RTSS_OK)
        status = report_error(&error);
    if (status == EXIT_DONE)
        status = output_open(&options.out);
    if (status == EXIT_DONE)
        status = write_counters(&options, ticky);
    status = output_close(&options.out, status);
    rtss_ticky_free(ticky);
    return status;
}

static int take_percent(const command *cmd, const option *self, const char *value)
{
    char *end;
    double percent = strtod(value, &end);
    if (end == value || (*end != '\0' && strcmp(end, "%") != 0) || !isfinite(percent))
        return usage_error(cmd, "--%s takes a percentage, such as 2.5, not '%s'", self->name,
                           value);
    *(double *)self->target = percent;
    return EXIT_DONE;
}

/* An eventlog that was cut before its first sample has counters, all of them zero. */
static int check_has_counts(const char *path, const rtss_ticky *ticky)
{
    if (rtssi_ticky_has_counts(ticky))
        return EXIT_DONE;
    say("there is nothing to judge, as %s has no counts: build with -ticky, and let the program "
        "run to its end",
        path);
    return EXIT_BAD_INPUT;
}

static int judge(double threshold_percent, const rtss_ticky *before, const rtss_ticky *after)
{
    double growth = rtssi_ticky_growth(before, after);
    if (growth <= threshold_percent)
        return EXIT_DONE;
    say("allocation grew by %.4g%%, which is above %g%%", growth, threshold_percent);
    return EXIT_CHECK_FAILED;
}

static int diff(const command *cmd, int argc, char **argv)
{
    diff_options options = {.rows.top = DEFAULT_TOP, .threshold_percent = NAN};
    const option table[] = {
        format_option(diff_formats, &options.format),
        output_option(&options.out),
        ROW_OPTIONS(&options.rows),
        {.name = "fail-above",
         .value_name = "PERCENT",
         .help = "Exit 1 if allocation grew by more",
         .take = take_percent,
         .target = &options.threshold_percent},
    };
    operands given = parse_options(cmd, table, RTSSI_COUNT(table), argc, argv);
    bool has_threshold = !isnan(options.threshold_percent);
    if (given.count != 2)
        return usage_error(cmd, "give two files");
    if (has_threshold && options.rows.filter)
        return usage_error(cmd, "--fail-above judges all counters, so it takes no --filter");
    if (check_output(&options.out, given) != EXIT_DONE)
        return EXIT_BAD_INPUT;

    rtss_ticky *before = NULL;
    rtss_ticky *after = NULL;
    rtssi_ticky_query query = query_of(&options.rows, RTSSI_BY_ALLOC);
    int status = read_file(given.words[0], &before);
    if (status == EXIT_DONE)
        status = read_file(given.words[1], &after);
    if (status == EXIT_DONE && has_threshold)
        status = check_has_counts(given.words[0], before);
    if (status == EXIT_DONE && has_threshold)
        status = check_has_counts(given.words[1], after);
    if (status == EXIT_DONE)
        status = output_open(&options.out);
    if (status == EXIT_DONE &&
        !rtssi_ticky_diff(options.out.file, diff_formats[options.format], before, after, &query))
        status = report_out_of_memory();
    status = output_close(&options.out, status);
    if (status == EXIT_DONE && has_threshold)
        status = judge(options.threshold_percent, before, after);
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
    .run = diff,
};

static int explain(const command *cmd, int argc, char **argv)
{
    parse_options(cmd, NULL, 0, argc, argv);
    return usage_error(cmd, "ticky takes show or diff");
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
