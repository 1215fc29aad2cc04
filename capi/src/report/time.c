/* SPDX-License-Identifier: BSD-3-Clause */
/* Findings on time: long pauses, much time in GC, and a program that keeps a core busy. */
#include <stdlib.h>

#include "format/tables.h"
#include "report/topics.h"

#define LONG_SECONDS 0.1
#define LEAST_SECONDS 2
#define HEAVY_SHARE 0.3
#define IDLE_SHARE 0.03
#define BUSY_CORES 0.8
/* A program that works half of the time is at work at this many looks once in 64 recordings. */
#define LEAST_LOOKS 6
#define ADVISED_NURSERY (64.0 * RTSSI_MIB)
#define MOST_FUNCTIONS 64

static bool report_pauses(rtssi_report *report)
{
    const rtssi_recording *r = report->r;
    double *least = calloc(2 * r->count, sizeof *least);
    if (!least)
        return false;
    double *most = least + r->count;
    rtssi_pause_bounds(r, least, most);
    size_t at = 0;
    size_t count = 0;
    for (size_t i = 0; i < r->count; i++) {
        at = least[i] > rtssi_or(least[at], 0) ? i : at;
        count += least[i] > LONG_SECONDS;
    }
    if (count > 0) {
        bool is_range = most[at] > 1.25 * least[at];
        rtssi_finding *finding =
            is_range
                ? rtssi_add_finding(report->findings, "long_pauses",
                                    "A pause took between %s and %s.", RTSSI_DURATION(least[at]),
                                    RTSSI_DURATION(most[at]))
                : rtssi_add_finding(report->findings, "long_pauses",
                                    "The longest pause took about %s.", RTSSI_DURATION(least[at]));
        rtssi_add_line(finding, "Seen", "%s into the recording%s.",
                       RTSSI_DURATION(rtssi_seconds_at(r, at)),
                       RTSSI_CHANGE(r, major_gcs, at) > 0 ? ", at a major GC" : "");
        if (count > 1)
            rtssi_add_line(finding, "Also", "At least %zu pauses took over %s.", count,
                           RTSSI_DURATION(LONG_SECONDS));
        if (is_range)
            rtssi_add_line(finding, "Note", "The runtime kept only the total of %.0f GCs.",
                           RTSSI_CHANGE(r, gcs, at));
        rtssi_add_line(finding, "Next", "`rtsstats pauses %s`", report->pid);
    }
    free(least);
    return true;
}

/* The functions with the most samples. A library's samples go to the program's code that called it.
 */
static void add_profile(rtssi_finding *finding, const char *label, const rtssi_timed_table *profile)
{
    struct function {
        rtssi_names name;
        double samples;
    } functions[MOST_FUNCTIONS];
    size_t count = 0;
    for (size_t row = 0; profile && row < rtss_table_row_count(profile->table); row++) {
        finding->code.count = 0;
        rtssi_add_code_of_frames(finding, rtssi_text_in(profile->table, "frames", row), 1);
        size_t same = 0;
        for (; finding->code.count > 0 && same < count; same++) {
            rtssi_names both = functions[same].name;
            rtssi_names_add(&both, finding->code.items[0].text, finding->code.items[0].length);
            if (both.count == 1)
                break;
        }
        if (finding->code.count == 0 || same == MOST_FUNCTIONS)
            continue;
        if (same == count)
            functions[count++] = (struct function){finding->code, 0};
        functions[same].samples += rtssi_amount_in(profile->table, "samples", row);
    }
    finding->code.count = 0;
    char buffer[600] = "";
    rtssi_text line = RTSSI_TEXT(buffer);
    for (size_t shown = 0; shown < 3 && shown < count; shown++) {
        struct function *best = functions;
        for (struct function *each = functions; each < functions + count; each++)
            best = each->samples > best->samples ? each : best;
        double share = best->samples / rtssi_amount_in(profile->table, "total_samples", 0);
        if (!(share >= 0.05))
            break;
        rtssi_names_add(&finding->code, best->name.items[0].text, best->name.items[0].length);
        rtssi_text_add(&line, "%s%.*s %.0f%%", shown ? ", " : "", (int)best->name.items[0].length,
                       best->name.items[0].text, 100 * share);
        best->samples = 0;
    }
    rtssi_add_text(finding, label, buffer);
}

/*
 * A GC copies at most the live data, so a nursery bounds what is copied for a byte allocated. A
 * larger one is advised only if that bound is under half of what is copied now.
 */
static void advise_nursery(const rtssi_report *report, rtssi_finding *finding)
{
    const rtssi_recording *r = report->r;
    double copied_share = RTSSI_RISE(r, copied_bytes) / RTSSI_RISE(r, allocated_bytes);
    if (report->model->advice.larger_nursery && RTSSI_RISE(r, major_gcs) > 0 &&
        RTSSI_LATEST(r, nursery_bytes) <= ADVISED_NURSERY / 4 &&
        RTSSI_LATEST(r, max_live_bytes) / ADVISED_NURSERY < copied_share / 2)
        rtssi_add_line(finding, "Cure",
                       "Little data stays live, so %s would at least halve the copying, for %s on "
                       "each processor.",
                       report->model->advice.larger_nursery, RTSSI_SIZE(ADVISED_NURSERY));
}

/* Whether most major GCs came before they were due, with almost nothing allocated since the last.
 */
static bool has_idle_gcs(const rtssi_recording *r)
{
    double early = 0;
    for (size_t i = 1; i < r->count; i++)
        if (RTSSI_AT(r, old_bytes, i - 1) < 0.9 * RTSSI_AT(r, next_major_gc_bytes, i - 1) &&
            RTSSI_CHANGE(r, gcs, i) <= 2 * RTSSI_CHANGE(r, major_gcs, i))
            early += RTSSI_CHANGE(r, major_gcs, i);
    return early >= 2 && early > RTSSI_RISE(r, major_gcs) / 2 && RTSSI_RISE(r, gcs) < 50 * early;
}

/* A collector that runs beside the program has short pauses, however hard it works. */
static bool report_soft_limit(rtssi_report *report)
{
    const rtssi_recording *r = report->r;
    double limit = RTSSI_LATEST(r, heap_limit_bytes);
    double live = report->growth.latest.value;
    double allocated_per_gc = RTSSI_RISE(r, allocated_bytes) / RTSSI_RISE(r, gcs);
    if (report->model->capacity ||
        !(live > 0.8 * limit && allocated_per_gc < live / 4 && report->cores > 0.1))
        return false;
    rtssi_finding *finding =
        rtssi_add_finding(report->findings, "gc_heavy",
                          "The collector hardly rests, as %s of live data is %s the limit of %s.",
                          RTSSI_SIZE(live), live > limit ? "over" : "near", RTSSI_SIZE(limit));
    rtssi_add_line(finding, "Seen", "%.0f GCs in %s, and the process used %.0f%% of a core.",
                   RTSSI_RISE(r, gcs), RTSSI_DURATION(rtssi_span(r)), 100 * report->cores);
    rtssi_add_text(finding, "Cure", report->model->advice.soft_limit);
    return true;
}

/* By the runtime's own clock if it keeps one. Returns whether the collector is what takes the time.
 */
static bool report_collector(rtssi_report *report)
{
    const rtssi_recording *r = report->r;
    double in_gc = RTSSI_RISE(r, gc_elapsed_ns);
    double share =
        in_gc / rtssi_most(in_gc + RTSSI_RISE(r, mutator_elapsed_ns), 1e9 * rtssi_span(r));
    const char *about = isnan(in_gc) ? "about " : "";
    share = rtssi_or(share, RTSSI_RISE(r, observed_gc_ns) / RTSSI_RISE(r, observed_ns));
    rtssi_finding *finding;
    if (report->model->advice.idle_gc && share > IDLE_SHARE && has_idle_gcs(r)) {
        finding = rtssi_add_finding(report->findings, "idle_gc",
                                    "Idle GCs take %s%.0f%% of the time.", about, 100 * share);
        rtssi_add_line(finding, "Cause",
                       "%.0f major GCs of %s each came before they were due. The runtime starts "
                       "one whenever the program comes to rest, and so can the program itself.",
                       RTSSI_RISE(r, major_gcs), RTSSI_SIZE(report->growth.old_now));
        rtssi_add_text(finding, "Cure", report->model->advice.idle_gc);
        return true;
    }
    if (!(share > HEAVY_SHARE))
        return report_soft_limit(report);
    finding = rtssi_add_finding(report->findings, "gc_heavy", "GC takes %s%.0f%% of the time.",
                                about, 100 * share);
    if (RTSSI_RISE(r, major_gcs) >= 0)
        rtssi_add_line(finding, "Seen", "%.0f GCs in %s, %.0f of them major.", RTSSI_RISE(r, gcs),
                       RTSSI_DURATION(rtssi_span(r)), RTSSI_RISE(r, major_gcs));
    add_profile(finding, "Made by", rtssi_last_table(r, RTSSI_ALLOCATION_PROFILE));
    advise_nursery(report, finding);
    if (report->model->has_marks)
        rtssi_add_line(finding, "Next", "`rtsstats profile %s --allocation`", report->pid);
    return true;
}

static bool has_thread_at_work(const rtss_table *threads)
{
    for (size_t row = 0; row < rtss_table_row_count(threads); row++) {
        const char *state = rtssi_text_in(threads, "state", row);
        if (strcmp(state, "running") == 0 || strcmp(state, "runnable") == 0)
            return true;
    }
    return false;
}

/* The number of looks at the threads if each found one at work, and else 0. */
static size_t looks_without_rest(const rtssi_recording *r)
{
    size_t looks = 0;
    RTSSI_EACH_TABLE (each, r, RTSSI_THREADS) {
        if (!has_thread_at_work(each->table))
            return 0;
        looks++;
    }
    return looks;
}

/* Under a quota or on a full machine, a program that never rests gets less than a core. */
static void report_processor(rtssi_report *report)
{
    bool takes_a_core = report->cores > (report->is_stuck ? BUSY_CORES / 4 : BUSY_CORES);
    size_t looks = looks_without_rest(report->r);
    if (!takes_a_core && !(looks >= LEAST_LOOKS && report->cores > 0))
        return;
    rtssi_finding *finding = rtssi_add_finding(
        report->findings, "cpu_bound", "The program uses %.0f%% of a core.", 100 * report->cores);
    if (!takes_a_core)
        rtssi_add_line(finding, "Seen",
                       "It had work to do at all %zu looks, so a CPU quota or other programs may "
                       "hold it back.",
                       looks);
    add_profile(finding, "Runs", rtssi_last_table(report->r, RTSSI_CPU_PROFILE));
    if (RTSSI_RISE(report->r, gcs) == 0)
        rtssi_add_text(finding, "Note",
                       "No GC ran, so it is in code that allocates next to nothing.");
    if (report->model->has_marks)
        rtssi_add_line(finding, "Next", "`rtsstats profile %s`", report->pid);
}

bool rtssi_report_time(rtssi_report *report)
{
    if (rtssi_finding_named(report->findings, "stalled"))
        return true;
    if (!report_pauses(report))
        return false;
    if (rtssi_span(report->r) >= LEAST_SECONDS && !report_collector(report))
        report_processor(report);
    return true;
}
