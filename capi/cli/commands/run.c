/* SPDX-License-Identifier: BSD-3-Clause */
#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "run/family.h"
#include "run/reporter.h"
#include "run/tracer.h"
#include "source.h"
#include "source/runtime.h"

/* Without tracing, the last sample is all there is. */
#define BLIND_INTERVAL_NS (5 * RTSSI_MS)

/* How long output may still take once the command has ended, before a signal can end `run`. */
#define OUTPUT_GRACE_NS (2 * RTSSI_SECOND)

/* How often to look for what an exec would hide from a condition. */
#define SURVEY_INTERVAL_NS (20 * RTSSI_MS)

/* How long a condition waits for what the command leaves behind, which may not have called exec
 * yet. */
#define STRAGGLER_GRACE_NS RTSSI_SECOND

#define MAX_NAME 1000

typedef struct run_options {
    rtss_options source;
    int64_t interval_ns; /* 0 for only the totals. */
    const char *process; /* NULL if not given. */
    bool is_each;
    report report;
} run_options;

static int take_condition(const command *cmd, const option *self, const char *value)
{
    conditions *all = self->target;
    const char *fault = all->count < MAX_CONDITIONS
                            ? rtssi_condition_parse(value, &all->items[all->count++])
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
    results results;
    reporter reporter;
    outcome outcome;
} session;

static void update_family(session *s, trace_event event, bool is_blind)
{
    if (event.kind == TRACE_FORKED)
        family_fork(&s->family, event.pid);
    if (event.kind == TRACE_VFORKED)
        family_vfork(&s->family, event.pid);
    if (event.kind == TRACE_THREAD)
        family_thread(&s->family, event.pid);
    if (event.kind == TRACE_EXITING)
        family_exiting(&s->family, event.pid, event.is_leader, event.status);
    if (event.kind == TRACE_EXEC || (is_blind && !s->outcome.has_started))
        family_exec(&s->family, is_blind ? s->tracer.root : event.pid);
    s->outcome.has_started |= event.kind == TRACE_EXEC || (is_blind && s->family.count > 0);
}

/* 0 stands for never. */
static int64_t sooner(int64_t a, int64_t b)
{
    return a && b ? RTSSI_MIN(a, b) : a + b;
}

/* Returns the command's status, as from wait(2). */
static int follow(session *s, int64_t interval)
{
    int64_t start = rtssi_clock(CLOCK_MONOTONIC);
    int64_t record_at = interval ? start + interval : 0;
    bool is_blind = s->tracer.refusal != 0;
    int64_t survey_at = s->results.judges_each ? start + SURVEY_INTERVAL_NS : 0;
    for (;;) {
        int64_t deadline = is_blind ? rtssi_clock(CLOCK_MONOTONIC) + BLIND_INTERVAL_NS
                                    : sooner(record_at, survey_at);
        trace_event event = tracer_next(&s->tracer, deadline);
        if (event.kind == TRACE_ENDED)
            return event.status;
        update_family(s, event, is_blind);

        int64_t now = rtssi_clock(CLOCK_MONOTONIC);
        bool is_due = interval && now >= record_at;
        reading sample;
        if (survey_at && now >= survey_at) {
            family_survey(&s->family);
            survey_at = now + SURVEY_INTERVAL_NS;
        }
        if ((is_due || is_blind) && family_sample(&s->family, &sample) && is_due)
            reporter_add_sample(&s->reporter, &sample);
        if (is_due)
            record_at = now + interval - (now - start) % interval;
    }
}

static void follow_stragglers(session *s)
{
    int64_t deadline = rtssi_clock(CLOCK_MONOTONIC) + STRAGGLER_GRACE_NS;
    while (rtssi_clock(CLOCK_MONOTONIC) < deadline) {
        trace_event event = tracer_next(&s->tracer, deadline);
        if (event.kind == TRACE_DESERTED)
            return;
        update_family(s, event, false);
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
    results_free(&s->results);
    return status == EXIT_DONE ? signals_end_like_command(ended) : status;
}

static int run_and_report(run_options *options, char **argv)
{
    session s = {
        .family = {.options = &options->source, .results = &s.results},
        .results = {.wanted_name = options->process,
                    .is_each = options->is_each,
                    .judges_each = options->is_each || options->report.gate.conditions.count > 0}};
    if (!prepare_environment(options->report.gate.asked_for_timing) ||
        !tracer_start(&s.tracer, argv) || !reporter_start(&s.reporter, &options->report)) {
        say("cannot start %s: %s", argv[0], strerror(errno));
        return EXIT_OWN_FAILURE;
    }
    s.outcome = (outcome){
        .results = &s.results, .command = s.tracer.root, .trace_refusal = s.tracer.refusal};
    s.family.root = s.tracer.root;
    s.tracer.tells_forks = s.results.judges_each;
    tracer_release(&s.tracer);
    s.outcome.status = follow(&s, options->interval_ns);
    if (s.results.judges_each && !s.tracer.refusal)
        follow_stragglers(&s);
    family_finish(&s.family, !s.tracer.refusal);
    return finish(&s);
}

/* Check the options that shape the output, and choose its format. Returns an exit status. */
static int prepare_output(const command *cmd, run_options *options)
{
    report *r = &options->report;
    sample_writer *writer = &r->writer;
    if (options->interval_ns && (options->is_each || writer->out.appends))
        return usage_error(cmd, "--interval records one process in a file of its own, so it goes "
                                "with neither --each nor --append");
    if (writer->out.appends && !writer->out.path)
        return usage_error(cmd, "--append needs -o FILE");
    if (r->name && (r->name[0] == '\0' || strlen(r->name) > MAX_NAME))
        return usage_error(cmd, "--name takes from 1 to %d bytes", MAX_NAME);

    rtssi_formatter *table = options->interval_ns ? rtssi_format_row : rtssi_format_totals;
    if (options->is_each)
        table = rtssi_format_result_row;
    if (samples_prepare(writer, cmd, table) != EXIT_DONE)
        return EXIT_OWN_FAILURE;
    r->is_labelled = options->is_each || r->name || writer->out.appends;
    bool is_data = writer->formatter == rtssi_format_json || writer->formatter == rtssi_format_csv;
    if (writer->out.appends && !is_data)
        return usage_error(cmd, "--append goes with the formats json and csv");
    if (r->is_labelled && !is_data && writer->formatter != table)
        return usage_error(cmd, "--each and --name go with the formats table, json and csv");
    writer->out.file = writer->out.path ? NULL : stderr;
    writer->has_hinted = true;
    return EXIT_DONE;
}

static int run(const command *cmd, int argc, char **argv)
{
    run_options options = {.source = DEFAULT_SOURCE_OPTIONS};
    sample_writer *writer = &options.report.writer;
    gate *asked = &options.report.gate;
    const option table[] = {
        SAMPLE_OPTIONS(writer),
        seconds_option("interval", "The time between samples", &options.interval_ns),
        {.name = "fail-if",
         .value_name = "CONDITION",
         .help = "Exit 122 if any process meets it; may be repeated",
         .take = take_condition,
         .target = &asked->conditions},
        flag_option("timing", "Turn GHC's timing on, with GHCRTS=-T", &asked->asked_for_timing),
        text_option("process", "NAME", "Take only the processes with this name", &options.process),
        flag_option("each", "Report every process, not only the last", &options.is_each),
        text_option("name", "NAME", "Give the result a name, for compare", &options.report.name),
        flag_option("append", "Add to the file of -o, even from parallel jobs",
                    &writer->out.appends),
        flag_option("quiet", "Do not say which processes are reported", &options.report.is_quiet),
        SOURCE_OPTIONS(&options.source),
    };
    operands given = parse_options(cmd, table, RTSSI_COUNT(table), argc, argv);
    if (given.count == 0)
        return usage_error(cmd, "give the command to run");
    if (prepare_output(cmd, &options) != EXIT_DONE)
        return EXIT_OWN_FAILURE;
    if (!writer->shows_os_fields && asked->conditions.count == 0)
        drop_os_fields(&options.source);
    asked->has_os_fields = options.source.flags & RTSS_OPEN_OS_FIELDS;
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
        "  rtsstats run --each --fail-if 'allocated_bytes > 2GiB' -- cabal bench\n"
        "  rtsstats run --each --name parser --append -o new.jsonl -- ./bench parser\n",
    .takes_a_command = true,
    .run = run,
    .usage_status = EXIT_OWN_FAILURE,
};
