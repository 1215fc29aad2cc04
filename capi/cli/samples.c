/* SPDX-License-Identifier: BSD-3-Clause */
#include "samples.h"

#include <errno.h>
#include <strings.h>

#include "source/runtime.h"

static const struct format {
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

option sample_format_option(sample_writer *target)
{
    return text_option("format", "FORMAT", "One of the formats above", &target->format);
}

static int take_metric_names(const command *cmd, const option *self, const char *value)
{
    const char *names = rtssi_find_metric_names(value);
    if (!names)
        return usage_error(cmd, "--names takes rtsstats, ghc or ekg, not '%s'", value);
    *(const char **)self->target = names;
    return EXIT_DONE;
}

option metric_names_option(sample_writer *target)
{
    return (option){.name = "names",
                    .value_name = "SET",
                    .help = "For prometheus: rtsstats (the default), ghc or ekg",
                    .take = take_metric_names,
                    .target = &target->metric_names};
}

/* With no `table`, the formats are those of single collections. */
static int choose_formatter(sample_writer *writer, const command *cmd, rtssi_formatter *table)
{
    const char *name = writer->format ? writer->format : output_default_format(&writer->out);
    for (const struct format *format = formats; format < formats + RTSSI_COUNT(formats); format++) {
        if (strcasecmp(name, format->name) != 0)
            continue;
        rtssi_formatter *of_sample = format->sample ? format->sample : table;
        writer->formatter = table ? of_sample : format->gc;
        writer->shows_os_fields = table && format->has_os_fields;
    }
    if (writer->metric_names && writer->formatter != rtssi_format_prometheus)
        return usage_error(cmd, "--names goes with --format prometheus");
    if (!writer->formatter)
        return usage_error(cmd, "there is no format '%s'%s", name, table ? "" : " for --each-gc");
    return output_check(&writer->out);
}

int samples_prepare(sample_writer *writer, const command *cmd, rtssi_formatter *table)
{
    return choose_formatter(writer, cmd, table);
}

int samples_prepare_collections(sample_writer *writer, const command *cmd)
{
    return choose_formatter(writer, cmd, NULL);
}

/* Say once why a sample has less than the user may expect. */
static void hint(sample_writer *writer, const rtssi_sample *sample)
{
    const rtss_stats *stats = sample->stats;
    const rtssi_runtime *runtime = rtssi_runtime_of(stats->runtime);
    if (writer->has_hinted || !runtime)
        return;
    const rtssi_hints *hints = &runtime->hints;
    if (stats->gcs == 0 && !sample->previous && hints->before_first_gc) {
        say("%s", hints->before_first_gc);
    } else if (stats->gcs > 0 && !RTSS_HAS(stats, times_at) && hints->timing_is_off) {
        say("%s", hints->timing_is_off);
        writer->has_hinted = true;
    }
}

static int refuse_gcstats(const rtss_stats *stats, const char *lacking)
{
    const rtssi_runtime *runtime = rtssi_runtime_of(stats->runtime);
    const char *remedy = "use --format json";
    if (runtime && runtime->hints.timing_is_off && !RTSS_HAS(stats, times_at))
        remedy = stats->gcs > 0 ? runtime->hints.timing_is_off : "wait for the first GC";
    say("GCStats needs %s, which this sample lacks: %s", lacking, remedy);
    return EXIT_NO_STATS;
}

/* The first sample for a file that has others: it must be of their kind, and needs no heading. */
static int fit_to_file(const sample_writer *writer, const char **lines)
{
    bool is_csv = writer->formatter == rtssi_format_csv;
    size_t length = is_csv ? strcspn(*lines, "\n") : strlen("{");
    if (!output_starts_with(&writer->out, *lines, length)) {
        say("cannot append to %s, which has another format or other columns: use a new file",
            writer->out.path);
        return EXIT_BAD_INPUT;
    }
    if (is_csv)
        *lines += length + 1;
    return EXIT_DONE;
}

int samples_write(sample_writer *writer, const rtssi_sample *sample)
{
    const char *lacking =
        writer->formatter == rtssi_format_gcstats ? rtssi_gcstats_lacks(sample->stats) : NULL;
    if (lacking)
        return refuse_gcstats(sample->stats, lacking);

    int status = output_open(&writer->out);
    if (status != EXIT_DONE)
        return status;
    hint(writer, sample);

    static char buffer[RTSSI_TEXT_CAPACITY];
    rtssi_text text = RTSSI_TEXT(buffer);
    rtssi_sample named = *sample;
    named.metric_names = writer->metric_names;
    /* A file that has been emptied needs its heading again. */
    if (named.previous && output_is_empty(&writer->out))
        named.previous = NULL;
    writer->formatter(&text, &named);
    const char *lines = buffer;
    if (writer->out.has_reader && !sample->previous && !output_is_empty(&writer->out))
        status = fit_to_file(writer, &lines);
    if (status != EXIT_DONE)
        return status;
    if (fputs(lines, writer->out.file) >= 0 && fflush(writer->out.file) == 0)
        return EXIT_DONE;
    /* EINTR is Ctrl-C while the reader is not keeping up. */
    writer->closed_by_reader = errno == EPIPE || errno == EINTR;
    return writer->closed_by_reader ? EXIT_DONE : report_write_error(writer->out.path);
}

int samples_close(sample_writer *writer, int status)
{
    return writer->closed_by_reader ? status : output_close(&writer->out, status);
}
