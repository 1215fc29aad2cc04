/* SPDX-License-Identifier: BSD-3-Clause */
/* What a program's symbols prove about its thunks and functions. */
#ifndef RTSSI_GHC_SYMBOL_NAMES_H
#define RTSSI_GHC_SYMBOL_NAMES_H

#include "runtimes/ghc/heap/names.h"

typedef struct rtssi_ghc_code {
    const rtssi_ghc_info *info;
    rtssi_ghc_name *name;
} rtssi_ghc_code;

/* Give a module, and perhaps a location, to those that have none. They are in order of address. */
void rtssi_ghc_name_by_symbols(const rtssi_image *image, const rtssi_ghc_code *codes, size_t count);

#endif
