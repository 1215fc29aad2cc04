/* SPDX-License-Identifier: BSD-3-Clause */
/* GHC's closure types, from rts/storage/ClosureTypes.h. They have kept their numbers since 8.2. */
#ifndef RTSSI_GHC_CLOSURE_TYPES_H
#define RTSSI_GHC_CLOSURE_TYPES_H

#include <stdbool.h>

enum {
    GHC_INVALID = 0,
    GHC_CONSTR = 1, /* The next five are CONSTR_1_0, _0_1, _2_0, _1_1 and _0_2. */
    GHC_CONSTR_NOCAF = 7,
    GHC_FUN = 8, /* And five more, as above. */
    GHC_FUN_STATIC = 14,
    GHC_THUNK = 15, /* And five more. */
    GHC_THUNK_STATIC = 21,
    GHC_THUNK_SELECTOR = 22,
    GHC_BCO = 23,
    GHC_AP = 24,
    GHC_PAP = 25,
    GHC_AP_STACK = 26,
    GHC_IND = 27,
    GHC_IND_STATIC = 28,
    GHC_RET_BCO = 29,
    GHC_RET_SMALL = 30,
    GHC_RET_BIG = 31,
    GHC_RET_FUN = 32,
    GHC_UPDATE_FRAME = 33,
    GHC_CATCH_FRAME = 34,
    GHC_UNDERFLOW_FRAME = 35,
    GHC_STOP_FRAME = 36,
    GHC_BLOCKING_QUEUE = 37,
    GHC_BLACKHOLE = 38,
    GHC_MVAR = 39, /* Each of the types that follow has a number for clean and one for dirty. */
    GHC_TVAR = 41,
    GHC_ARR_WORDS = 42,
    GHC_MUT_ARR_PTRS = 43,
    GHC_MUT_ARR_PTRS_FROZEN = 45,
    GHC_MUT_VAR = 47,
    GHC_WEAK = 49,
    GHC_PRIM = 50,
    GHC_MUT_PRIM = 51,
    GHC_TSO = 52,
    GHC_STACK = 53,
    GHC_TREC_CHUNK = 54,
    GHC_ATOMICALLY_FRAME = 55,
    GHC_CATCH_RETRY_FRAME = 56,
    GHC_CATCH_STM_FRAME = 57,
    GHC_WHITEHOLE = 58,
    GHC_SMALL_MUT_ARR_PTRS = 59,
    GHC_SMALL_MUT_ARR_PTRS_FROZEN = 61,
    GHC_COMPACT_NFDATA = 63,
    GHC_CONTINUATION = 64,
    GHC_ANN_FRAME = 65,
    GHC_TYPE_COUNT
};

/* The type that stands for its variants: CONSTR for CONSTR_2_0, MVAR for MVAR_DIRTY. */
unsigned rtssi_ghc_family_of(unsigned type);

/* GHC's name for it, without _CLEAN or _DIRTY. */
const char *rtssi_ghc_type_name(unsigned type);

bool rtssi_ghc_is_frame(unsigned type);

#endif
