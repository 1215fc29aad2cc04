/* SPDX-License-Identifier: BSD-3-Clause */
/* Arrays that grow. */
#ifndef RTSSI_ARRAY_H
#define RTSSI_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

/* Make room for `count` items. False if memory ran out, and then the array is as it was. */
#define RTSSI_RESERVE(items, capacity, count)                                                      \
    ((count) <= (capacity) ||                                                                      \
     ((items) = rtssi_grow(items, &(capacity), count, sizeof *(items)), (count) <= (capacity)))

void *rtssi_grow(void *items, size_t *capacity, size_t count, size_t size);

#endif
