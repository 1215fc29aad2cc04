/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/code/data.h"

#include <stdlib.h>

#define CHUNK_WORDS ((size_t)16 * 1024)

bool rtssi_ghc_read_static(const rtssi_ghc_data *data, uint64_t address, void *into, size_t length)
{
    if (rtssi_image_segment_at(data->image, address))
        return rtssi_image_read(data->image, address, into, length) == length;
    return data->is_in_file ? rtssi_image_read_data(data->image, address, into, length)
                            : rtssi_target_peek(data->image->target, address, into, length);
}

bool rtssi_ghc_visit_data(const rtssi_ghc_data *data, rtssi_ghc_data_visitor *visit, void *context)
{
    const size_t capacity = CHUNK_WORDS + RTSSI_GHC_DATA_LOOKAHEAD;
    const rtssi_segment *segment = &data->image->data;
    uint64_t *words = malloc(capacity * sizeof *words);
    for (uint64_t at = (segment->start + 7) / 8 * 8; words && at + 8 <= segment->end;
         at += 8 * CHUNK_WORDS) {
        size_t count = (size_t)RTSSI_MIN((segment->end - at) / 8, capacity);
        if (!rtssi_ghc_read_static(data, at, words, 8 * count))
            break;
        memset(words + count, 0, 8 * (capacity - count));
        visit(at, words, RTSSI_MIN(count, CHUNK_WORDS), context);
    }
    bool had_memory = words != NULL;
    free(words);
    return had_memory;
}
