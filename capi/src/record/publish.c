/* SPDX-License-Identifier: BSD-3-Clause */
#include "record/publish.h"

#define NUMBER_WORD (offsetof(rtss_gc_details, number) / 8)

_Static_assert(sizeof(rtssi_segment_header) == 208, "the header is a stored format");
_Static_assert(ATOMIC_LLONG_LOCK_FREE == 2, "a lock would not be shared between processes");

void rtssi_segment_describe(rtssi_segment_header *header)
{
    const size_t stats_size = RTSSI_STATS_WORDS * 8;
    memcpy(header->magic, RTSSI_SEGMENT_MAGIC, sizeof header->magic);
    header->version = RTSSI_SEGMENT_VERSION;
    header->header_size = sizeof *header;
    header->size = sizeof(rtssi_segment);
    header->state = (rtssi_area){offsetof(rtssi_segment, state), sizeof(rtssi_segment_state), 1};
    header->live = (rtssi_area){offsetof(rtssi_segment, live), stats_size, 1};
    header->totals = (rtssi_area){offsetof(rtssi_segment, totals), stats_size, RTSSI_TOTALS_COUNT};
    header->ring =
        (rtssi_area){offsetof(rtssi_segment, ring), sizeof(rtss_gc_details), RTSSI_RING_COUNT};
}

static void store(rtssi_shared *word, uint64_t value)
{
    atomic_store_explicit(word, value, memory_order_release);
}

/* Words that are absent keep old values, which readers never copy. */
static void store_words(rtssi_shared *to, const void *from, uint64_t mask)
{
    for (; mask; mask &= mask - 1) {
        size_t index = (size_t)__builtin_ctzll(mask);
        store(&to[index], rtssi_load64((const char *)from + 8 * index));
    }
}

void rtssi_publish_totals(rtssi_segment *segment, const rtss_stats *totals)
{
    uint64_t version = atomic_load_explicit(&segment->state.version, memory_order_relaxed) + 1;
    rtssi_shared *words = segment->totals[version % RTSSI_TOTALS_COUNT];
    store(&words[0], 0);
    for (size_t i = 0; i < RTSSI_USED_MASKS; i++) {
        store(&words[offsetof(rtss_stats, present) / 8 + i], totals->present[i]);
        store_words(words + 64 * i, (const char *)totals + 512 * i, totals->present[i]);
    }
    store_words(words + RTSS_GC_OFFSET / 8, &totals->gc, totals->gc.present | 1);
    store(&words[0], version);
    store(&segment->state.version, version);
}

void rtssi_publish_gc(rtssi_segment *segment, const rtss_gc_details *gc)
{
    rtssi_shared *words = segment->ring[(gc->number - 1) % RTSSI_RING_COUNT];
    store(&words[NUMBER_WORD], 0);
    store_words(words, gc, (gc->present | 1) & ~(UINT64_C(1) << NUMBER_WORD));
    store(&words[NUMBER_WORD], gc->number);
    store(&segment->state.gcs, gc->number);
}
