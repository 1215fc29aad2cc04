/* SPDX-License-Identifier: BSD-3-Clause */
#include "run/report.h"

#include <inttypes.h>
#include <sys/wait.h>

#include "source/runtime.h"

void report_sample(report *r, const reading *sample)
{
    rtssi_sample formatted = {.stats = &sample->stats,
                              .runtime_version = sample->version[0] ? sample->version : NULL,
                              .previous = r->has_written ? &r->written : NULL,
                              .is_of_run = true,
                              .is_partial = !sample->is_final};
    if (r->output_status == EXIT_DONE)
        r->output_status = samples_write(&r->writer, &formatted);
    r->written = sample->stats;
    r->has_written = true;
}

static void say_whose(const outcome *result, bool writes_to_file)
{
    const reading *r = &result->family->choice;
    if (result->family->runtimes > 1)
        say("reporting %s (pid %" PRIu64 "), one of %zu processes with statistics: --process NAME "
            "chooses another",
            r->name, r->stats.pid, result->family->runtimes);
    else if (r->stats.pid != (uint64_t)result->command || !writes_to_file)
        say("reporting %s (pid %" PRIu64 ")", r->name, r->stats.pid);
    if (result->trace_refusal)
        say("the totals are partial, because tracing is forbidden (%s): allow ptrace, and do not "
            "run this under a debugger",
            strerror(result->trace_refusal));
    else if (!r->is_final)
        say("the totals are partial, because the runtime did not shut down: they date from its "
            "last GC; let the program return from main");
}

static void say_what_to_run(const char *name)
{
    char buffer[256] = "";
    rtssi_text choices = RTSSI_TEXT(buffer);
    const rtssi_runtime *runtime;
    for (uint64_t code = 1; (runtime = rtssi_runtime_of(code)); code++)
        if (runtime->launch.how)
            rtssi_text_add(&choices, "%s%s", buffer[0] ? ", or " : "", runtime->launch.how);
    say("no process of the command%s%s had statistics: run %s", name ? " named " : "",
        name ? name : "", buffer);
}

static void explain_absence(const outcome *result)
{
    const char *name = result->family->wanted_name;
    if (result->family->has_failed_build)
        say("the build failed, so there are no totals: --process NAME reports a build tool itself");
    else if (result->family->refusal.status != RTSS_OK)
        say("%s", result->family->refusal.message);
    else if (result->trace_refusal)
        say("no statistics were seen, and tracing is forbidden (%s): allow ptrace",
            strerror(result->trace_refusal));
    else
        say_what_to_run(name);
}

static const char *why_unknown(const rtss_field *field, const family *f, bool asked_for_timing)
{
    const reading *r = &f->choice;
    if (!r->is_final)
        return "the totals are partial";
    if (strcmp(field->group, "Operating system") == 0)
        return f->options->flags & RTSS_OPEN_OS_FIELDS
                   ? "the system does not give the field"
                   : "the field is absent: leave out --no-os-fields";
    const rtssi_launch *launch = &rtssi_runtime_of(r->stats.runtime)->launch;
    if (field->unit != RTSS_UNIT_NS || RTSS_HAS(&r->stats, times_at) || !launch->timing_variable)
        return "this runtime lacks the field";
    return asked_for_timing ? launch->timing_was_ignored
                            : "the field is absent: add --timing";
}

/* A condition that is met outweighs one that cannot be judged. */
static int judge(const report *asked, const family *f)
{
    const reading *r = &f->choice;
    int verdict = EXIT_DONE;
    for (size_t i = 0; i < asked->condition_count; i++) {
        const rtssi_condition *condition = &asked->conditions[i];
        bool holds;
        rtssi_cell value;
        if (!r->is_final || rtssi_condition_test(condition, &r->stats, &holds) != RTSS_OK) {
            say("cannot judge '%s', as %s", condition->text,
                why_unknown(condition->field, f, asked->asked_for_timing));
            verdict = verdict == EXIT_DONE ? EXIT_OWN_FAILURE : verdict;
        } else if (holds && rtssi_cell_exact(&r->stats, condition->field, &value)) {
            say("failed: %s, for it is %s", condition->text, value.text);
            verdict = EXIT_THRESHOLD;
        }
    }
    return verdict;
}

int report_outcome(report *r, const outcome *result)
{
    int ended = result->status;
    bool has_failed = !WIFEXITED(ended) || WEXITSTATUS(ended) != 0;
    if (!result->family->has_choice) {
        if (result->has_started || !has_failed)
            explain_absence(result);
        return has_failed ? EXIT_DONE : EXIT_OWN_FAILURE;
    }
    say_whose(result, r->writer.out.path != NULL);
    report_sample(r, &result->family->choice);
    if (samples_close(&r->writer, r->output_status) != EXIT_DONE)
        return EXIT_OWN_FAILURE;
    int status = judge(r, result->family);
    if (status != EXIT_DONE && has_failed)
        say("the command failed too, with %s %d", WIFEXITED(ended) ? "status" : "signal",
            WIFEXITED(ended) ? WEXITSTATUS(ended) : WTERMSIG(ended));
    return status;
}
