/* SPDX-License-Identifier: BSD-3-Clause */
#include "core/index.h"

#include <stdlib.h>

#define FIRST_CAPACITY 256

static bool grow(rtssi_index *index)
{
    rtssi_index grown = {.capacity = index->capacity ? 2 * index->capacity : FIRST_CAPACITY,
                         .count = index->count};
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < index->capacity; i++)
        if (index->slots[i].is_used)
            *rtssi_index_slot_for(&grown, index->slots[i].key) = index->slots[i];
    free(index->slots);
    *index = grown;
    return true;
}

bool rtssi_index_add(rtssi_index *index, uint64_t key, uint32_t place)
{
    if (2 * index->count >= index->capacity && !grow(index))
        return false;
    *rtssi_index_slot_for(index, key) = (rtssi_index_slot){key, place, true};
    index->count++;
    return true;
}

void rtssi_index_release(rtssi_index *index)
{
    free(index->slots);
    *index = (rtssi_index){0};
}

/* FNV-1a. */
uint64_t rtssi_key_of_text(uint64_t seed, const char *text, size_t length)
{
    const uint64_t basis = UINT64_C(0xcbf29ce484222325);
    const uint64_t prime = UINT64_C(0x100000001b3);
    uint64_t key = (basis ^ seed) * prime;
    for (size_t i = 0; i < length; i++)
        key = (key ^ (unsigned char)text[i]) * prime;
    return key;
}
