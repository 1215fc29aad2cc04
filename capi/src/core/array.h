/* SPDX-License-Identifier: BSD-3-Clause */
/* Arrays that grow, and those whose items open with a 32-bit key. */
#ifndef RTSSI_ARRAY_H
#define RTSSI_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Make room for `count` items. False if memory ran out, and then the array is as it was. */
#define RTSSI_RESERVE(items, capacity, count)                                                      \
    ((count) <= (capacity) ||                                                                      \
     ((items) = rtssi_grow(items, &(capacity), count, sizeof *(items)), (count) <= (capacity)))

void *rtssi_grow(void *items, size_t *capacity, size_t count, size_t size);

void rtssi_sort_by_key(void *items, size_t count, size_t size);

/* How many items of a sorted array have a key that is no greater than this. */
size_t rtssi_count_up_to(const void *items, size_t count, size_t size, uint32_t key);

#endif
