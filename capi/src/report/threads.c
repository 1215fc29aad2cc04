/* SPDX-License-Identifier: BSD-3-Clause */
/* Findings on threads: a stall, a deadlock, threads that pile up and a stack that is deep. */
#include <stdlib.h>

#include "format/tables.h"
#include "report/topics.h"

#define THREADS_RESOLUTION 20.0
/* A stack grows by chunks. */
#define STACK_RESOLUTION (128.0 * 1024)
/* Less than this is not worth calling the bulk of a heap. */
#define BULK (16.0 * RTSSI_MIB)
/* A program with no GC that uses this much of a core is in a loop that does not allocate. */
#define BUSY_CORES 0.2
#define SPIN_SECONDS 10
/* One that allocates less than this in a second only keeps its timers going. */
#define IDLE_ALLOCATION (100.0 * 1024)
#define LONG_WAIT_SECONDS 2
#define FRAMES_SHOWN 300

bool rtssi_is_library(const rtssi_model *model, const char *frame)
{
    for (const char *const *start = model->libraries; start && *start; start++)
        if (strncmp(frame, *start, strlen(*start)) == 0)
            return true;
    return frame[0] == '[' || strncmp(frame, "0x", 2) == 0;
}

/* Code with no name of its own, as in "Main (0x4087f0, used by Main.book)", goes by its user. */
static void add_code_of_frame(rtssi_finding *finding, const char *frame)
{
    static const char used_by[] = "used by ";
    const char *next = strstr(frame, " < ");
    const char *user = strstr(frame, used_by);
    if (user && (!next || user < next) && !rtssi_is_library(finding->model, user + strlen(used_by)))
        frame = user + strlen(used_by);
    rtssi_names_add(&finding->code, frame, strcspn(frame, " )"));
}

void rtssi_add_code_of_frames(rtssi_finding *finding, const char *frames, size_t most)
{
    size_t added = 0;
    for (const char *frame = frames; frame && added < most;) {
        const char *next = strstr(frame, " < ");
        frame += frame[0] == '(';
        if (!rtssi_is_library(finding->model, frame)) {
            add_code_of_frame(finding, frame);
            added++;
        }
        frame = next ? next + 3 : NULL;
    }
    if (added == 0 && frames[0] != '[')
        add_code_of_frame(finding, frames + (frames[0] == '('));
}

/* The first of the frames, cut between two of them. */
static void add_first_frames(rtssi_text *text, const char *frames)
{
    size_t length = strlen(frames);
    bool is_cut = length > FRAMES_SHOWN;
    for (const char *at = frames; is_cut && (at = strstr(at, " < ")) && at < frames + FRAMES_SHOWN;)
        length = (size_t)(at++ - frames);
    rtssi_text_add(text, "%.*s%s", (int)RTSSI_MIN(length, FRAMES_SHOWN), frames,
                   is_cut ? " < ..." : "");
}

static void add_stack(rtssi_finding *finding, const rtss_table *stacks, size_t row)
{
    const char *waits_for = rtssi_text_in(stacks, "waits_for", row);
    const char *label = rtssi_text_in(stacks, "label", row);
    const char *frames = rtssi_text_in(stacks, "frames", row);
    uint64_t count = rtssi_number_in(stacks, "count", row);
    char buffer[2 * FRAMES_SHOWN] = "";
    rtssi_text who = RTSSI_TEXT(buffer);
    if (count == 1)
        rtssi_text_add(&who, "%s", rtssi_text_in(stacks, "threads", row));
    else
        rtssi_text_add(&who, "%llu", (unsigned long long)count);
    if (*label)
        rtssi_text_add(&who, " \"%.60s\"", label);
    if (*waits_for)
        rtssi_text_add(&who, " wait%s for %s", count == 1 ? "s" : "", waits_for);
    rtssi_text_add(&who, "%s", *frames ? ", in " : "");
    add_first_frames(&who, frames);
    rtssi_add_text(finding, count == 1 ? "Thread" : "Threads", buffer);
    rtssi_add_code_of_frames(finding, frames, 2);
}

/* Each of the first few rows that has a 1 in this column. */
static void add_stacks_with(rtssi_finding *finding, const rtssi_timed_table *stacks,
                            const char *column)
{
    for (size_t row = 0, added = 0; stacks && row < rtss_table_row_count(stacks->table); row++)
        if (rtssi_number_in(stacks->table, column, row) && added++ < RTSSI_MOST_NAMES)
            add_stack(finding, stacks->table, row);
    rtssi_add_code_line(finding);
}

/* For how long, up to the end, a GC has waited for threads to stop. */
static double stalled_seconds(const rtssi_recording *r, const rtssi_timed_table *stacks)
{
    size_t last = r->count - 1;
    size_t since = last;
    if (RTSSI_AT(r, gc_state, last) != RTSS_GC_STATE_STOPPING)
        return 0;
    while (RTSSI_AT(r, gc_state, since - 1) == RTSS_GC_STATE_STOPPING &&
           RTSSI_CHANGE(r, gcs, since) == 0)
        since--;
    bool is_current = stacks && stacks->seconds >= rtssi_seconds_at(r, since) - 1;
    return rtssi_most(rtssi_span(r) - rtssi_seconds_at(r, since),
                      is_current ? rtssi_amount_in(stacks->table, "stalled_ns", 0) / 1e9 : NAN);
}

/* The row of an earlier table that starts with the same thread as this one. */
static size_t earlier_row(const rtss_table *earlier, const rtss_table *last, size_t row)
{
    unsigned long id = strtoul(rtssi_text_in(last, "threads", row), NULL, 10);
    size_t other = 0;
    while (other < rtss_table_row_count(earlier) &&
           strtoul(rtssi_text_in(earlier, "threads", other), NULL, 10) != id)
        other++;
    return other;
}

/* Whether the first thread of this row has not run since the first table. */
static bool waited_throughout(const rtssi_recording *r, const rtss_table *last, size_t row)
{
    RTSSI_EACH_TABLE (each, r, RTSSI_STACKS) {
        size_t other = earlier_row(each->table, last, row);
        if (rtssi_amount_in(each->table, "progress_stamp", other) !=
                rtssi_amount_in(last, "progress_stamp", row) ||
            strcmp(rtssi_text_in(each->table, "held_by", other),
                   rtssi_text_in(last, "held_by", row)) != 0)
            return false;
    }
    return true;
}

/* The holder, unless that is only the first of the workers that wait at an empty queue. */
static const char *holder_in(const rtssi_model *model, const rtss_table *stacks, size_t row)
{
    bool reads_queue = model->queue && strncmp(rtssi_text_in(stacks, "frames", row), model->queue,
                                               strlen(model->queue)) == 0;
    return reads_queue ? "" : rtssi_text_in(stacks, "held_by", row);
}

/*
 * A pool of workers waits too. So waiting counts only for a known holder, if nothing else runs, or
 * if more threads join in. Where many do, the finding that threads pile up says so.
 */
static void report_waiting(rtssi_report *report, const rtssi_timed_table *stacks)
{
    const rtssi_recording *r = report->r;
    const rtssi_timed_table *first = rtssi_next_table(r, RTSSI_STACKS, NULL);
    double seconds = stacks->seconds - first->seconds;
    bool is_idle = RTSSI_RISE(r, allocated_bytes) < IDLE_ALLOCATION * rtssi_span(r);
    for (size_t row = 0; seconds >= LONG_WAIT_SECONDS && row < rtss_table_row_count(stacks->table);
         row++) {
        const char *state = rtssi_text_in(stacks->table, "state", row);
        const char *holder = holder_in(report->model, stacks->table, row);
        bool is_group = rtssi_number_in(stacks->table, "count", row) > 1 &&
                        (strcmp(state, "mvar") == 0 || strcmp(state, "stm") == 0);
        double joined =
            rtssi_amount_in(stacks->table, "count", row) -
            rtssi_amount_in(first->table, "count", earlier_row(first->table, stacks->table, row));
        bool fills = joined > 1 && joined <= THREADS_RESOLUTION;
        if (!(*holder || (is_group && (is_idle || fills))) ||
            !waited_throughout(r, stacks->table, row))
            continue;
        rtssi_finding *finding =
            rtssi_add_finding(report->findings, "threads", "Some threads waited for all of %s.",
                              RTSSI_DURATION(seconds));
        add_stack(finding, stacks->table, row);
        rtssi_add_code_line(finding);
        if (*holder)
            rtssi_add_line(finding, "Cause", "Thread %s holds what they wait for.", holder);
        else if (joined > 0)
            rtssi_add_line(finding, "Seen", "Their number rose by %.0f.", joined);
        else
            rtssi_add_text(finding, "Note",
                           "The program did next to no work, so it is stuck or idle.");
        rtssi_add_line(finding, "Next", "`rtsstats stacks %s`", report->pid);
        return;
    }
}

/* A loop that does not allocate can also keep all other threads from running, and so from a GC. */
static bool is_spinning(const rtssi_recording *r)
{
    size_t since = r->count - 1;
    while (RTSSI_CHANGE(r, gcs, since) == 0)
        since--;
    double seconds = rtssi_span(r) - rtssi_seconds_at(r, since);
    double cpu_ns = RTSSI_LATEST(r, process_cpu_ns) - RTSSI_AT(r, process_cpu_ns, since);
    return seconds >= RTSSI_MIN(rtssi_span(r) / 2, SPIN_SECONDS) &&
           cpu_ns > 1e9 * BUSY_CORES * seconds;
}

bool rtssi_report_progress(rtssi_report *report)
{
    const rtssi_recording *r = report->r;
    const rtssi_timed_table *stacks = rtssi_last_table(r, RTSSI_STACKS);
    double stalled = stalled_seconds(r, stacks);
    if (1e9 * stalled >= RTSSI_STALL_NS) {
        rtssi_finding *finding =
            rtssi_add_finding(report->findings, "stalled",
                              "The program has made no progress for %s.", RTSSI_DURATION(stalled));
        rtssi_add_text(
            finding, "Cause",
            "A GC waits for a thread that does not stop, and all others wait for the GC.");
        add_stacks_with(finding, stacks, "holds_up_gc");
        rtssi_add_text(finding, "Cure", report->model->advice.stalled);
        if (finding->code.count == 0)
            rtssi_add_line(finding, "Next", "`rtsstats stacks %s --running`", report->pid);
    }
    if (stacks && rtssi_number_in(stacks->table, "deadlocks", 0) > 0) {
        rtssi_finding *finding =
            rtssi_add_finding(report->findings, "deadlock", "Threads wait for each other.");
        add_stacks_with(finding, stacks, "deadlocked");
        rtssi_add_line(finding, "Next", "`rtsstats stacks %s`", report->pid);
    }
    if (stacks && report->findings->count == 0)
        report_waiting(report, stacks);
    return report->findings->count > 0 || (report->model->has_marks && is_spinning(r));
}

static double sum_of(const rtss_table *table, const char *column)
{
    double sum = 0;
    for (size_t row = 0; row < rtss_table_row_count(table); row++)
        sum += (double)rtssi_number_in(table, column, row);
    return sum;
}

/* The count of the row of `earlier` that is like this row of `table`, in state and in one column.
 */
static double count_like(const rtss_table *earlier, const rtss_table *table, size_t row,
                         const char *column)
{
    double count = 0;
    for (size_t other = 0; other < rtss_table_row_count(earlier); other++)
        if (strcmp(rtssi_text_in(earlier, column, other), rtssi_text_in(table, column, row)) == 0 &&
            strcmp(rtssi_text_in(earlier, "state", other), rtssi_text_in(table, "state", row)) == 0)
            count += rtssi_amount_in(earlier, "count", other);
    return count;
}

static size_t row_that_grew(const rtss_table *first, const rtss_table *last, const char *column)
{
    size_t best = 0;
    double most = -INFINITY;
    for (size_t row = 0; row < rtss_table_row_count(last); row++) {
        double rise = count_like(last, last, row, column) - count_like(first, last, row, column);
        best = rise > most ? row : best;
        most = RTSSI_MAX(most, rise);
    }
    return best;
}

static void describe_new_threads(const rtssi_report *report, rtssi_finding *finding)
{
    const rtssi_recording *r = report->r;
    const rtssi_timed_table *last = rtssi_last_table(r, RTSSI_THREADS);
    const rtssi_timed_table *stacks = rtssi_last_table(r, RTSSI_STACKS);
    if (last && rtss_table_row_count(last->table) > 0) {
        size_t row =
            row_that_grew(rtssi_next_table(r, RTSSI_THREADS, NULL)->table, last->table, "label");
        const char *label = rtssi_text_in(last->table, "label", row);
        const char *name = *label ? label : rtssi_text_in(last->table, "state", row);
        rtssi_names_add(&finding->suspects, name, strlen(name));
        if (!stacks)
            rtssi_add_line(finding, "Threads", "Most of the new ones are \"%s\".", name);
    }
    if (stacks && rtss_table_row_count(stacks->table) > 0)
        add_stack(
            finding, stacks->table,
            row_that_grew(rtssi_next_table(r, RTSSI_STACKS, NULL)->table, stacks->table, "frames"));
    rtssi_add_code_line(finding);
    if (report->model->has_marks)
        rtssi_add_line(finding, "Next", "`rtsstats stacks %s`", report->pid);
    rtssi_add_text(finding, "Next", report->model->advice.other_tool);
}

static bool report_count(rtssi_report *report)
{
    const rtssi_recording *r = report->r;
    rtssi_series counts = {0};
    rtssi_series sizes = {0};
    for (size_t i = 0; i < r->count; i++)
        rtssi_series_add(&counts, rtssi_seconds_at(r, i), RTSSI_AT(r, threads_total, i));
    RTSSI_EACH_TABLE (each, r, RTSSI_THREADS) {
        rtssi_series_add(&counts, each->seconds, rtssi_amount_in(each->table, "total", 0));
        rtssi_series_add(&sizes, each->seconds, sum_of(each->table, "stack_bytes"));
    }
    rtssi_trend count = rtssi_trend_of(&counts, THREADS_RESOLUTION);
    rtssi_trend bytes = sizes.count > 0 ? rtssi_trend_of(&sizes, 0) : report->growth.stacks;
    rtssi_series_release(&counts);
    rtssi_series_release(&sizes);

    rtssi_finding *finding = NULL;
    if (rtssi_grows(count)) {
        finding = rtssi_add_finding(report->findings, "threads",
                                    count.rate < 99 ? "Threads pile up, by %.2g a second."
                                                    : "Threads pile up, by %.0f a second.",
                                    count.rate);
        rtssi_add_line(finding, "Seen", "Their number rose from %.0f to %.0f.", count.first.value,
                       count.last.value);
        finding->is_growth = true;
        finding->rate = bytes.rate;
        finding->at_least = bytes.at_least;
    } else if (bytes.last.value > RTSSI_MAX(BULK, report->growth.old_now / 2) &&
               !rtssi_finding_named(report->findings, "deep_stack")) {
        finding = rtssi_add_finding(report->findings, "threads", "Most of the heap is in threads.");
        rtssi_add_line(finding, "Seen", "The stacks of %.0f threads take %s.", count.last.value,
                       RTSSI_SIZE(bytes.last.value));
    }
    if (finding)
        describe_new_threads(report, finding);
    return count.last.value - count.first.value > RTSSI_MAX(THREADS_RESOLUTION, count.fall);
}

/* The row of the one thread with this id, or for NULL that of the single thread with most stack. */
static size_t row_of_thread(const rtss_table *stacks, const char *id)
{
    size_t best = rtss_table_row_count(stacks);
    for (size_t row = 0; row < rtss_table_row_count(stacks); row++)
        if (rtssi_number_in(stacks, "count", row) == 1 &&
            (id ? strcmp(rtssi_text_in(stacks, "threads", row), id) == 0
                : rtssi_number_in(stacks, "stack_bytes", row) >
                      rtssi_number_in(stacks, "stack_bytes", best)))
            best = row;
    return best;
}

/* Where the run of frames that repeats most often starts: "f x300" or "(f < g) x20". */
static const char *repeating_frames(const char *frames)
{
    const char *best = frames;
    const char *start = frames;
    unsigned long long most = 0;
    int depth = 0;
    for (const char *at = frames; *at; at++) {
        depth += (*at == '(') - (*at == ')');
        if (depth == 0 && strncmp(at, " < ", 3) == 0)
            start = at + 3;
        unsigned long long repeats =
            depth == 0 && strncmp(at, " x", 2) == 0 ? strtoull(at + 2, NULL, 10) : 0;
        best = repeats > most ? start : best;
        most = RTSSI_MAX(most, repeats);
    }
    return best;
}

static void report_deep_stack(rtssi_report *report)
{
    const rtssi_timed_table *last = NULL;
    size_t row = 0;
    /* A thread that was running has no frames, so the last table may not do. */
    RTSSI_EACH_TABLE (each, report->r, RTSSI_STACKS) {
        size_t deepest = row_of_thread(each->table, NULL);
        if (rtssi_amount_in(each->table, "stack_bytes", deepest) > 8 * STACK_RESOLUTION &&
            each->seconds >= rtssi_span(report->r) / 2 &&
            (!last || *rtssi_text_in(each->table, "frames", deepest))) {
            last = each;
            row = deepest;
        }
    }
    if (!last)
        return;
    const char *id = rtssi_text_in(last->table, "threads", row);
    rtssi_series sizes = {0};
    RTSSI_EACH_TABLE (each, report->r, RTSSI_STACKS)
        rtssi_series_add(
            &sizes, each->seconds,
            rtssi_amount_in(each->table, "stack_bytes", row_of_thread(each->table, id)));
    rtssi_trend trend = rtssi_trend_of(&sizes, STACK_RESOLUTION);
    rtssi_series_release(&sizes);

    double bytes = rtssi_amount_in(last->table, "stack_bytes", row);
    rtssi_finding *finding;
    if (rtssi_grows(trend))
        finding =
            rtssi_add_growth(report->findings, "deep_stack", "One thread's stack grows", trend);
    else if (bytes > RTSSI_MAX(BULK, report->growth.old_now / 2))
        finding = rtssi_add_finding(report->findings, "deep_stack",
                                    "One thread's stack is most of the heap.");
    else
        return;
    const char *frames = repeating_frames(rtssi_text_in(last->table, "frames", row));
    char buffer[2 * FRAMES_SHOWN] = "";
    rtssi_text line = RTSSI_TEXT(buffer);
    rtssi_text_add(&line, "%s has %s of stack%s", id, RTSSI_SIZE(bytes), *frames ? ": " : "");
    add_first_frames(&line, frames);
    rtssi_add_text(finding, "Thread", buffer);
    rtssi_add_code_of_frames(finding, frames, 2);
    rtssi_add_code_line(finding);
    rtssi_add_text(finding, "Cure", report->model->advice.deep_stack);
    rtssi_add_line(finding, "Next", "`rtsstats stacks %s --thread %s`", report->pid, id);
}

bool rtssi_report_threads(rtssi_report *report)
{
    report_deep_stack(report);
    return report_count(report);
}
