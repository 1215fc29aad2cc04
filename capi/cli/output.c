/* SPDX-License-Identifier: BSD-3-Clause */
#include <errno.h>
#include <stdarg.h>
#include <strings.h>

#include "cli.h"

static const struct {
    const char *name;
    rtssi_formatter *sample, *gc;
    bool has_os_fields;
} formats[] = {
    {"table", NULL, rtssi_format_gc_row, true},
    {"json", rtssi_format_json, rtssi_format_gc_json, true},
    {"csv", rtssi_format_csv, rtssi_format_gc_csv, true},
    {"isabelle", rtssi_format_isabelle, NULL, false},
    {"prometheus", rtssi_format_prometheus, NULL, true},
    {"gcstats", rtssi_format_gcstats, NULL, false},
};

void say(const char *format, ...)
{
    char line[1024];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(line, sizeof line, format, values);
    va_end(values);
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = '?';
    (void)fprintf(stderr, "rtsstats: %s\n", line);
}

int report_error(const rtss_error *error)
{
    say("%s", error->message);
    switch (error->status) {
    case RTSS_ERR_NO_PROCESS:
        return EXIT_NO_PROCESS;
    case RTSS_ERR_PERMISSION:
        return EXIT_PERMISSION;
    case RTSS_ERR_NO_STATS:
        return EXIT_NO_STATS;
    default:
        return EXIT_BAD_INPUT;
    }
}

static int write_error(const char *path)
{
    say("cannot write to %s: %s", path ? path : "standard output", strerror(errno));
    return EXIT_BAD_INPUT;
}

int finish_stdout(void)
{
    return close_file(stdout, NULL, EXIT_DONE);
}

FILE *open_file(const char *path)
{
    FILE *file = path ? fopen(path, "we") : stdout;
    if (!file)
        write_error(path);
    return file;
}

int close_file(FILE *file, const char *path, int status)
{
    bool failed = fflush(file) != 0 || ferror(file);
    failed |= path && fclose(file) != 0;
    return failed && errno != EPIPE && status == EXIT_DONE ? write_error(path) : status;
}

static const char *default_format(const char *path)
{
    if (!path)
        return "table";
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".csv") == 0 ? "csv" : "json";
}

bool output_has_os_fields(const arguments *args)
{
    for (size_t i = 0; args->format && i < RTSSI_COUNT(formats); i++)
        if (strcasecmp(args->format, formats[i].name) == 0 && !formats[i].has_os_fields)
            return false;
    return !args->each_gc;
}

int output_prepare(output *out, const arguments *args, rtssi_formatter *table)
{
    const char *name = args->format ? args->format : default_format(args->output);
    *out = (output){.path = args->output, .metric_names = args->metric_names};
    for (size_t i = 0; i < RTSSI_COUNT(formats); i++) {
        if (strcasecmp(name, formats[i].name) != 0)
            continue;
        out->formatter = formats[i].sample ? formats[i].sample : table;
        if (args->each_gc)
            out->formatter = formats[i].gc;
    }
    if (args->metric_names && out->formatter != rtssi_format_prometheus)
        return usage_error(args->command, "--names goes with --format prometheus");
    if (!out->formatter)
        return usage_error(args->command, "there is no format '%s'%s", name,
                           args->each_gc ? " for --each-gc" : "");
    return EXIT_DONE;
}

/* Say once why a sample has less than the user may expect. */
static void hint(output *out, const rtssi_sample *sample)
{
    const rtss_stats *stats = sample->stats;
    if (out->hinted || stats->runtime != RTSS_RUNTIME_GHC)
        return;
    if (stats->gcs == 0 && !sample->previous) {
        say("the program has not collected yet, and GHC updates its statistics only at a GC");
    } else if (stats->gcs > 0 && !RTSS_HAS(stats, times_at)) {
        say("times are absent because GHC's timing is off: start the program with GHCRTS=-T");
        out->hinted = true;
    }
}

static int refuse_gcstats(const rtss_stats *stats, const char *lacking)
{
    const char *remedy = "use --format json";
    if (stats->runtime == RTSS_RUNTIME_GHC && !RTSS_HAS(stats, times_at))
        remedy = stats->gcs > 0 ? "start the program with +RTS -T" : "wait for the first GC";
    say("GCStats needs %s, which this sample lacks: %s", lacking, remedy);
    return EXIT_NO_STATS;
}

int output_write(output *out, const rtssi_sample *sample)
{
    const char *lacking =
        out->formatter == rtssi_format_gcstats ? rtssi_gcstats_lacks(sample->stats) : NULL;
    if (lacking)
        return refuse_gcstats(sample->stats, lacking);

    static char buffer[RTSSI_TEXT_CAPACITY];
    rtssi_text text = RTSSI_TEXT(buffer);
    rtssi_sample named = *sample;
    named.metric_names = out->metric_names;
    out->formatter(&text, &named);
    if (!out->file)
        out->file = open_file(out->path);
    if (!out->file)
        return EXIT_BAD_INPUT;
    hint(out, sample);
    if (fputs(buffer, out->file) >= 0 && fflush(out->file) == 0)
        return EXIT_DONE;
    /* EINTR is Ctrl-C while the reader is not keeping up. */
    out->closed_by_reader = errno == EPIPE || errno == EINTR;
    return out->closed_by_reader ? EXIT_DONE : write_error(out->path);
}

int output_close(output *out, int status)
{
    if (out->path && out->file && fclose(out->file) != 0 && status == EXIT_DONE &&
        !out->closed_by_reader)
        return write_error(out->path);
    return status;
}
