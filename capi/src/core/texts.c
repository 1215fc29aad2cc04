/* SPDX-License-Identifier: BSD-3-Clause */
#include "core/texts.h"

#include <stdlib.h>
#include <string.h>

#include "core/array.h"

uint32_t rtssi_texts_add(rtssi_texts *texts, const char *text)
{
    uint64_t key = rtssi_key_of_text(0, text, strlen(text));
    uint32_t number = *text ? rtssi_index_find(&texts->index, key) : 0;
    if (number != RTSSI_NO_PLACE)
        return number;
    char *copy =
        RTSSI_RESERVE(texts->items, texts->capacity, texts->count + 1) ? strdup(text) : NULL;
    if (!copy || !rtssi_index_add(&texts->index, key, (uint32_t)texts->count + 1)) {
        free(copy);
        texts->lacks_memory = true;
        return 0;
    }
    texts->items[texts->count++] = copy;
    return (uint32_t)texts->count;
}

void rtssi_texts_release(rtssi_texts *texts)
{
    for (size_t i = 0; i < texts->count; i++)
        free(texts->items[i]);
    free((void *)texts->items);
    rtssi_index_release(&texts->index);
    *texts = (rtssi_texts){0};
}
