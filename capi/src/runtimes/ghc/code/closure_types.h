/* SPDX-License-Identifier: BSD-3-Clause */
/* GHC's closure types: their names, and which are variants of one another. */
#ifndef RTSSI_GHC_CLOSURE_TYPES_H
#define RTSSI_GHC_CLOSURE_TYPES_H

#include <stdbool.h>

#include "ghc_constants.h"

#define GHC_TYPE_COUNT (GHC_ANN_FRAME + 1)

/* The type that stands for its variants: CONSTR for CONSTR_2_0, MVAR for MVAR_DIRTY. */
unsigned rtssi_ghc_family_of(unsigned type);

/* GHC's name for it, without _CLEAN or _DIRTY. */
const char *rtssi_ghc_type_name(unsigned type);

bool rtssi_ghc_is_frame(unsigned type);

/* False if the type, such as CONSTR_2_0, names other counts of pointers and of other words. */
bool rtssi_ghc_type_has_counts(unsigned type, unsigned pointers, unsigned others);

#endif
