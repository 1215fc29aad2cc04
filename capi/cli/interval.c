/* SPDX-License-Identifier: BSD-3-Clause */
#include "interval.h"

static void keep_longest(void *context, rtssi_pause pause, uint64_t count)
{
    (void)count;
    rtssi_pause *longest = context;
    int64_t most_ns = RTSSI_MAX(longest->most_ns, pause.most_ns);
    if (pause.least_ns > longest->least_ns)
        *longest = pause;
    longest->most_ns = most_ns;
}

void interval_start(interval_keeper *keeper, rtss_source *source)
{
    source->observer = (rtssi_observer){.take = keep_longest, .context = &keeper->longest};
    *keeper = (interval_keeper){.earlier = source->observer};
}

rtssi_interval interval_take(interval_keeper *keeper, const rtss_source *source)
{
    const rtssi_observer *now = &source->observer;
    rtssi_interval interval = {.longest = keeper->longest, .running_ns = now->running_ns};
    /* Without a glance, an idle program and one in a long GC can look alike. */
    if (source->reader->glance) {
        interval.observed_ns = now->observed_ns - keeper->earlier.observed_ns;
        interval.gc_ns = rtssi_observer_gc_ns(&keeper->earlier, now);
        interval.is_timed = now->is_timed;
    }
    *keeper = (interval_keeper){.earlier = *now};
    return interval;
}

void interval_add(rtssi_interval *sum, const rtssi_interval *later)
{
    sum->observed_ns += later->observed_ns;
    sum->gc_ns = sum->gc_ns < 0 || later->gc_ns < 0 ? -1 : sum->gc_ns + later->gc_ns;
    sum->is_timed = later->is_timed;
    sum->running_ns = later->running_ns;
    keep_longest(&sum->longest, later->longest, 1);
}
