/* SPDX-License-Identifier: BSD-3-Clause */
/* What the frames of a stack are called. Each address is named once. */
#ifndef RTSSI_GHC_CODE_LABELS_H
#define RTSSI_GHC_CODE_LABELS_H

#include "core/texts.h"
#include "runtimes/ghc/code/names.h"

/* The numbers of two texts. Both are 0 for code that is hidden. */
typedef struct rtssi_ghc_label {
    uint32_t full, brief; /* With and without the line or address. */
} rtssi_ghc_label;

/* Start it as zeros, with the first three members set. */
typedef struct rtssi_ghc_labels {
    rtssi_ghc_names *names;
    rtssi_texts *texts;
    bool shows_runtime;
    rtssi_ghc_label *items;
    size_t count, capacity;
    rtssi_index index;
} rtssi_ghc_labels;

/* If memory runs out, the texts say so. */
rtssi_ghc_label rtssi_ghc_label_of(rtssi_ghc_labels *labels, uint64_t address);

void rtssi_ghc_labels_release(rtssi_ghc_labels *labels);

#endif
