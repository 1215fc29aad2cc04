/* SPDX-License-Identifier: BSD-3-Clause */
#include "core/array.h"

#include <stdlib.h>

#include "core/util.h"

void *rtssi_grow(void *items, size_t *capacity, size_t count, size_t size)
{
    size_t wanted = RTSSI_MAX(count, *capacity + *capacity / 2 + 16);
    void *grown = wanted <= SIZE_MAX / size ? realloc(items, wanted * size) : NULL;
    if (!grown)
        return items;
    *capacity = wanted;
    return grown;
}

static int by_key(const void *left, const void *right)
{
    return (rtssi_load32(left) > rtssi_load32(right)) - (rtssi_load32(left) < rtssi_load32(right));
}

void rtssi_sort_by_key(void *items, size_t count, size_t size)
{
    if (count > 0)
        qsort(items, count, size, by_key);
}

size_t rtssi_count_up_to(const void *items, size_t count, size_t size, uint32_t key)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (rtssi_load32((const char *)items + middle * size) <= key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
