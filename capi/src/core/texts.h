/* SPDX-License-Identifier: BSD-3-Clause */
/* A set of texts, each of which has a number. */
#ifndef RTSSI_TEXTS_H
#define RTSSI_TEXTS_H

#include "core/index.h"

/* Start it as zeros. Number 0 is the empty text. */
typedef struct rtssi_texts {
    char **items;
    size_t count, capacity;
    rtssi_index index;
    bool lacks_memory; /* Then a text has been taken for the empty one. */
} rtssi_texts;

/* The number of a text, which is copied if it is new. */
uint32_t rtssi_texts_add(rtssi_texts *texts, const char *text);

static inline const char *rtssi_text_at(const rtssi_texts *texts, uint32_t number)
{
    return number ? texts->items[number - 1] : "";
}

void rtssi_texts_release(rtssi_texts *texts);

#endif
