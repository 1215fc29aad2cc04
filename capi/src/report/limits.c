/* SPDX-License-Identifier: BSD-3-Clause */
/* When memory will reach the runtime's limit or the cgroup's. */
#include "report/topics.h"

#define NEAR_SECONDS 86400
#define NEAR_SHARE 0.9

typedef struct forecast {
    const char *name;
    rtssi_room room;
    double rate; /* By which what is left falls in each second. */
} forecast;

static double seconds_left(forecast f)
{
    return f.rate > 0 ? RTSSI_MAX(f.room.left, 0) / f.rate : INFINITY;
}

static bool is_near(forecast f)
{
    return f.room.left < (1 - NEAR_SHARE) * f.room.limit || seconds_left(f) < NEAR_SECONDS;
}

static forecast sooner(forecast a, forecast b)
{
    if (!(a.room.limit > 0) || !(b.room.limit > 0))
        return a.room.limit > 0 ? a : b;
    if (is_near(a) != is_near(b))
        return is_near(a) ? a : b;
    if (seconds_left(a) != seconds_left(b))
        return seconds_left(a) < seconds_left(b) ? a : b;
    return a.room.left / a.room.limit < b.room.left / b.room.limit ? a : b;
}

static double rate_of(const rtssi_report *report, const char *id)
{
    const rtssi_finding *finding = rtssi_finding_named(report->findings, id);
    return finding ? finding->rate : NAN;
}

/* The last measurement, moved on at this rate, and no more than the old data. */
static double live_now(const rtssi_report *report, double old, double rate)
{
    rtssi_point latest = report->growth.latest;
    double moved = latest.value + rate * (rtssi_span(report->r) - latest.seconds);
    return rtssi_or(rtssi_least(moved, rtssi_most(old < 0 ? NAN : old, latest.value)), -1);
}

void rtssi_report_limits(rtssi_report *report)
{
    const rtssi_growth *growth = &report->growth;
    rtss_stats stats = rtssi_latest_sample(report->r);
    double in_heap =
        rtssi_or(rtssi_or(rate_of(report, "live_growth"), rate_of(report, "old_growth")),
                 rtssi_or(rate_of(report, "deep_stack"), 0));
    double beside = rtssi_or(rate_of(report, "outside_heap"), 0) +
                    rtssi_or(rate_of(report, "runtime_held"), 0) +
                    (rtssi_grows(growth->stacks) ? growth->stacks.rate : 0);
    double live = live_now(report, rtssi_or(growth->old_now, rtssi_old_data(&stats)), in_heap);

    rtssi_room heap = rtssi_room_in_heap(&stats, report->r->runtime_version, live);
    rtssi_room cgroup = rtssi_room_in_cgroup(&stats, live);
    double metadata_limit = rtssi_or(RTSSI_LATEST(report->r, metadata_limit_bytes), 0);
    rtssi_room metadata = {metadata_limit, metadata_limit - (double)stats.metadata_bytes, 1};
    const char *metadata_name =
        report->model->metadata_name ? report->model->metadata_name : "the metadata";
    forecast next_gc = {"the cgroup", cgroup, cgroup.cost * in_heap + beside};
    /* What the runtime holds beyond its needs is not there for the rest of the process. */
    forecast resident = {"the cgroup", rtssi_room_in_cgroup(&stats, -1), beside};
    forecast first =
        sooner(sooner(next_gc, resident), (forecast){"the heap", heap, heap.cost * in_heap});
    first = sooner(first, (forecast){metadata_name, metadata,
                                     rtssi_grows(growth->metadata) ? growth->metadata.rate : 0});
    if (!(first.room.limit > 0))
        return;

    double seconds = first.rate > 0 ? seconds_left(first) : NAN;
    for (size_t i = 0; i < report->findings->count; i++)
        if (report->findings->items[i].is_growth)
            report->findings->items[i].seconds_to_limit = seconds;
    if (!is_near(first))
        return;
    rtssi_cell limit = rtssi_cell_bytes(first.room.limit);
    rtssi_finding *finding =
        first.room.left <= 0 ? rtssi_add_finding(report->findings, "near_limit",
                                                 "The next major GC may pass %s's limit of %s.",
                                                 first.name, limit.text)
        : isnan(seconds)
            ? rtssi_add_finding(report->findings, "near_limit", "Memory is near %s's limit of %s.",
                                first.name, limit.text)
            : rtssi_add_finding(report->findings, "near_limit",
                                "At this rate, %s's limit of %s is about %s away.", first.name,
                                limit.text, RTSSI_DURATION(seconds));
    finding->rate = first.rate > 0 ? first.rate : NAN;
    finding->seconds_to_limit = seconds;
    rtssi_add_line(finding, "Room", "The process needs about %s of it now.",
                   RTSSI_SIZE(first.room.limit - first.room.left));
    if (first.room.cost > 1.2)
        rtssi_add_line(finding, "Cause",
                       "At a major GC, each byte of its live data counts %.1f times.",
                       first.room.cost);
    if (first.room.limit == cgroup.limit && first.room.cost > 1.5 &&
        stats.collector == RTSS_COLLECTOR_COPYING &&
        stats.gc.large_objects_bytes < stats.gc.live_bytes / 2)
        rtssi_add_text(finding, "Cure", report->model->advice.second_copy);
    if (first.name != metadata_name && live >= 0 &&
        (isnan(growth->latest.value) || rtssi_finding_named(report->findings, "old_growth")))
        rtssi_add_text(finding, "Note",
                       "This takes all old data to be live, which is the worst case.");
}
