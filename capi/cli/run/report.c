/* SPDX-License-Identifier: BSD-3-Clause */
#include "run/report.h"

#include <inttypes.h>
#include <sys/wait.h>

/* A recording is of one process, and which is reported shows only as the others end. */
static void keep_to_one_process(report *r, const reading *sample)
{
    if (!r->has_written || sample->serial == r->written.serial)
        return;
    bool was_emptied = output_empty(&r->writer.out);
    if (!r->is_quiet)
        say("the recording %s %s (pid %" PRIu64 "): --process %s records the earlier process",
            was_emptied ? "starts again with" : "goes on with", sample->name, sample->stats.pid,
            r->written.name);
}

static void write_sample(report *r, const reading *sample, const rtssi_labels *labels)
{
    rtssi_sample formatted = {.stats = &sample->stats,
                              .runtime_version = sample->version[0] ? sample->version : NULL,
                              .previous = r->has_written ? &r->written.stats : NULL,
                              .last = r->has_written ? &r->written.stats : NULL,
                              .labels = r->is_labelled ? labels : NULL,
                              .is_of_run = true,
                              .is_partial = !sample->is_final};
    if (r->output_status == EXIT_DONE)
        r->output_status = samples_write(&r->writer, &formatted);
    r->written = *sample;
    r->has_written = true;
}

void report_sample(report *r, const reading *sample)
{
    keep_to_one_process(r, sample);
    write_sample(r, sample, &(rtssi_labels){.name = r->name});
}

static void write_totals(report *r, const result *process, bool is_each)
{
    /* A name that stands for one process is all that identifies it, so its command may change. */
    rtssi_labels labels = {.name = r->name,
                           .command = is_each || !r->name ? process->command : NULL,
                           .has_exit_status = process->ending == EXITED,
                           .exit_status = WIFEXITED(process->status) ? WEXITSTATUS(process->status)
                                                                     : -WTERMSIG(process->status)};
    write_sample(r, &process->totals, &labels);
}

static void say_whose(const report *r, const outcome *run)
{
    const choice *last = &run->results->last;
    const reading *totals = &last->chosen.totals;
    if (last->candidates > 1)
        say("reporting %s (pid %" PRIu64 "), one of %zu processes with statistics: --process NAME "
            "chooses another, and --each all",
            totals->name, totals->stats.pid, last->candidates);
    else if (totals->stats.pid != (uint64_t)run->command || !r->writer.out.path)
        say("reporting %s (pid %" PRIu64 ")", totals->name, totals->stats.pid);
    if (run->trace_refusal)
        say("the totals are partial, because tracing is forbidden (%s): allow ptrace, and do not "
            "run this under a debugger",
            strerror(run->trace_refusal));
    else if (!totals->is_final)
        say("the totals are partial, because the runtime did not shut down: they date from its "
            "last GC; let the program return from main");
}

static const char *names_in(const name_list *list)
{
    return list->text + strlen(", ");
}

static void say_who_is_unseen(const results *all)
{
    if (all->unseen.count > 0)
        say("warning: these showed no statistics, but still run or may not be looked into, so "
            "what they do is not judged: %s",
            names_in(&all->unseen));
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

static void explain_absence(const outcome *run)
{
    const results *all = run->results;
    if (all->has_failed_build)
        say("the build failed, so there are no totals: --process NAME reports a build tool itself");
    else if (all->is_each && all->left_aside.count > 0)
        say("only build tools had statistics (%s): --process NAME reports one",
            names_in(&all->left_aside));
    else if (all->refusal.status != RTSS_OK)
        say("%s", all->refusal.message);
    else if (run->trace_refusal)
        say("no statistics were seen, and tracing is forbidden (%s): allow ptrace",
            strerror(run->trace_refusal));
    else
        say_what_to_run(all->wanted_name);
}

static int report_last(report *r, const outcome *run)
{
    if (!r->is_quiet)
        say_whose(r, run);
    keep_to_one_process(r, &run->results->last.chosen.totals);
    write_totals(r, &run->results->last.chosen, false);
    if (samples_close(&r->writer, r->output_status) != EXIT_DONE)
        return EXIT_OWN_FAILURE;
    if (!r->is_quiet && run->results->judges_each)
        say_who_is_unseen(run->results);
    return verdict_on(&r->gate, run->results);
}

static int report_each(report *r, const results *all)
{
    for (size_t i = 0; i < all->kept_count; i++)
        write_totals(r, &all->kept[i], true);
    if (samples_close(&r->writer, r->output_status) != EXIT_DONE)
        return EXIT_OWN_FAILURE;
    if (!r->is_quiet && all->left_aside.count > 0)
        say("left aside as build tools or wrappers, unless --process names one: %s",
            names_in(&all->left_aside));
    if (!r->is_quiet)
        say_who_is_unseen(all);
    return verdict_on(&r->gate, all);
}

int report_outcome(report *r, const outcome *run)
{
    const results *all = run->results;
    int ended = run->status;
    bool has_failed = !WIFEXITED(ended) || WEXITSTATUS(ended) != 0;
    if (all->lacked_memory) {
        report_out_of_memory();
        return EXIT_OWN_FAILURE;
    }
    if (all->is_each && run->trace_refusal) {
        say("--each cannot see the processes, because tracing is forbidden (%s): allow ptrace, and "
            "do not run this under a debugger",
            strerror(run->trace_refusal));
        return EXIT_OWN_FAILURE;
    }
    if (all->is_each ? all->kept_count == 0 : !all->last.is_made) {
        if (run->has_started || !has_failed)
            explain_absence(run);
        return has_failed ? EXIT_DONE : EXIT_OWN_FAILURE;
    }
    int status = all->is_each ? report_each(r, all) : report_last(r, run);
    if (status != EXIT_DONE && has_failed)
        say("the command failed too, with %s %d", WIFEXITED(ended) ? "status" : "signal",
            WIFEXITED(ended) ? WEXITSTATUS(ended) : WTERMSIG(ended));
    return status;
}
