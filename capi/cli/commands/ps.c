/* SPDX-License-Identifier: BSD-3-Clause */
#include <inttypes.h>
#include <stdio.h>

#include "format/format.h"
#include "format/print.h"
#include "linux/listing.h"
#include "linux/pids.h"
#include "source.h"
#include "source/open.h"

#define MAX_COMMAND 4096

enum {
    TABLE,
    JSON
};
static const char *const formats[] = {[TABLE] = "table", [JSON] = "json", NULL};

typedef struct ps_options {
    size_t format;
    rtss_options source;
    bool with_stats, all;
} ps_options;

typedef struct listing {
    ps_options options;
    size_t forbidden;
} listing;

static void print_json(int pid, const char *runtime, const rtssi_sample *sample, const char *line,
                       const rtss_error *error)
{
    const char *problem = error->status == RTSS_OK ? NULL : error->message;
    static char buffer[RTSSI_TEXT_CAPACITY];
    rtssi_text text = RTSSI_TEXT(buffer);
    const char *const strings[][2] = {{"runtime", runtime},
                                      {"runtime_version", sample->runtime_version},
                                      {"command", line},
                                      {"status", rtss_code_word("status", (uint64_t)error->status)},
                                      {"problem", problem}};
    rtssi_text_add(&text, "{\"format_version\":%d,\"pid\":%d", RTSSI_FORMAT_VERSION, pid);
    for (size_t i = 0; i < RTSSI_COUNT(strings); i++) {
        rtssi_text_add(&text, ",\"%s\":", strings[i][0]);
        rtssi_text_add_json(&text, strings[i][1]);
    }
    rtssi_text_add(&text, ",\"stats\":");
    if (RTSS_HAS(sample->stats, pid))
        rtssi_format_json(&text, sample);
    else
        rtssi_text_add(&text, "null");
    printf("%.*s}\n", (int)strcspn(buffer, "\n"), buffer);
}

static void print_row(const listing *l, int pid, const char *runtime, const rtssi_sample *sample,
                      const char *line, const rtss_error *error)
{
    printf("%8d %-7s %-15s ", pid, runtime ? runtime : "-",
           sample->runtime_version ? sample->runtime_version : "-");
    if (l->options.with_stats)
        printf("%8s %9s %9s ", rtssi_cell_human(sample->stats, "gcs").text,
               rtssi_cell_human(sample->stats, "heap_bytes").text,
               rtssi_cell_human(sample->stats, "process_rss_bytes").text);
    rtssi_print_plain(stdout, line);
    putchar('\n');
    if (error->status != RTSS_OK)
        printf("%8s cannot be read: %s\n", "", error->message);
}

static void list_process(listing *l, int pid, char *line)
{
    if (strlen(line) >= MAX_COMMAND)
        line[MAX_COMMAND - 1] = '\0';

    rtss_source *source;
    rtss_error error = RTSS_ERROR_INIT;
    rtss_stats stats = RTSS_STATS_INIT;
    rtssi_purpose purpose = l->options.with_stats ? RTSSI_FOR_WATCHING : RTSSI_FOR_LISTING;
    if (rtssi_open_pid_for(purpose, pid, &l->options.source, &source, &error) == RTSS_OK &&
        l->options.with_stats)
        rtss_read(source, &stats, &error);
    /* Any other refusal is about a runtime that has been found. */
    bool is_forbidden = error.status == RTSS_ERR_PERMISSION && !rtssi_pid_is_open_to_us(pid);
    l->forbidden += is_forbidden;

    if (error.status != RTSSI_NOT_HERE && error.status != RTSS_ERR_NO_PROCESS &&
        (!is_forbidden || l->options.all)) {
        const char *runtime = source ? rtss_code_word("runtime", source->runtime->code) : NULL;
        rtssi_sample sample = {.stats = &stats, .runtime_version = rtss_runtime_version(source)};
        if (l->options.format == JSON)
            print_json(pid, runtime, &sample, line, &error);
        else
            print_row(l, pid, runtime, &sample, line, &error);
    }
    rtss_close(source);
}

static int ps(const command *cmd, int argc, char **argv)
{
    listing l = {.options = {.format = TABLE, .source = DEFAULT_SOURCE_OPTIONS}};
    const option table[] = {
        format_option(formats, &l.options.format),
        flag_option("stats", "Also take a sample of each", &l.options.with_stats),
        flag_option("all", "Also list those that you may not look into", &l.options.all),
        ghc_layout_option(&l.options.source),
        verbose_option(&l.options.source),
    };
    operands given = parse_options(cmd, table, RTSSI_COUNT(table), argc, argv);
    if (given.count > 0)
        return usage_error(cmd, "ps takes no '%s'", given.words[0]);
    rtss_error error = RTSS_ERROR_INIT;
    if (rtssi_check_proc(&error) != RTSS_OK) {
        say("%s", error.message);
        return EXIT_BAD_INPUT;
    }

    if (l.options.format == TABLE)
        printf("%8s %-7s %-15s %sCOMMAND\n", "PID", "RUNTIME", "VERSION",
               l.options.with_stats ? "     GCS      HEAP       RSS " : "");
    rtssi_listing processes = {0};
    int found;
    while ((found = rtssi_listing_next(&processes)) > 0)
        list_process(&l, processes.pid, processes.command);
    if (found < 0)
        say("cannot list the processes: %s", strerror(errno));
    rtssi_listing_close(&processes);
    int status = found < 0 ? EXIT_BAD_INPUT : finish_stdout();
    if (l.forbidden > 0 && !l.options.all)
        say("you may not look into %zu other processes: --all lists them with the reason",
            l.forbidden);
    return status;
}

const command ps_command = {
    .name = "ps",
    .summary = "List the processes that can be read",
    .help = "Usage: rtsstats ps [OPTION...]\n"
            "\n"
            "List the processes that have a runtime, and say why if one cannot be read.\n"
            "Formats: table (the default), json.\n"
            "\n"
            "Examples:\n"
            "  rtsstats ps\n"
            "  rtsstats ps --stats\n",
    .run = ps,
};
