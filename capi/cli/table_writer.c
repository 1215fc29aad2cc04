/* SPDX-License-Identifier: BSD-3-Clause */
#include "table_writer.h"

#include <strings.h>
#include <unistd.h>

#define DEFAULT_TOP 20

static const table_format formats[] = {
    {"table", rtssi_print_table},
    {"json", rtssi_print_table_json},
    {"csv", rtssi_print_table_csv},
};

int tables_prepare(table_writer *writer, const command *cmd)
{
    const char *name = writer->format ? writer->format : output_default_format(&writer->out);
    for (size_t i = 0; i < RTSSI_COUNT(formats); i++)
        if (strcasecmp(name, formats[i].name) == 0)
            writer->printer = formats[i].printer;
    for (const table_format *more = writer->more_formats; more && more->name; more++)
        if (strcasecmp(name, more->name) == 0)
            writer->printer = more->printer;
    if (!writer->printer)
        return usage_error(cmd, "there is no format '%s'", name);
    if (writer->top == 0)
        writer->top = writer->printer == rtssi_print_table ? DEFAULT_TOP : UINT64_MAX;
    if (writer->printer == rtssi_print_table && writer->for_people)
        writer->printer = writer->for_people;
    return output_check(&writer->out);
}

typedef struct progress {
    const rtss_options *source_options;
    bool is_on_terminal;
    int shown; /* The length of the line that is on the screen. */
} progress;

static void show_progress(progress *p, const char *line)
{
    if (p->shown > 0)
        fprintf(stderr, "\r%*s\r", p->shown, "");
    p->shown = fprintf(stderr, "%s", line);
}

static void log_with_progress(void *context, uint32_t level, const char *line)
{
    progress *p = context;
    if (p->is_on_terminal)
        show_progress(p, level == RTSS_LOG_PROGRESS ? line : "");
    p->source_options->log(p->source_options->log_context, level, line);
}

int tables_write(table_writer *writer, rtss_source *source, const char *name,
                 rtss_table_options options, const rtss_options *source_options)
{
    progress p = {source_options, isatty(STDERR_FILENO), 0};
    options.log = log_with_progress;
    options.log_context = &p;
    rtss_table *table;
    rtss_error error = RTSS_ERROR_INIT;
    rtss_status made = rtss_read_table(source, name, &options, &table, &error);
    show_progress(&p, "");

    int status = made == RTSS_OK ? output_open(&writer->out) : report_error(&error);
    if (status == EXIT_DONE)
        writer->printer(writer->out.file, table, (size_t)RTSSI_MIN(writer->top, SIZE_MAX));
    rtss_table_free(table);
    return output_close(&writer->out, status);
}
