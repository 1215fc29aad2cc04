/* SPDX-License-Identifier: BSD-3-Clause */
#include "linux/usage.h"

#include <unistd.h>

#include "core/stats.h"
#include "linux/procfs.h"

#define REST_PER_WALK 100
#define MAX_REST_NS (300 * RTSSI_SECOND)

void rtssi_usage_init(rtssi_usage *usage, const rtssi_process *process)
{
    *usage = (rtssi_usage){0};
    rtssi_cgroups_find(&usage->cgroups);
    usage->has_cpu_clock = clock_getcpuclockid(process->pid, &usage->cpu_clock) == 0;
}

/* A thread that has exited reports 0 pages. */
static uint64_t resident_pages(const rtssi_process *process)
{
    char text[128];
    uint64_t pages;
    bool known = rtssi_process_text(process, "statm", text, sizeof text) &&
                 rtssi_parse_number(rtssi_skip_words(text, 1), 10, &pages);
    return known ? pages : 0;
}

/*
 * The kernel walks every resident page for this, and the target's mmap() waits meanwhile. So the
 * walk may take only a small share of the time.
 */
static void refresh_lazy_free(rtssi_usage *usage, const rtssi_process *process)
{
    int64_t start = rtssi_clock(CLOCK_MONOTONIC);
    rtssi_proc_value value = rtssi_process_value(process, "smaps_rollup", "LazyFree:");
    int64_t rest_ns = (rtssi_clock(CLOCK_MONOTONIC) - start) * REST_PER_WALK;
    usage->lazy_free_due_ns = start + RTSSI_MIN(RTSSI_MAX(rest_ns, RTSSI_SECOND), MAX_REST_NS);

    uint64_t kib = 0;
    usage->has_lazy_free = rtssi_parse_number(value.text, 10, &kib);
    usage->lazy_free_bytes = kib * 1024;
}

/* The kernel's mark can lag behind the size, and the process can reset it. A maximum never falls.
 */
static void add_peak(rtssi_usage *usage, const rtssi_process *process, rtss_stats *stats)
{
    uint64_t kib;
    if (!rtssi_parse_number(rtssi_process_value(process, "status", "VmHWM:").text, 10, &kib))
        return;
    uint64_t peak = RTSSI_MAX(kib * 1024, stats->process_rss_bytes);
    usage->peak_bytes = RTSSI_MAX(usage->peak_bytes, peak);
    RTSSI_SET(stats, process_peak_rss_bytes, usage->peak_bytes);
}

void rtssi_usage_fill(rtssi_usage *usage, rtssi_process *process, int64_t now_ns, rtss_stats *stats)
{
    uint64_t pages = resident_pages(process);
    if (pages == 0 && rtssi_process_change_thread(process))
        pages = resident_pages(process);
    if (pages > 0)
        RTSSI_SET(stats, process_rss_bytes, pages * (uint64_t)sysconf(_SC_PAGESIZE));
    add_peak(usage, process, stats);

    int64_t cpu_ns = usage->has_cpu_clock ? rtssi_clock(usage->cpu_clock) : -1;
    if (cpu_ns >= 0)
        RTSSI_SET(stats, process_cpu_ns, cpu_ns);

    if (now_ns >= usage->lazy_free_due_ns)
        refresh_lazy_free(usage, process);
    if (now_ns >= usage->limit_due_ns) {
        usage->limit_due_ns = now_ns + RTSSI_SECOND;
        rtssi_proc_path path = rtssi_process_path(process, "cgroup");
        usage->has_limit = rtssi_cgroups_memory_limit(&usage->cgroups, process->directory,
                                                      path.text, &usage->limit_bytes);
    }
    if (usage->has_lazy_free)
        RTSSI_SET(stats, process_lazy_free_bytes, usage->lazy_free_bytes);
    if (usage->has_limit)
        RTSSI_SET(stats, process_memory_limit_bytes, usage->limit_bytes);
}
