/* SPDX-License-Identifier: BSD-3-Clause */
/* The fields that any thread may change, each with one atomic operation. */
#include "record/recorder.h"

static unsigned traits_of(size_t offset)
{
    return offset % 8 == 0 && offset < RTSSI_STATS_MAX_SIZE ? rtssi_traits[offset / 8] : 0;
}

/* After the value, so that no reader takes the zero before it for one. */
static void mark_present(rtssi_segment *segment, size_t offset)
{
    rtssi_shared *mask = &segment->live[offsetof(rtss_stats, present) / 8 + offset / 512];
    uint64_t bit = UINT64_C(1) << offset / 8 % 64;
    if (!(atomic_load_explicit(mask, memory_order_relaxed) & bit))
        atomic_fetch_or(mask, bit);
}

static bool may_change(size_t offset, int64_t from, int64_t to)
{
    unsigned traits = traits_of(offset);
    if (offset == RTSS_OFFSET(gc_percent))
        return to >= 0 && to <= 100;
    if (offset == RTSS_OFFSET(gc_state))
        return rtss_code_word("gc_state", (uint64_t)to) != NULL;
    return (traits & RTSSI_MAY_BE_NEGATIVE) || to >= (traits & RTSSI_RISES ? from : 0);
}

/* Set a field to `amount`, or with `relative` change it by that. */
static rtss_status change(rtssi_segment *segment, size_t offset, int64_t amount, bool relative)
{
    rtssi_shared *word = &segment->live[offset / 8];
    uint64_t from = atomic_load_explicit(word, memory_order_relaxed);
    uint64_t to;
    do {
        to = (relative ? from : 0) + (uint64_t)amount;
        if (!may_change(offset, (int64_t)from, (int64_t)to))
            return RTSS_ERR_INVALID;
    } while (!atomic_compare_exchange_weak(word, &from, to));
    mark_present(segment, offset);
    return RTSS_OK;
}

static rtss_status change_if_settable(rtss_recorder *recorder, size_t offset, int64_t amount,
                                      bool relative)
{
    rtssi_segment *segment = rtssi_writable(recorder);
    if (!segment || !(traits_of(offset) & RTSSI_SETTABLE))
        return RTSS_ERR_INVALID;
    if ((traits_of(offset) & RTSSI_TIME) && !recorder->timing)
        return RTSS_OK;
    return change(segment, offset, amount, relative);
}

rtss_status rtss_record_set(rtss_recorder *recorder, size_t offset, int64_t value)
{
    return change_if_settable(recorder, offset, value, false);
}

rtss_status rtss_record_add(rtss_recorder *recorder, size_t offset, int64_t amount)
{
    /* A user counter has no range to keep to, so it needs no loop. */
    rtssi_segment *segment = rtssi_writable(recorder);
    size_t place = offset - RTSS_OFFSET(user_counter_0);
    if (!segment || place % 8 != 0 || place / 8 >= RTSS_USER_COUNTERS)
        return change_if_settable(recorder, offset, amount, true);
    atomic_fetch_add_explicit(&segment->live[offset / 8], (uint64_t)amount, memory_order_relaxed);
    mark_present(segment, offset);
    return RTSS_OK;
}

rtss_status rtss_record_get(const rtss_recorder *recorder, size_t offset, int64_t *value)
{
    rtssi_segment *segment = rtssi_writable(recorder);
    if (!segment || !value || !(traits_of(offset) & RTSSI_SETTABLE))
        return RTSS_ERR_INVALID;
    bool present = segment->live[rtssi_mask_offset(offset) / 8] & rtssi_mask_bit(offset);
    *value = present ? (int64_t)segment->live[offset / 8] : 0;
    return present ? RTSS_OK : RTSS_ERR_ABSENT;
}

/*
 * The clocks are read before the GC's totals, so a race can only make the mutator's share too
 * small. change() then refuses to lower it, which is what we want.
 */
static void update_times(rtss_recorder *recorder, rtssi_segment *segment)
{
    rtssi_times now = rtssi_all_times_since(&recorder->origin);
    rtssi_phase phase = recorder->phase;
    rtss_stats s;
    if (phase == RTSSI_SYNCING || phase == RTSSI_COLLECTING ||
        !rtssi_segment_read(&recorder->view, &s))
        return;
    change(segment, RTSS_OFFSET(mutator_cpu_ns),
           rtssi_less(rtssi_mutator_cpu_ns(&s, now.cpu_ns), s.nonmoving_gc_cpu_ns), false);
    change(segment, RTSS_OFFSET(mutator_elapsed_ns), rtssi_mutator_elapsed_ns(&s, now.elapsed_ns),
           false);
    if (RTSS_HAS(&s, gc_user_ns))
        change(segment, RTSS_OFFSET(mutator_user_ns), rtssi_less(now.user_ns, s.gc_user_ns), false);
    if (RTSS_HAS(&s, gc_system_ns))
        change(segment, RTSS_OFFSET(mutator_system_ns), rtssi_less(now.system_ns, s.gc_system_ns),
               false);
}

rtss_status rtss_record_update(rtss_recorder *recorder, int64_t nursery_free_bytes)
{
    rtssi_segment *segment = rtssi_writable(recorder);
    if (!segment || nursery_free_bytes < -1)
        return RTSS_ERR_INVALID;
    recorder->updated = true;
    if (nursery_free_bytes >= 0)
        change(segment, RTSS_OFFSET(nursery_free_bytes), nursery_free_bytes, false);
    if (recorder->timing)
        update_times(recorder, segment);
    return RTSS_OK;
}
