/* SPDX-License-Identifier: BSD-3-Clause */
/* The line of properties that Isabelle's ML_Statistics.monitor prints. */
#include <inttypes.h>

#include "format/format.h"

/* Isabelle rounds to so many decimals, and drops them only if all are zero. */
static void add_seconds(rtssi_text *text, int64_t ns, int decimals)
{
    uint64_t scale = 1;
    for (int i = 0; i < decimals; i++)
        scale *= 10;
    uint64_t step = (uint64_t)RTSSI_SECOND / scale;
    uint64_t steps = ((ns < 0 ? -(uint64_t)ns : (uint64_t)ns) + step / 2) / step;
    rtssi_text_add(text, "%s%" PRIu64, ns < 0 && steps > 0 ? "-" : "", steps / scale);
    if (steps % scale != 0)
        rtssi_text_add(text, ".%0*" PRIu64, decimals, steps % scale);
}

static bool tasks_total(const rtss_stats *s, uint64_t *value)
{
    *value = (uint64_t)s->user_counter_0 + (uint64_t)s->user_counter_1 +
             (uint64_t)s->user_counter_2 + (uint64_t)s->user_counter_3 +
             (uint64_t)s->user_counter_4;
    return RTSS_HAS(s, user_counter_0) && RTSS_HAS(s, user_counter_1) &&
           RTSS_HAS(s, user_counter_2) && RTSS_HAS(s, user_counter_3) &&
           RTSS_HAS(s, user_counter_4);
}

static bool partial_gcs(const rtss_stats *s, uint64_t *value)
{
    *value = s->gcs - s->major_gcs;
    return RTSS_HAS(s, gcs) && RTSS_HAS(s, major_gcs) && s->gcs >= s->major_gcs;
}

static bool gc_percent(const rtss_stats *s, uint64_t *value)
{
    bool collecting = s->gc_state != RTSS_GC_STATE_MUTATOR;
    *value = collecting ? s->gc_percent + 1 : 0;
    return RTSS_HAS(s, gc_state) && (!collecting || RTSS_HAS(s, gc_percent));
}

/* In Isabelle's order. Each is one of our fields, or is derived. */
static const struct property {
    const char *key, *field;
    bool (*derive)(const rtss_stats *stats, uint64_t *value);
} properties[] = {
    {"tasks_ready", "user_counter_0", NULL},
    {"tasks_pending", "user_counter_1", NULL},
    {"tasks_running", "user_counter_2", NULL},
    {"tasks_passive", "user_counter_3", NULL},
    {"tasks_urgent", "user_counter_4", NULL},
    {"tasks_total", NULL, tasks_total},
    {"workers_total", "user_counter_5", NULL},
    {"workers_active", "user_counter_6", NULL},
    {"workers_waiting", "user_counter_7", NULL},
    {"full_GCs", "major_gcs", NULL},
    {"partial_GCs", NULL, partial_gcs},
    {"share_passes", "share_passes", NULL},
    {"size_allocation", "nursery_bytes", NULL},
    {"size_allocation_free", "nursery_free_bytes", NULL},
    {"size_code", "code_bytes", NULL},
    {"size_heap", "heap_bytes", NULL},
    {"size_heap_free_last_full_GC", "heap_free_last_major_gc_bytes", NULL},
    {"size_heap_free_last_GC", "heap_free_last_gc_bytes", NULL},
    {"size_stacks", "stack_bytes", NULL},
    {"threads_in_ML", "threads_running", NULL},
    {"threads_total", "threads_total", NULL},
    {"threads_wait_condvar", "threads_wait_condvar", NULL},
    {"threads_wait_IO", "threads_wait_io", NULL},
    {"threads_wait_mutex", "threads_wait_mutex", NULL},
    {"threads_wait_signal", "threads_wait_signal", NULL},
    {"time_elapsed", "mutator_elapsed_ns", NULL},
    {"time_elapsed_GC", "gc_elapsed_ns", NULL},
    {"time_CPU", "mutator_cpu_ns", NULL},
    {"time_GC", "gc_cpu_ns", NULL},
    {"GC_percent", NULL, gc_percent},
};

void rtssi_format_isabelle(rtssi_text *text, const rtssi_sample *sample)
{
    const rtss_stats *stats = sample->stats;
    /* Isabelle's reader cannot do without this key, and a saved file has no time of its own. */
    rtssi_text_add(text, "now=");
    add_seconds(
        text,
        RTSS_HAS(stats, sampled_unix_ns) ? stats->sampled_unix_ns : rtssi_clock(CLOCK_REALTIME), 6);

    for (const struct property *p = properties; p < properties + RTSSI_COUNT(properties); p++) {
        const rtss_field *field = rtss_field_find(p->field);
        uint64_t value;
        if (field ? rtss_peek(stats, stats->size, field, &value) != RTSS_OK
                  : !p->derive(stats, &value))
            continue;
        rtssi_text_add(text, ",%s=", p->key);
        if (field && field->unit == RTSS_UNIT_NS)
            add_seconds(text, (int64_t)value, 3);
        else
            rtssi_text_add(text, "%" PRId64, (int64_t)value);
    }
    rtssi_text_add(text, "\n");
}
