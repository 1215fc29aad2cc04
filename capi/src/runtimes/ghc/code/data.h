/* SPDX-License-Identifier: BSD-3-Clause */
/* The static data of a program or library, which has its closures in the order of its code. */
#ifndef RTSSI_GHC_CODE_DATA_H
#define RTSSI_GHC_CODE_DATA_H

#include "runtimes/ghc/code/entries.h"

/* How many words a visitor may read from each place on. Past the end they are zero. */
#define RTSSI_GHC_DATA_LOOKAHEAD 9

typedef struct rtssi_ghc_data {
    const rtssi_image *image;
    bool is_in_file; /* The loader changes nothing that matters, so the target is left alone. */
} rtssi_ghc_data;

/* Read from the image's data, or from its constants. */
bool rtssi_ghc_read_static(const rtssi_ghc_data *data, uint64_t address, void *into, size_t length);

/* Takes `count` words, from the one at `address` on. */
typedef void rtssi_ghc_data_visitor(uint64_t address, const uint64_t *words, size_t count,
                                    void *context);

/* False if memory ran out. */
bool rtssi_ghc_visit_data(const rtssi_ghc_data *data, rtssi_ghc_data_visitor *visit, void *context);

#endif
