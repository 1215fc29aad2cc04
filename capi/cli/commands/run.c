/* SPDX-License-Identifier: BSD-3-Clause */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "format/condition.h"
#include "run/family.h"
#include "run/tracer.h"
#include "samples.h"
#include "source.h"

#define EXIT_THRESHOLD 122
#define EXIT_OWN_FAILURE 125
/* Without tracing, the last sample is all there is. */
#define BLIND_INTERVAL_NS (5 * RTSSI_MS)

#define MAX_CONDITIONS 64

typedef struct run_options {
    rtss_options source;
    int64_t interval_ns; /* 0 for only the totals. */
    const char *process; /* NULL if not given. */
    bool timing;
    rtssi_condition conditions[MAX_CONDITIONS];
    size_t condition_count;
} run_options;

static int take_condition(const command *cmd, const option *self, const char *value)
{
    run_options *options = self->target;
    const char *fault =
        options->condition_count < MAX_CONDITIONS
            ? rtssi_condition_parse(value, &options->conditions[options->condition_count++])
            : "there are more than 64";
    return fault ? usage_error(cmd, "'%s' is refused as a condition: %s", value, fault) : EXIT_DONE;
}

static bool prepare_environment(const run_options *options)
{
    const char *theirs = getenv("GHCRTS");
    char *flags = NULL;
    bool set = setenv("RTSSTATS_EXPORT", "1", 1) == 0 && setenv("RTSSTATS_KEEP", "1", 1) == 0 &&
               (!options->timing || (asprintf(&flags, "-T %s", theirs ? theirs : "") >= 0 &&
                                     setenv("GHCRTS", flags, 1) == 0));
    free(flags);
    return set;
}

static int write_reading(sample_writer *writer, const reading *r, const rtss_stats *previous)
{
    return samples_write(writer,
                         &(rtssi_sample){.stats = &r->stats,
                                         .runtime_version = r->version[0] ? r->version : NULL,
                                         .previous = previous,
                                         .is_of_run = true,
                                         .is_partial = !r->is_final});
}

typedef struct session {
    const run_options *options;
    tracer tracer;
    family family;
    sample_writer writer;
    int output_status;
    bool has_written, has_started;
    rtss_stats written;
} session;

static void record(session *s, const reading *r)
{
    if (s->output_status == EXIT_DONE)
        s->output_status = write_reading(&s->writer, r, s->has_written ? &s->written : NULL);
    s->written = r->stats;
    s->has_written = true;
}

static void update_family(session *s, trace_event event, bool is_blind)
{
    if (event.kind == TRACE_THREAD)
        family_thread(&s->family, event.pid);
    if (event.kind == TRACE_EXITING)
        family_exiting(&s->family, event.pid, event.is_leader, event.status);
    if (event.kind == TRACE_EXEC || (is_blind && !s->has_started))
        family_exec(&s->family, is_blind ? s->tracer.root : event.pid);
    s->has_started |= event.kind == TRACE_EXEC || (is_blind && s->family.count > 0);
}

/* Returns the command's status, as from wait(2). */
static int follow(session *s)
{
    int64_t interval = s->options->interval_ns;
    int64_t start = rtssi_clock(CLOCK_MONOTONIC);
    int64_t record_at = interval ? start + interval : 0;
    bool is_blind = s->tracer.refusal != 0;
    for (;;) {
        int64_t deadline = is_blind ? rtssi_clock(CLOCK_MONOTONIC) + BLIND_INTERVAL_NS : record_at;
        trace_event event = tracer_next(&s->tracer, deadline);
        if (event.kind == TRACE_ENDED)
            return event.status;
        update_family(s, event, is_blind);

        int64_t now = rtssi_clock(CLOCK_MONOTONIC);
        bool is_due = interval && now >= record_at;
        reading sample;
        if ((is_due || is_blind) && family_sample(&s->family, &sample) && is_due)
            record(s, &sample);
        if (is_due)
            record_at = now + interval - (now - start) % interval;
    }
}

static void say_whose(const session *s)
{
    const reading *r = &s->family.choice;
    if (s->family.runtimes > 1)
        say("reporting %s (pid %" PRIu64 "), one of %zu processes with statistics: --process NAME "
            "chooses another",
            r->name, r->stats.pid, s->family.runtimes);
    else if (r->stats.pid != (uint64_t)s->tracer.root || !s->writer.out.path)
        say("reporting %s (pid %" PRIu64 ")", r->name, r->stats.pid);
    if (s->tracer.refusal)
        say("the totals are partial, because tracing is forbidden (%s): allow ptrace, and do not "
            "run this under a debugger",
            strerror(s->tracer.refusal));
    else if (!r->is_final)
        say("the totals are partial, because the runtime did not shut down: they date from its "
            "last GC; let the program return from main");
}

static int explain_absence(const session *s)
{
    if (s->family.refusal.status != RTSS_OK)
        say("%s", s->family.refusal.message);
    else if (s->tracer.refusal)
        say("no statistics were seen, and tracing is forbidden (%s): allow ptrace",
            strerror(s->tracer.refusal));
    else
        say("no process of the command%s%s had statistics: run a GHC program, poly --exportstats, "
            "or one with a recorder",
            s->options->process ? " named " : "", s->options->process ? s->options->process : "");
    return EXIT_OWN_FAILURE;
}

static const char *why_unknown(const run_options *options, const rtss_field *field,
                               const reading *r)
{
    if (!r->is_final)
        return "the totals are partial";
    if (strcmp(field->group, "Operating system") == 0)
        return options->source.flags & RTSS_OPEN_OS_FIELDS
                   ? "the system does not give the field"
                   : "the field is absent: leave out --no-os-fields";
    if (field->unit != RTSS_UNIT_NS || RTSS_HAS(&r->stats, times_at) ||
        r->stats.runtime != RTSS_RUNTIME_GHC)
        return "this runtime lacks the field";
    return options->timing ? "the program ignores GHCRTS: link it with -with-rtsopts=-T"
                           : "the field is absent: add --timing";
}

/* A condition that is met outweighs one that cannot be judged. */
static int judge(const run_options *options, const reading *r)
{
    int verdict = EXIT_DONE;
    for (size_t i = 0; i < options->condition_count; i++) {
        const rtssi_condition *condition = &options->conditions[i];
        bool holds;
        rtssi_cell value;
        if (!r->is_final || rtssi_condition_test(condition, &r->stats, &holds) != RTSS_OK) {
            say("cannot judge '%s', as %s", condition->text,
                why_unknown(options, condition->field, r));
            verdict = verdict == EXIT_DONE ? EXIT_OWN_FAILURE : verdict;
        } else if (holds && rtssi_cell_exact(&r->stats, condition->field, &value)) {
            say("failed: %s, for it is %s", condition->text, value.text);
            verdict = EXIT_THRESHOLD;
        }
    }
    return verdict;
}

static int run(const command *cmd, int argc, char **argv)
{
    run_options options = {.source = DEFAULT_SOURCE_OPTIONS};
    session s = {.options = &options};
    const option table[] = {
        SAMPLE_OPTIONS(&s.writer),
        seconds_option("interval", "The time between samples", &options.interval_ns),
        {.name = "fail-if",
         .value_name = "CONDITION",
         .help = "Exit 122 if it holds; may be repeated",
         .take = take_condition,
         .target = &options},
        flag_option("timing", "Turn GHC's timing on, with GHCRTS=-T", &options.timing),
        text_option("process", "NAME", "Report the process with this name", &options.process),
        SOURCE_OPTIONS(&options.source),
    };
    operands given = parse_options(cmd, table, RTSSI_COUNT(table), argc, argv);
    if (given.count == 0)
        return usage_error(cmd, "give the command to run");
    int status = samples_prepare(&s.writer, cmd,
                                 options.interval_ns ? rtssi_format_row : rtssi_format_totals);
    if (!s.writer.shows_os_fields && options.condition_count == 0)
        drop_os_fields(&options.source);
    s.family = (family){.options = &options.source, .wanted_name = options.process};
    if (status != EXIT_DONE)
        return status;
    s.writer.out.file = s.writer.out.path ? NULL : stderr;
    s.writer.has_hinted = true;
    if (!prepare_environment(&options) || !tracer_start(&s.tracer, given.words)) {
        say("cannot start %s: %s", given.words[0], strerror(errno));
        return EXIT_OWN_FAILURE;
    }

    int ended = follow(&s);
    family_finish(&s.family);
    bool has_failed = !WIFEXITED(ended) || WEXITSTATUS(ended) != 0;
    if (!s.family.has_choice) {
        status = s.has_started || !has_failed ? explain_absence(&s) : EXIT_DONE;
        return has_failed ? tracer_imitate(ended) : status;
    }
    say_whose(&s);
    record(&s, &s.family.choice);
    if (samples_close(&s.writer, s.output_status) != EXIT_DONE)
        return EXIT_OWN_FAILURE;
    status = judge(&options, &s.family.choice);
    if (status != EXIT_DONE && has_failed)
        say("the command failed too, with %s %d", WIFEXITED(ended) ? "status" : "signal",
            WIFEXITED(ended) ? WEXITSTATUS(ended) : WTERMSIG(ended));
    return status == EXIT_DONE ? tracer_imitate(ended) : status;
}

const command run_command = {
    .name = "run",
    .summary = "Run a command and report its final totals, like time for the heap",
    .help =
        "Usage: rtsstats run [OPTION...] -- COMMAND [ARGUMENT...]\n"
        "\n"
        "Run a command, and report its final totals on standard error or to a file.\n"
        "Formats: table (the default), json, csv, prometheus, isabelle, gcstats.\n"
        "With -o the default is json, or csv for a name that ends in .csv.\n"
        "With --interval, samples are recorded on the way.\n"
        "\n"
        "Exit status: the command's own; but 122 if a condition is met, and 125 if one cannot be\n"
        "judged or rtsstats itself fails.\n"
        "\n"
        "Examples:\n"
        "  rtsstats run -- pandoc big.md -o big.html\n"
        "  rtsstats run --fail-if 'allocated_bytes > 2GiB' -- cabal run bench\n",
    .takes_a_command = true,
    .run = run,
    .usage_status = EXIT_OWN_FAILURE,
};
