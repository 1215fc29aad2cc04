/* SPDX-License-Identifier: BSD-3-Clause */
#include <fcntl.h>
#include <inttypes.h>
#include <strings.h>
#include <unistd.h>

#include "cli.h"
#include "linux/procfs.h"
#include "source/open.h"

#define MAX_COMMAND 4096

typedef struct listing {
    const arguments *args;
    bool as_json;
    int proc;
    size_t forbidden;
} listing;

/* Its arguments with spaces between them, as ASCII, since they may hold any bytes. */
static void read_command(const listing *l, int pid, char *text)
{
    char path[32];
    (void)snprintf(path, sizeof path, "%d/cmdline", pid);
    int fd = openat(l->proc, path, O_RDONLY | O_CLOEXEC);
    ssize_t length = fd < 0 ? 0 : read(fd, text, MAX_COMMAND - 1);
    if (fd >= 0)
        close(fd);
    while (length > 0 && text[length - 1] == '\0')
        length--;
    for (ssize_t i = 0; i < length; i++) {
        if (text[i] == '\0')
            text[i] = ' ';
        else if (text[i] < ' ' || text[i] > '~')
            text[i] = '?';
    }
    text[RTSSI_MAX(length, 0)] = '\0';
}

/* If so, a refusal was about a runtime that had been found. */
static bool may_look_into(const listing *l, int pid)
{
    char path[32];
    char link[1];
    (void)snprintf(path, sizeof path, "%d/exe", pid);
    return readlinkat(l->proc, path, link, sizeof link) > 0;
}

static void print_json(int pid, const char *runtime, const rtssi_sample *sample, const char *line,
                       const char *problem)
{
    static char buffer[RTSSI_TEXT_CAPACITY];
    rtssi_text text = RTSSI_TEXT(buffer);
    const char *const strings[][2] = {{"runtime", runtime},
                                      {"runtime_version", sample->runtime_version},
                                      {"command", line},
                                      {"problem", problem}};
    rtssi_text_add(&text, "{\"format_version\":%d,\"pid\":%d", RTSSI_FORMAT_VERSION, pid);
    for (size_t i = 0; i < RTSSI_COUNT(strings); i++) {
        rtssi_text_add(&text, ",\"%s\":", strings[i][0]);
        rtssi_text_add_json(&text, strings[i][1]);
    }
    if (RTSS_HAS(sample->stats, pid)) {
        rtssi_text_add(&text, ",\"stats\":");
        rtssi_format_json(&text, sample);
    }
    printf("%.*s}\n", (int)strcspn(buffer, "\n"), buffer);
}

static void print_row(const listing *l, int pid, const char *runtime, const rtssi_sample *sample,
                      const char *line, const char *problem)
{
    printf("%8d %-7s %-15s ", pid, runtime ? runtime : "-",
           sample->runtime_version ? sample->runtime_version : "-");
    if (l->args->with_stats)
        printf("%8s %9s %9s ", rtssi_cell_human(sample->stats, "gcs").text,
               rtssi_cell_human(sample->stats, "heap_bytes").text,
               rtssi_cell_human(sample->stats, "process_rss_bytes").text);
    puts(line);
    if (problem)
        printf("%8s cannot be read: %s\n", "", problem);
}

static bool list_process(int pid, void *context)
{
    listing *l = context;
    char line[MAX_COMMAND];
    read_command(l, pid, line);
    if (pid == getpid() || line[0] == '\0') /* Kernel threads and zombies have no arguments. */
        return false;

    rtss_source *source;
    rtss_error error = RTSS_ERROR_INIT;
    rtss_stats stats = RTSS_STATS_INIT;
    rtssi_purpose purpose = l->args->with_stats ? RTSSI_FOR_WATCHING : RTSSI_FOR_LISTING;
    if (rtssi_open_pid_for(purpose, pid, &l->args->options, &source, &error) == RTSS_OK &&
        l->args->with_stats)
        rtss_read(source, &stats, &error);
    bool is_forbidden = error.status == RTSS_ERR_PERMISSION && !may_look_into(l, pid);
    l->forbidden += is_forbidden;

    if (error.status != RTSSI_NOT_HERE && error.status != RTSS_ERR_NO_PROCESS &&
        (!is_forbidden || l->args->all)) {
        const char *runtime = source ? rtss_code_word("runtime", source->reader->runtime) : NULL;
        const char *problem = error.status == RTSS_OK ? NULL : error.message;
        rtssi_sample sample = {.stats = &stats, .runtime_version = rtss_runtime_version(source)};
        if (l->as_json)
            print_json(pid, runtime, &sample, line, problem);
        else
            print_row(l, pid, runtime, &sample, line, problem);
    }
    rtss_close(source);
    return false;
}

static int ps(const arguments *args)
{
    listing l = {.args = args, .as_json = args->format && strcasecmp(args->format, "json") == 0};
    if (args->operand_count > 0)
        return usage_error(args->command, "ps takes no '%s'", args->operands[0]);
    if (args->format && !l.as_json && strcasecmp(args->format, "table") != 0)
        return usage_error(args->command, "ps has no format '%s'", args->format);
    l.proc =
        access("/proc/self", F_OK) == 0 ? open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (l.proc < 0) {
        say("/proc is missing or belongs to another pid namespace: mount it");
        return EXIT_BAD_INPUT;
    }

    if (!l.as_json)
        printf("%8s %-7s %-15s %sCOMMAND\n", "PID", "RUNTIME", "VERSION",
               args->with_stats ? "     GCS      HEAP       RSS " : "");
    rtssi_any_numbered_entry(l.proc, list_process, &l);
    close(l.proc);
    int status = finish_stdout();
    if (l.forbidden > 0 && !args->all)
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
    .takes = TAKES_FORMAT | TAKES_PS | TAKES_LAYOUT,
    .run = ps,
};
