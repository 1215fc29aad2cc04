/* SPDX-License-Identifier: BSD-3-Clause */
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "format/destination.h"
#include "linux/cgroup.h"
#include "linux/constants.h"
#include "python.h"
#include "report/capture.h"
#include "startup.h"
#include "table_writer.h"

#define DEFAULT_MAX_PAUSE_NS (5 * RTSSI_SECOND)

static const command saved_report_command = {
    .name = "report of a file", .run = run_in_python, .memory_mib = 28};
static const command page_command = {
    .name = "the page of -o, which can also be drawn later from a file of --save,",
    .run = run_in_python,
    .memory_mib = 68};

typedef struct report_options {
    int64_t pid, span_ns, max_pause_ns;
    bool live;
    const char *save, *page, *symbols;
    size_t format;
} report_options;

static const char *const formats[] = {"table", "json", NULL};
enum {
    JSON = 1
};

static bool is_standard_output(const char *path)
{
    return path && (strcmp(path, "-") == 0 || rtssi_destination_descriptor(path) == STDOUT_FILENO);
}

static int check_choice(const command *cmd, const report_options *o, operands given)
{
    if (given.count > 1)
        return usage_error(cmd, "a report is on one recording, but '%s' is a second",
                           given.words[1]);
    if (given.count == 0 && !o->pid)
        return usage_error(cmd, "give a recording, or --pid PID to record a process now");
    if (given.count == 1 && (o->span_ns || o->live || o->save || o->symbols))
        return usage_error(
            cmd, "--for, --live, --save and --symbols record a process, so they take no FILE");
    if (o->max_pause_ns && !o->live)
        return usage_error(cmd, "--max-pause needs --live, which alone pauses the process");
    if (is_standard_output(o->page) + is_standard_output(o->save) + (o->format == JSON) > 1)
        return usage_error(cmd,
                           "only one of -o, --save and --format json can have standard output");
    if (o->page && o->save && strcmp(o->page, o->save) == 0)
        return usage_error(cmd, "the page would replace the recording: give -o another name");
    output page = {.path = is_standard_output(o->page) ? NULL : o->page};
    int status = output_check(&page);
    return status == EXIT_DONE && o->save ? output_check_spares(&page, o->save) : status;
}

/* The arguments are the recording, and the options that are not NULL. */
static int hand_to_python(const command *cmd, const char *file, const char *const pairs[][2],
                          size_t count)
{
    const char *words[12] = {NULL, "report"};
    int used = 2;
    for (size_t i = 0; i < count; i++) {
        if (pairs[i][1]) {
            words[used++] = pairs[i][0];
            words[used++] = pairs[i][1];
        }
    }
    words[used++] = "--";
    words[used++] = file;
    return start_command(cmd, used - 1, (char **)(void *)(words + 1));
}

static int report_on_file(const report_options *o, const char *file)
{
    char pid[24];
    (void)snprintf(pid, sizeof pid, "%lld", (long long)o->pid);
    const char *const pairs[][2] = {
        {"--pid", o->pid ? pid : NULL}, {"-o", o->page}, {"--format", formats[o->format]}};
    return hand_to_python(&saved_report_command, file, pairs, RTSSI_COUNT(pairs));
}

/* A file with no name, which the Python command inherits. */
typedef struct handover {
    FILE *file;
    char path[32];
} handover;

static handover new_handover(void)
{
    int descriptor = (int)syscall(SYS_memfd_create, "rtsstats", 0);
    handover made = {descriptor >= 0 ? fdopen(descriptor, "w+") : NULL, ""};
    (void)snprintf(made.path, sizeof made.path, "/proc/self/fd/%d", descriptor);
    return made;
}

static void copy_to(output *out, FILE *from)
{
    char block[4096];
    rewind(from);
    for (size_t size; (size = fread(block, 1, sizeof block, from)) > 0;)
        (void)fwrite(block, 1, size, out->file);
}

static int print_findings(const report_options *o, const capture *c)
{
    for (const char *const *warning = c->warnings; *warning; warning++)
        say("%s", *warning);
    if (o->format == JSON)
        rtssi_print_findings_json(stdout, &c->findings, &c->recording, c->warnings);
    else
        rtssi_print_findings(is_standard_output(o->page) || is_standard_output(o->save) ? stderr
                                                                                        : stdout,
                             &c->findings);
    return finish_stdout();
}

static int record(const report_options *o, capture *c, handover *recording, handover *findings)
{
    output saved = {.path = is_standard_output(o->save) ? NULL : o->save};
    int status = o->save ? output_open(&saved) : EXIT_DONE;
    if (status != EXIT_DONE)
        return status;
    c->saved = o->page ? recording->file : saved.file;
    char buffer[100] = "";
    rtssi_text plan = RTSSI_TEXT(buffer);
    if (o->span_ns)
        rtssi_text_add(&plan, "for %g s", (double)o->span_ns / 1e9);
    else
        rtssi_text_add(&plan, "until there is an answer, for %d s at most", MOST_SECONDS);
    say("recording process %lld %s%s; Ctrl-C reports sooner", (long long)o->pid, buffer,
        o->live ? ", with brief pauses to measure live data" : "");
    offer_to_die_first();
    status = capture_run(c);
    if (o->page && o->save)
        copy_to(&saved, recording->file);
    int save_status = output_close(&saved, EXIT_DONE);
    if (status == EXIT_DONE)
        status = print_findings(o, c);
    if (status == EXIT_DONE && o->page) {
        rtssi_print_findings_json(findings->file, &c->findings, &c->recording, c->warnings);
        if (fflush(findings->file) != 0 || fflush(recording->file) != 0)
            status = report_out_of_memory();
    }
    return status == EXIT_DONE ? save_status : status;
}

static int report_on_process(const report_options *o, rtss_options source_options)
{
    static capture c;
    c.span_ns = o->span_ns;
    c.max_pause_ns = !o->live ? 0 : o->max_pause_ns ? o->max_pause_ns : DEFAULT_MAX_PAUSE_NS;
    c.symbols = o->symbols;
    rtssi_room_refusal refusal;
    if (o->page &&
        !rtssi_has_room(page_command.name, page_command.memory_mib * RTSSI_MIB, &refusal)) {
        say("%s", refusal.text);
        return EXIT_BAD_INPUT;
    }
    handover recording = o->page ? new_handover() : (handover){0};
    handover findings = o->page ? new_handover() : (handover){0};
    if (o->page && !(recording.file && findings.file))
        return report_out_of_memory();
    rtss_error error = RTSS_ERROR_INIT;
    if (rtss_open_pid(o->pid, &source_options, &c.source, &error) != RTSS_OK)
        return report_error(&error);
    int status = record(o, &c, &recording, &findings);
    capture_release(&c);
    rtss_close(c.source);
    if (status != EXIT_DONE || !o->page)
        return status;
    alarm(0); /* Ctrl-C has set one, which would end the drawing. */
    const char *const pairs[][2] = {{"-o", o->page}, {"--findings", findings.path}};
    return hand_to_python(&page_command, recording.path, pairs, RTSSI_COUNT(pairs));
}

static int report(const command *cmd, int argc, char **argv)
{
    report_options o = {0};
    rtss_options source_options = DEFAULT_SOURCE_OPTIONS;
    option page = text_option("output", "FILE",
                              "Also write a page of charts, with the Python package", &o.page);
    page.letter = 'o';
    const option table[] = {
        pid_option("pid", "The process to record, or with FILE the one to take from it", &o.pid),
        seconds_option("for", "Record for this long, whatever the answer", &o.span_ns),
        flag_option("live", "Measure live data and what holds it. This pauses the process",
                    &o.live),
        seconds_option("max-pause", "Give up a mark rather than pause for longer (default 5)",
                       &o.max_pause_ns),
        SYMBOLS_OPTION(&o.symbols),
        text_option("save", "FILE", "Keep what was recorded, as JSON lines", &o.save),
        page,
        format_option(formats, &o.format),
        runtime_option(&source_options),
        verbose_option(&source_options),
    };
    operands given = parse_options(cmd, table, RTSSI_COUNT(table), argc, argv);
    int status = check_choice(cmd, &o, given);
    if (status != EXIT_DONE)
        return status;
    return given.count ? report_on_file(&o, given.words[0]) : report_on_process(&o, source_options);
}

const command report_command = {
    .name = "report",
    .summary = "Say what is wrong with a program, and in which code",
    .help = "Usage: rtsstats report FILE [OPTION...]\n"
            "       rtsstats report --pid PID [OPTION...]\n"
            "\n"
            "Say whether a program is stuck, leaks, nears a limit or is slow, and name the code.\n"
            "It records for 30 to 60 s, until there is an answer. Only --live pauses the process,\n"
            "for about a thirtieth of that time. A FILE is from --save, `watch` or `run`.\n"
            "Formats: table (the default), json.\n"
            "\n"
            "Examples:\n"
            "  rtsstats report --pid 4242\n"
            "  rtsstats report --pid 4242 --live --save recording.jsonl\n"
            "  rtsstats report recording.jsonl -o report.html\n",
    .run = report,
    .memory_mib = 3,
};
