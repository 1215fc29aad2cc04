/* SPDX-License-Identifier: BSD-3-Clause */
#include "linux/usage.h"

#include <unistd.h>

#include "core/stats.h"
#include "linux/procfs.h"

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

static bool read_lazy_free(const rtssi_process *process, uint64_t *bytes)
{
    uint64_t kib;
    rtssi_proc_value value = rtssi_process_value(process, "smaps_rollup", "LazyFree:");
    if (!rtssi_parse_number(value.text, 10, &kib))
        return false;
    *bytes = kib * 1024;
    return true;
}

void rtssi_usage_fill(rtssi_usage *usage, rtssi_process *process, int64_t now_ns, rtss_stats *stats)
{
    uint64_t pages = resident_pages(process);
    if (pages == 0 && rtssi_process_change_thread(process))
        pages = resident_pages(process);
    if (pages > 0)
        RTSSI_SET(stats, process_rss_bytes, pages * (uint64_t)sysconf(_SC_PAGESIZE));

    int64_t cpu_ns = usage->has_cpu_clock ? rtssi_clock(usage->cpu_clock) : -1;
    if (cpu_ns >= 0)
        RTSSI_SET(stats, process_cpu_ns, cpu_ns);

    if (now_ns >= usage->refresh_at_ns) {
        usage->refresh_at_ns = now_ns + RTSSI_SECOND;
        usage->has_lazy_free = read_lazy_free(process, &usage->lazy_free_bytes);
        usage->has_limit =
            rtssi_cgroups_memory_limit(&usage->cgroups, process, &usage->limit_bytes);
    }
    if (usage->has_lazy_free)
        RTSSI_SET(stats, process_lazy_free_bytes, usage->lazy_free_bytes);
    if (usage->has_limit)
        RTSSI_SET(stats, process_memory_limit_bytes, usage->limit_bytes);
}
