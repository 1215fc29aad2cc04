/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Reading a segment. Loads acquire and stores release, so a reader that sees any word of a newer
 * update also sees that the item's stamp has changed.
 */
#include "record/segment.h"

/* As release 1.0 writes them. A member that is appended must not raise these. */
#define MIN_HEADER_SIZE 208
#define MIN_STATE_SIZE 24
#define MAX_COUNT (UINT64_C(1) << 16)
#define FIRST_MASK_WORD (offsetof(rtss_stats, present) / 8)
#define GC_WORD (RTSS_GC_OFFSET / 8)

_Static_assert(sizeof(rtssi_segment_header) == MIN_HEADER_SIZE &&
                   sizeof(rtssi_segment_state) == MIN_STATE_SIZE,
               "read a new member only where the writer's struct has it");

bool rtssi_is_recorder_name(const char *text)
{
    static const char alphanumeric[] = "abcdefghijklmnopqrstuvwxyz"
                                       "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    size_t length = strnlen(text, RTSSI_NAME_SIZE);
    for (size_t i = 0; i < length; i++)
        if (!strchr(alphanumeric, text[i]) && (i == 0 || !strchr("._+-", text[i])))
            return false;
    return length > 0 && length < RTSSI_NAME_SIZE;
}

static bool area_fits(const rtssi_area *area, uint64_t min_stride, uint64_t size)
{
    return area->offset % 8 == 0 && area->stride % 8 == 0 && area->stride >= min_stride &&
           area->stride <= size && area->count >= 1 && area->count <= MAX_COUNT &&
           area->offset <= size && area->count * area->stride <= size - area->offset;
}

const char *rtssi_segment_open(rtssi_segment_view *view, void *base, size_t size)
{
    rtssi_segment_header *header = &view->header;
    if (size < MIN_HEADER_SIZE || size > RTSSI_SEGMENT_MAX_SIZE)
        return "it is shorter than a header or longer than 64 MiB";
    memcpy(header, base, sizeof *header);
    view->base = base;
    if (memcmp(header->magic, RTSSI_SEGMENT_MAGIC, sizeof header->magic) != 0)
        return "it does not start as a segment does";
    if (header->version != RTSSI_SEGMENT_VERSION)
        return "its format version is not 1";
    if (header->size != size || header->header_size < MIN_HEADER_SIZE || header->header_size > size)
        return "its header gives a wrong size";
    if (!area_fits(&header->state, MIN_STATE_SIZE, size) ||
        !area_fits(&header->live, RTSSI_STATS_MIN_SIZE, size) ||
        !area_fits(&header->totals, RTSS_GC_OFFSET + sizeof(rtss_gc_details), size) ||
        !area_fits(&header->ring, sizeof(rtss_gc_details), size))
        return "the size or place of one of its areas is wrong";
    if (!rtssi_is_recorder_name(header->name) ||
        (header->runtime_version[0] && !rtssi_is_recorder_name(header->runtime_version)))
        return "its name or version has characters that are not allowed";
    return NULL;
}

static uint64_t load(rtssi_shared *word)
{
    return atomic_load_explicit(word, memory_order_acquire);
}

static rtssi_shared *item(const rtssi_segment_view *view, const rtssi_area *area, uint64_t index)
{
    /* Counts are powers of two in practice, and a division would double the cost of a read. */
    uint64_t last = area->count - 1;
    index = (area->count & last) == 0 ? index & last : index % area->count;
    return (void *)(view->base + area->offset + index * area->stride);
}

static rtssi_segment_state *state_of(const rtssi_segment_view *view)
{
    return (void *)(view->base + view->header.state.offset);
}

bool rtssi_segment_has_ended(const rtssi_segment_view *view)
{
    return load(&state_of(view)->ended) != 0;
}

/* Mask word `i` of a shared rtss_stats, less what a recorder may not say or has no room for. */
static inline uint64_t mask_of(rtssi_shared *stats, const rtssi_area *area, size_t i)
{
    uint64_t mask = load(&stats[FIRST_MASK_WORD + i]) & rtssi_recorded_masks[i];
    bool is_older = area->stride < sizeof(rtss_stats);
    return is_older ? mask & rtssi_bits_before(512 * i, (size_t)area->stride) : mask;
}

static void copy_words(rtssi_shared *from, uint64_t *to, uint64_t mask)
{
    for (; mask; mask &= mask - 1)
        to[__builtin_ctzll(mask)] = load(&from[__builtin_ctzll(mask)]);
}

static void copy_gc(rtssi_shared *from, rtss_gc_details *gc)
{
    gc->present = load(from) & rtssi_gc_mask;
    copy_words(from, (void *)gc, gc->present);
}

bool rtssi_segment_read_totals(const rtssi_segment_view *view, rtss_stats *stats)
{
    uint64_t version = load(&state_of(view)->version);
    rtssi_shared *totals = item(view, &view->header.totals, version);
    rtssi_stats_reset(stats);
    for (size_t i = 0; i < RTSSI_USED_MASKS; i++) {
        stats->present[i] = mask_of(totals, &view->header.totals, i);
        copy_words(totals + 64 * i, rtssi_word(stats, 512 * i), stats->present[i]);
    }
    copy_gc(totals + GC_WORD, &stats->gc);
    return version != 0 && load(totals) == version;
}

/* A live word replaces that of the totals, unless both count and that one is further on. */
static void lay_live_over(const rtssi_segment_view *view, rtss_stats *stats)
{
    rtssi_shared *live = item(view, &view->header.live, 0);
    for (size_t i = 0; i < RTSSI_USED_MASKS; i++) {
        uint64_t mask = mask_of(live, &view->header.live, i);
        stats->present[i] |= mask;
        for (; mask; mask &= mask - 1) {
            size_t index = 64 * i + (size_t)__builtin_ctzll(mask);
            uint64_t value = load(&live[index]);
            uint64_t *word = rtssi_word(stats, 8 * index);
            if (value > *word || !(rtssi_traits[index] & RTSSI_RISES))
                *word = value;
        }
    }
}

/* The totals are sums of their parts, so the parts always add up. */
static void add_up_times(rtss_stats *s, int64_t mutator_at_last_gc)
{
    if (RTSS_HAS(s, gc_cpu_ns) && RTSS_HAS(s, mutator_cpu_ns))
        RTSSI_SET(s, cpu_ns,
                  (uint64_t)s->init_cpu_ns + (uint64_t)s->mutator_cpu_ns + (uint64_t)s->gc_cpu_ns +
                      (uint64_t)s->nonmoving_gc_cpu_ns);
    else
        RTSSI_CLEAR(s, mutator_cpu_ns);
    if (RTSS_HAS(s, gc_elapsed_ns) && RTSS_HAS(s, mutator_elapsed_ns))
        RTSSI_SET(s, elapsed_ns,
                  (uint64_t)s->init_elapsed_ns + (uint64_t)s->mutator_elapsed_ns +
                      (uint64_t)s->gc_elapsed_ns);
    else
        RTSSI_CLEAR(s, mutator_elapsed_ns);
    if (RTSS_HAS(s, cpu_ns) || RTSS_HAS(s, elapsed_ns))
        RTSSI_SET(s, times_at,
                  s->mutator_elapsed_ns > mutator_at_last_gc ? RTSS_TIMES_AT_SAMPLE
                                                             : RTSS_TIMES_AT_LAST_GC);
}

bool rtssi_segment_read(const rtssi_segment_view *view, rtss_stats *stats)
{
    if (!rtssi_segment_read_totals(view, stats))
        return false;
    int64_t mutator_at_last_gc = stats->mutator_elapsed_ns;
    lay_live_over(view, stats);
    add_up_times(stats, mutator_at_last_gc);
    RTSSI_SET(stats, consistency, RTSS_CONSISTENCY_EXACT);
    return true;
}

bool rtssi_segment_read_gc(const rtssi_segment_view *view, uint64_t after, rtss_gc_details *gc)
{
    const rtssi_area *ring = &view->header.ring;
    /* Each failed try moves on, and a writer cannot keep this here by running ahead. */
    for (uint64_t tries = 0; tries < ring->count; tries++) {
        uint64_t newest = load(&state_of(view)->gcs);
        if (newest <= after)
            return false;
        uint64_t number = newest - after > ring->count ? newest - ring->count + 1 : after + 1;
        rtssi_shared *entry = item(view, ring, number - 1);
        *gc = (rtss_gc_details){0};
        copy_gc(entry, gc);
        if (gc->number == number && load(&entry[offsetof(rtss_gc_details, number) / 8]) == number)
            return true;
        after = number;
    }
    return false;
}
