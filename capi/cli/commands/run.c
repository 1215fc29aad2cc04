/* SPDX-License-Identifier: BSD-3-Clause */
#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "run/reporter.h"
#include "run/tracer.h"
#include "source.h"
#include "source/runtime.h"

/* Without tracing, the last sample is all there is. */
#define BLIND_INTERVAL_NS (5 * RTSSI_MS)

/* How long output may still take once the command has ended, before a signal can end `run`. */
#define OUTPUT_GRACE_NS (2 * RTSSI_SECOND)

typedef struct run_options {
    rtss_options source;
    int64_t interval_ns; /* 0 for only the totals. */
    const char *process; /* NULL if not given. */
    report report;
} run_options;

static int take_condition(const command *cmd, const option *self, const char *value)
{
    report *r = self->target;
    const char *fault = r->condition_count < MAX_CONDITIONS
                            ? rtssi_condition_parse(value, &r->conditions[r->condition_count++])
                            : "there are more than 64";
    return fault ? usage_error(cmd, "'%s' is refused as a condition: %s", value, fault) : EXIT_DONE;
}

static bool ask_for_timing(const rtssi_launch *launch)
{
    const char *theirs = getenv(launch->timing_variable);
    char *flags;
    if (asprintf(&flags, "%s %s", launch->timing_flag, theirs ? theirs : "") < 0)
        return false;
    bool is_set = setenv(launch->timing_variable, flags, 1) == 0;
    free(flags);
    return is_set;
}

static bool prepare_environment(bool timing)
{
    for (const rtssi_runtime *const *runtime = rtssi_runtimes; *runtime; runtime++) {
        const rtssi_launch *launch = &(*runtime)->launch;
        for (const char *const *setting = launch->environment; setting && *setting; setting++)
            if (putenv((char *)*setting) != 0)
                return false;
        if (timing && launch->timing_variable && !ask_for_timing(launch))
            return false;
    }
    return true;
}

typedef struct session {
    tracer tracer;
    family family;
    reporter reporter;
    outcome outcome;
} session;

static void update_family(session *s, trace_event event, bool is_blind)
{
    if (event.kind == TRACE_THREAD)
        family_thread(&s->family, event.pid);
    if (event.kind == TRACE_EXITING)
        family_exiting(&s->family, event.pid, event.is_leader, event.status);
    if (event.kind == TRACE_EXEC || (is_blind && !s->outcome.has_started))
        family_exec(&s->family, is_blind ? s->tracer.root : event.pid);
    s->outcome.has_started |= event.kind == TRACE_EXEC || (is_blind && s->family.count > 0);
}

/* Returns the command's status, as from wait(2). */
static int follow(session *s, int64_t interval)
{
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
            reporter_add_sample(&s->reporter, &sample);
        if (is_due)
            record_at = now + interval - (now - start) % interval;
    }
}

/* Have the outcome reported, and return the exit status. Output that is stuck may be given up. */
static int finish(session *s)
{
    int ended = s->outcome.status;
    reporter_add_outcome(&s->reporter, &s->outcome);
    if (!tracer_linger(&s->tracer, &s->reporter.is_done,
                       rtssi_clock(CLOCK_MONOTONIC) + OUTPUT_GRACE_NS)) {
        if (s->tracer.signals.was_asked_to_end)
            _exit(WIFSIGNALED(ended) ? signals_end_like_command(ended) : EXIT_OWN_FAILURE);
        signals_unblock(&s->tracer.signals);
        tracer_linger(&s->tracer, &s->reporter.is_done, 0);
    }
    int status = reporter_join(&s->reporter);
    return status == EXIT_DONE ? signals_end_like_command(ended) : status;
}

static int run_and_report(run_options *options, char **argv)
{
    session s = {.family = {.options = &options->source, .wanted_name = options->process}};
    if (!prepare_environment(options->report.asked_for_timing) || !tracer_start(&s.tracer, argv) ||
        !reporter_start(&s.reporter, &options->report)) {
        say("cannot start %s: %s", argv[0], strerror(errno));
        return EXIT_OWN_FAILURE;
    }
    s.outcome =
        (outcome){.family = &s.family, .command = s.tracer.root, .trace_refusal = s.tracer.refusal};
    tracer_release(&s.tracer);
    s.outcome.status = follow(&s, options->interval_ns);
    family_finish(&s.family);
    return finish(&s);
}

static int run(const command *cmd, int argc, char **argv)
{
    run_options options = {.source = DEFAULT_SOURCE_OPTIONS};
    sample_writer *writer = &options.report.writer;
    const option table[] = {
        SAMPLE_OPTIONS(writer),
        seconds_option("interval", "The time between samples", &options.interval_ns),
        {.name = "fail-if",
         .value_name = "CONDITION",
         .help = "Exit 122 if it holds; may be repeated",
         .take = take_condition,
         .target = &options.report},
        flag_option("timing", "Turn GHC's timing on, with GHCRTS=-T",
                    &options.report.asked_for_timing),
        text_option("process", "NAME", "Report the process with this name", &options.process),
        SOURCE_OPTIONS(&options.source),
    };
    operands given = parse_options(cmd, table, RTSSI_COUNT(table), argc, argv);
    if (given.count == 0)
        return usage_error(cmd, "give the command to run");
    if (samples_prepare(writer, cmd,
                        options.interval_ns ? rtssi_format_row : rtssi_format_totals) != EXIT_DONE)
        return EXIT_OWN_FAILURE;
    if (!writer->shows_os_fields && options.report.condition_count == 0)
        drop_os_fields(&options.source);
    writer->out.file = writer->out.path ? NULL : stderr;
    writer->has_hinted = true;
    return run_and_report(&options, given.words);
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
