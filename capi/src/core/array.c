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
