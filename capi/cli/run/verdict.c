/* SPDX-License-Identifier: BSD-3-Clause */
#include "run/verdict.h"

#include <inttypes.h>
#include <stdio.h>

#include "format/format.h"
#include "messages.h"

/* The start of a message about one process of several. */
typedef struct subject {
    char text[400];
} subject;

static subject subject_of(const result *process)
{
    subject s;
    (void)snprintf(s.text, sizeof s.text, "%.300s (pid %" PRIu64 "): ", process->command,
                   process->totals.stats.pid);
    return s;
}

/* A condition that is met outweighs one that cannot be judged. */
static int worse(int a, int b)
{
    return a == EXIT_THRESHOLD || b == EXIT_DONE ? a : b;
}

static bool is_peak_of_live_data(const rtss_field *field)
{
    return field->offset == offsetof(rtss_stats, max_live_bytes);
}

static const char *why_unknown(const gate *g, const rtss_field *field, const result *process)
{
    if (!process->totals.is_final)
        return "the totals are partial";
    if (strcmp(field->group, "Operating system") == 0)
        return g->has_os_fields ? "the system does not give the field"
                                : "the field is absent: leave out --no-os-fields";
    if (is_peak_of_live_data(field))
        return "this runtime lacks the field: use process_peak_rss_bytes";
    const rtssi_launch *launch = &process->runtime->launch;
    if (field->unit != RTSS_UNIT_NS || RTSS_HAS(&process->totals.stats, times_at) ||
        !launch->timing_variable)
        return "this runtime lacks the field";
    return g->asked_for_timing ? launch->timing_was_ignored : "the field is absent: add --timing";
}

/* A figure that never falls and is over its limit stays there, so partial totals can prove that. */
static bool holds_for_good(const rtssi_condition *condition, const rtss_stats *stats)
{
    uint32_t kind = condition->field->kind;
    bool holds;
    return (kind == RTSS_KIND_COUNTER || kind == RTSS_KIND_MAXIMUM) && condition->if_above &&
           !condition->if_below && rtssi_condition_test(condition, stats, &holds) == RTSS_OK &&
           holds;
}

static int judge(const gate *g, const result *process, const char *who, bool is_explained)
{
    const reading *r = &process->totals;
    int verdict = EXIT_DONE;
    for (size_t i = 0; i < g->conditions.count; i++) {
        const rtssi_condition *condition = &g->conditions.items[i];
        bool holds;
        rtssi_cell value;
        if ((!r->is_final && !holds_for_good(condition, &r->stats)) ||
            rtssi_condition_test(condition, &r->stats, &holds) != RTSS_OK) {
            if (!is_explained)
                say("%scannot judge '%s', as %s", who, condition->text,
                    why_unknown(g, condition->field, process));
            verdict = worse(verdict, EXIT_OWN_FAILURE);
        } else if (holds && rtssi_cell_exact(&r->stats, condition->field, &value)) {
            say("%sfailed: %s, for it is %s%s", who, condition->text,
                r->is_final ? "" : "at least ", value.text);
            verdict = EXIT_THRESHOLD;
        }
    }
    return verdict;
}

/* Returns whether there was a reason to. */
static bool warn_of_sampled_peak(const gate *g, const result *process)
{
    for (size_t i = 0; i < g->conditions.count; i++) {
        if (!is_peak_of_live_data(g->conditions.items[i].field) ||
            !RTSS_HAS(&process->totals.stats, max_live_bytes))
            continue;
        const char *remedy = process->runtime->hints.misses_peak;
        say("max_live_bytes is sampled only at major GCs, and can miss a peak between two: %s",
            remedy ? remedy : "add a condition on process_peak_rss_bytes");
        return true;
    }
    return false;
}

/* NULL if it was read at its exit. */
static const char *why_not_read(const result *process)
{
    if (process->ending == REPLACED)
        return "it replaced itself by exec, which leaves no totals: start the other program as a "
               "child, or choose one with --process";
    if (process->ending == LEFT_RUNNING)
        return "it still ran when the command ended: make the command wait for it, or choose "
               "another with --process";
    if (process->was_read)
        return NULL;
    return process->refusal.status != RTSS_OK ? process->refusal.message
                                              : "it ended before its runtime had started";
}

static int verdict_on_one(const gate *g, const result *process, bool is_alone, bool *has_warned)
{
    subject who = is_alone ? (subject){""} : subject_of(process);
    const char *cause = why_not_read(process);
    if (!*has_warned)
        *has_warned = warn_of_sampled_peak(g, process);
    int verdict = judge(g, process, who.text, cause != NULL);
    if (!cause || verdict == EXIT_THRESHOLD)
        return verdict;
    say("%scannot be judged, as %s", subject_of(process).text, cause);
    return EXIT_OWN_FAILURE;
}

int verdict_on(const gate *g, const results *all)
{
    if (!all->judges_each)
        return EXIT_DONE;
    int verdict = EXIT_DONE;
    bool has_warned = false;
    /* Without --each a build tool may be what is reported, and is then judged too. */
    const result *reported = all->is_each ? NULL : &all->last.chosen;
    for (size_t i = 0; i < all->kept_count; i++)
        if (!reported || all->kept[i].totals.serial != reported->totals.serial)
            verdict = worse(verdict, verdict_on_one(g, &all->kept[i], false, &has_warned));
    return reported ? worse(verdict, verdict_on_one(g, reported, true, &has_warned)) : verdict;
}
