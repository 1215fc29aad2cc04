/* SPDX-License-Identifier: BSD-3-Clause */
/* A hash table from 64-bit keys to the places of items in an array. */
#ifndef RTSSI_INDEX_H
#define RTSSI_INDEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RTSSI_NO_PLACE UINT32_MAX

typedef struct rtssi_index_slot {
    uint64_t key;
    uint32_t place;
    bool is_used;
} rtssi_index_slot;

/* Start it as zeros. */
typedef struct rtssi_index {
    rtssi_index_slot *slots;
    size_t capacity, count; /* The capacity is a power of two. */
} rtssi_index;

/* The slot that has the key, or the free one where it would go. There must be slots. */
static inline rtssi_index_slot *rtssi_index_slot_for(const rtssi_index *index, uint64_t key)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    size_t at = (size_t)(key * golden_ratio >> 32) & (index->capacity - 1);
    while (index->slots[at].is_used && index->slots[at].key != key)
        at = (at + 1) & (index->capacity - 1);
    return &index->slots[at];
}

static inline uint32_t rtssi_index_find(const rtssi_index *index, uint64_t key)
{
    const rtssi_index_slot *slot = index->slots ? rtssi_index_slot_for(index, key) : NULL;
    return slot && slot->is_used ? slot->place : RTSSI_NO_PLACE;
}

/* For a key that is not there yet. False if memory ran out. */
bool rtssi_index_add(rtssi_index *index, uint64_t key, uint32_t place);

void rtssi_index_release(rtssi_index *index);

/* A key for a text, mixed with another key. Two texts share one too seldom to matter in a report.
 */
uint64_t rtssi_key_of_text(uint64_t seed, const char *text, size_t length);

#endif
