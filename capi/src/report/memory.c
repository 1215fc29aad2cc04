/* SPDX-License-Identifier: BSD-3-Clause */
/* Findings on memory: growth, waste, an all-clear, or why there is none. */
#include "format/tables.h"
#include "report/holders.h"
#include "report/topics.h"

#define LEAST_SAMPLES 5
#define ALL_CLEAR_SECONDS 10
/* An all-clear's bound is under this rate, and adds up to little in the time that was recorded. */
#define SMALL_RATE (50.0 * 1024)
#define SMALL_BYTES (3.0 * RTSSI_MIB)
#define SMALL_SHARE 0.05
/* Memory outside the heap creeps up in a healthy program too, as malloc's free lists fill. */
#define CREEP_BYTES (8.0 * RTSSI_MIB)
/* A copying collector needs three times the live data. Beyond four times is more than it needs. */
#define ROOM_FACTOR 4
#define ROOM_BYTES (32.0 * RTSSI_MIB)
#define BULK (16.0 * RTSSI_MIB)
#define BULK_OUTSIDE (256.0 * RTSSI_MIB)

static double small_rate(const rtssi_report *report)
{
    double bytes = rtssi_most(
        SMALL_BYTES, SMALL_SHARE * rtssi_or(report->growth.latest.value, report->growth.old_now));
    return RTSSI_MIN(SMALL_RATE, bytes / rtssi_span(report->r));
}

static bool is_level(const rtssi_report *report, rtssi_trend trend)
{
    return trend.at_most <= small_rate(report) && !rtssi_grows(trend);
}

static bool was_marked(const rtssi_report *report)
{
    return rtssi_last_table(report->r, RTSSI_MARK) != NULL;
}

static void add_seen(rtssi_finding *finding, const char *subject, rtssi_trend trend)
{
    if (!isnan(trend.first.value))
        rtssi_add_line(finding, "Seen", "%s went from %s to %s in %s.", subject,
                       RTSSI_SIZE(trend.first.value), RTSSI_SIZE(trend.last.value),
                       RTSSI_DURATION(trend.last.seconds - trend.first.seconds));
}

static void add_spike(const rtssi_report *report, rtssi_finding *finding)
{
    if (!isnan(report->growth.spike))
        rtssi_add_line(finding, "Also", "A spike to %s was freed.",
                       RTSSI_SIZE(report->growth.spike));
}

/* The bounds narrow in step with the time. */
static void add_how_to_know(const rtssi_report *report, rtssi_finding *finding, double at_most)
{
    double span = rtssi_span(report->r);
    double factor = RTSSI_MIN(rtssi_most(1.5 * at_most / SMALL_RATE, 2), 20);
    bool needs_marks = report->model->has_marks && !was_marked(report);
    int seconds = 30 * (1 + (int)(RTSSI_MIN(factor * span, 9e5) / 30));
    if (report->r->has_ended)
        rtssi_add_text(finding, "Next",
                       "Record the next run with `rtsstats run --interval 1 -o FILE`.");
    else if (needs_marks)
        rtssi_add_line(finding, "Next",
                       "`rtsstats report --pid %s --live`, which pauses the program briefly to "
                       "measure live data.",
                       report->pid);
    else
        rtssi_add_line(finding, "Next", "`rtsstats report --pid %s --for %d%s`", report->pid,
                       seconds, report->model->has_marks ? " --live" : "");
}

/* Pinned blocks and slices */

static double pinned_bytes(const rtss_table *mark, const char *column)
{
    double bytes = 0;
    for (size_t row = 0; row < rtss_table_row_count(mark); row++)
        if (strcmp(rtssi_text_in(mark, "space", row), "pinned") == 0)
            bytes += (double)rtssi_number_in(mark, column, row);
    return bytes;
}

/* `growth` is the finding that it explains, or NULL, and `share` the part of that which is pinned.
 */
static void report_pinned(rtssi_report *report, const rtssi_finding *growth, double share)
{
    const rtssi_timed_table *mark = rtssi_last_table(report->r, RTSSI_MARK);
    double blocks = mark ? pinned_bytes(mark->table, "bytes") : NAN;
    double payload = mark ? pinned_bytes(mark->table, "payload_bytes") : NAN;
    bool is_pinned = share > 0.5;
    if (growth && isnan(share) && !mark)
        share = rtssi_trend_of_field(report->r, offsetof(rtss_stats, gc.large_objects_bytes),
                                     RTSSI_LIVE_RESOLUTION)
                    .at_least /
                growth->rate;
    rtssi_finding *finding;
    if (growth && share > 0.5) {
        finding = rtssi_add_finding(report->findings, "pinned", "The growth is in pinned %s.",
                                    is_pinned ? "blocks" : "or large objects");
        finding->is_growth = true;
        finding->rate = RTSSI_MIN(share, 1) * growth->rate;
        finding->at_least = RTSSI_MIN(share, 1) * growth->at_least;
        finding->at_most = growth->at_most;
        finding->suspects = growth->suspects;
        finding->code = growth->code;
    } else if (mark && blocks - payload >
                           RTSSI_MAX(BULK, rtssi_amount_in(mark->table, "total_bytes", 0) / 2)) {
        finding = rtssi_add_finding(report->findings, "pinned",
                                    "Most of the heap is unused room in pinned blocks.");
    } else {
        return;
    }
    if (mark)
        rtssi_add_line(finding, "Seen", "Blocks of %s are kept for %s of live objects.",
                       RTSSI_SIZE(blocks), RTSSI_SIZE(payload));
    if (!(payload > blocks / 2))
        rtssi_add_text(finding, "Cure", report->model->advice.pinned);
}

static void report_slices(rtssi_report *report)
{
    const rtssi_timed_table *last = rtssi_last_table(report->r, RTSSI_RETAINERS);
    const char *holder = rtssi_grows(report->growth.live) ? report->growth.holder : NULL;
    for (size_t row = 0; last && row < rtss_table_row_count(last->table); row++) {
        const char *path = rtssi_text_in(last->table, "path", row);
        double bytes = rtssi_amount_in(last->table, "bytes", row);
        double used = rtssi_amount_in(last->table, "used_bytes", row);
        bool matters = path == holder ||
                       bytes > RTSSI_MAX(BULK, rtssi_amount_in(last->table, "total_bytes", 0) / 4);
        if (!matters || !(used < bytes / 4))
            continue;
        rtssi_finding *finding = rtssi_add_finding(report->findings, "slices",
                                                   "Slices of %s in all keep %s of buffers alive.",
                                                   RTSSI_SIZE(used), RTSSI_SIZE(bytes));
        finding->retainer = path;
        rtssi_add_text(finding, "Held by", path);
        rtssi_add_code_of_frames(finding, rtssi_text_in(last->table, "code", row), 1);
        rtssi_add_code_line(finding);
        rtssi_add_text(finding, "Cure", report->model->advice.slices);
        rtssi_add_line(finding, "Next", "`rtsstats heap %s --retainers --values`", report->pid);
        return;
    }
}

/* Growth */

static void report_in_heap(rtssi_report *report)
{
    const rtssi_growth *growth = &report->growth;
    rtssi_findings *findings = report->findings;
    rtssi_finding *finding = NULL;
    double pinned_share = NAN;
    size_t place = findings->count;
    /* Measurements that span the recording have shown how much of the old data is garbage. */
    bool is_unmeasured =
        isnan(growth->live.rate) || growth->latest.seconds < growth->old.last.seconds - 1;
    if (rtssi_grows(growth->live)) {
        finding = rtssi_add_growth(findings, "live_growth", "Live data grows", growth->live);
        pinned_share = rtssi_add_suspects(report, finding, true);
        add_seen(finding, "It", growth->live);
        add_spike(report, finding);
        rtssi_add_text(
            finding, "Note",
            "A cache or a batch that only filled in this time looks the same as a leak.");
        if (report->model->has_marks && !was_marked(report))
            add_how_to_know(report, finding, NAN);
        else if (report->model->has_marks)
            rtssi_add_line(finding, "Next", "`rtsstats heap %s --retainers`", report->pid);
        rtssi_add_text(finding, "Next", report->model->advice.other_tool);
    } else if (growth->old.at_least > small_rate(report) && is_unmeasured &&
               !is_level(report, growth->live) && !was_marked(report)) {
        finding = rtssi_add_finding(findings, "old_growth",
                                    "Old data grows by %s/s, and may be a leak or garbage.",
                                    RTSSI_SIZE(growth->old.rate));
        finding->is_growth = true;
        finding->rate = growth->old.rate;
        finding->at_least = 0;
        finding->at_most = rtssi_or(growth->live.at_most, growth->old.at_most);
        pinned_share = rtssi_add_suspects(report, finding, false);
        add_seen(finding, "It", growth->old);
        add_how_to_know(report, finding, NAN);
    }
    report_slices(report);
    if (!rtssi_finding_named(findings, "slices"))
        report_pinned(report, finding, pinned_share);
    if (finding && findings->count > place + 1) { /* The more specific finding comes first. */
        rtssi_finding general = *finding;
        *finding = finding[1];
        finding[1] = general;
    }
}

static void report_outside(rtssi_report *report)
{
    const rtssi_growth *growth = &report->growth;
    const rtssi_model *model = report->model;
    rtssi_trend outside = growth->outside;
    double resident = RTSSI_LATEST(report->r, process_rss_bytes) -
                      rtssi_or(RTSSI_LATEST(report->r, process_lazy_free_bytes), 0);
    rtssi_finding *finding;
    if (rtssi_grows(growth->metadata) && model->metadata_name) {
        char subject[64];
        (void)snprintf(subject, sizeof subject, "%s grows", model->metadata_name);
        finding = rtssi_add_growth(report->findings, "outside_heap", subject, growth->metadata);
        add_seen(finding, "It", growth->metadata);
        rtssi_add_text(finding, "Next", model->advice.other_tool);
        return;
    }
    if (rtssi_span(report->r) >= ALL_CLEAR_SECONDS / 2.0 &&
        outside.at_least > rtssi_least(SMALL_RATE, CREEP_BYTES / rtssi_span(report->r))) {
        finding = rtssi_add_growth(report->findings, "outside_heap",
                                   "Memory outside the heap grows", outside);
        rtssi_add_line(finding, "Seen", "Resident memory rose by %s more than the heap.",
                       RTSSI_SIZE(outside.last.value - outside.first.value));
    } else if (outside.last.value > RTSSI_MAX(BULK_OUTSIDE, resident / 2) &&
               !isnan(growth->old_now)) {
        finding = rtssi_add_finding(report->findings, "outside_heap",
                                    "Most of the memory is outside the heap.");
        rtssi_add_line(finding, "Seen", "That is %s of the %s that are resident.",
                       RTSSI_SIZE(outside.last.value), RTSSI_SIZE(resident));
    } else {
        return;
    }
    rtssi_add_text(finding, "Next",
                   model->advice.outside_heap ? model->advice.outside_heap
                                              : "Look at malloc and at mapped files.");
}

static void report_held(rtssi_report *report)
{
    const rtssi_recording *r = report->r;
    const rtssi_growth *growth = &report->growth;
    double live = growth->latest.value;
    double needed = ROOM_FACTOR * live + rtssi_or(RTSSI_LATEST(r, nursery_bytes), 0) + ROOM_BYTES;
    /* What has gone back to the kernel is not held, whatever the runtime counts. */
    double held =
        rtssi_least(growth->heap.last.value,
                    RTSSI_LATEST(r, process_rss_bytes) - RTSSI_LATEST(r, process_lazy_free_bytes));
    if (!is_level(report, growth->live) || isnan(growth->heap.last.value) || !(held > needed))
        return;
    bool grows = rtssi_grows(growth->heap);
    rtssi_finding *finding = rtssi_add_finding(report->findings, "runtime_held",
                                               "%s memory that the runtime holds on to.",
                                               grows ? "The growth is in" : "Most of the heap is");
    add_seen(finding, "The heap", growth->heap);
    rtssi_add_line(
        finding, "Cause",
        "Only %s is live. The rest is room for collecting, fragmentation or what a spike left.",
        RTSSI_SIZE(live));
    if (grows) {
        finding->is_growth = true;
        finding->rate = growth->heap.rate;
        finding->at_least = growth->heap.at_least;
        finding->at_most = growth->heap.at_most;
    }
}

/* No growth */

static const char *find_doubt(const rtssi_report *report)
{
    const rtssi_growth *growth = &report->growth;
    if (report->r->has_ended)
        return "The process ended before anything showed growth.";
    if (report->r->count < LEAST_SAMPLES || rtssi_span(report->r) < ALL_CLEAR_SECONDS - 0.5)
        return "An all-clear takes 10 s of samples.";
    if (isnan(growth->live.at_most))
        return growth->measurements
                   ? "Live data was measured too seldom."
                   : "Live data was never measured, and a leak can fill a level heap.";
    if (!is_level(report, growth->live))
        return "Live data swings too much for a recording this short.";
    if (growth->outside.at_most > SMALL_RATE || growth->metadata.at_most > 2 * SMALL_RATE ||
        growth->outside.at_most * rtssi_span(report->r) >
            RTSSI_MAX(CREEP_BYTES, SMALL_SHARE * growth->heap.last.value))
        return "Live data is level, but memory outside the heap may be growing.";
    return NULL;
}

static void report_no_growth(rtssi_report *report, const char *doubt)
{
    const rtssi_growth *growth = &report->growth;
    rtssi_trend live = growth->live;
    double at_most = live.at_most + rtssi_or(growth->outside.at_most, 0);
    rtssi_finding *finding;

    doubt = doubt ? doubt : find_doubt(report);
    if (doubt) {
        finding =
            rtssi_add_finding(report->findings, "unknown", "Cannot tell yet whether memory grows.");
        rtssi_add_text(finding, "Cause", doubt);
        add_spike(report, finding);
    } else if (!isnan(growth->spike)) {
        finding = rtssi_add_finding(report->findings, "spike", "A spike to %s was freed.",
                                    RTSSI_SIZE(growth->spike));
    } else if (live.has_slowed && live.last.value > 1.05 * live.first.value + RTSSI_MIB) {
        finding =
            rtssi_add_finding(report->findings, "levelled", "Live data grew, then levelled off.");
    } else {
        finding = rtssi_add_finding(report->findings, "steady", "No lasting growth of memory.");
    }
    finding->at_least = 0;
    finding->at_most = at_most;
    if (report->is_stuck)
        return;
    add_seen(finding, "Live data", live);
    if (doubt && is_level(report, live) && growth->outside.at_most > SMALL_RATE)
        add_seen(finding, "Memory outside the heap", growth->outside);
    if (!isnan(at_most))
        rtssi_add_line(
            finding, "Bound", "Any leak is under %s/s%s.", RTSSI_SIZE(at_most),
            isnan(growth->outside.at_most) ? " in the heap. Other memory was not recorded" : "");
    if (doubt)
        add_how_to_know(report, finding, at_most);
    else if (RTSSI_RISE(report->r, gcs) == 0)
        rtssi_add_text(finding, "Note",
                       "No GC ran, so this says nothing of the program under load.");
    if (!doubt && report->model->has_marks)
        rtssi_add_line(
            finding, "Next",
            "If it hangs or is slow, see `rtsstats stacks %s` and `rtsstats profile %s`.",
            report->pid, report->pid);
}

void rtssi_report_memory(rtssi_report *report, const char *doubt)
{
    if (report->r->count >= LEAST_SAMPLES && rtssi_span(report->r) >= 1) {
        report_in_heap(report);
        report_outside(report);
        report_held(report);
    }
    bool grows = false;
    for (size_t i = 0; i < report->findings->count; i++)
        grows |= report->findings->items[i].is_growth;
    if (!grows)
        report_no_growth(report, doubt);
}
