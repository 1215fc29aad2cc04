/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/code/labels.h"

#include <stdlib.h>

#include "core/array.h"

rtssi_ghc_label rtssi_ghc_label_of(rtssi_ghc_labels *labels, uint64_t address)
{
    uint32_t known = rtssi_index_find(&labels->index, address);
    if (known != RTSSI_NO_PLACE)
        return labels->items[known];
    rtssi_ghc_place place;
    rtssi_ghc_place_of(labels->names, address, &place);
    rtssi_ghc_label label = {0, 0};
    char text[RTSSI_GHC_MAX_PLACE];
    if (place.language == GHC_IN_HASKELL || labels->shows_runtime) {
        label.full = rtssi_texts_add(labels->texts, rtssi_ghc_place_label(&place, true, text));
        label.brief = rtssi_texts_add(labels->texts, rtssi_ghc_place_label(&place, false, text));
    }
    if (RTSSI_RESERVE(labels->items, labels->capacity, labels->count + 1) &&
        rtssi_index_add(&labels->index, address, (uint32_t)labels->count))
        labels->items[labels->count++] = label;
    else
        labels->texts->lacks_memory = true;
    return label;
}

void rtssi_ghc_labels_release(rtssi_ghc_labels *labels)
{
    free(labels->items);
    rtssi_index_release(&labels->index);
}
