/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/code/closure_types.h"

#define WITH_SIZES(name)                                                                           \
    [GHC_##name] = {GHC_##name, #name}, {GHC_##name, #name "_1_0"}, {GHC_##name, #name "_0_1"},    \
    {GHC_##name, #name "_2_0"}, {GHC_##name, #name "_1_1"},                                        \
    {                                                                                              \
        GHC_##name, #name "_0_2"                                                                   \
    }
#define CLEAN_AND_DIRTY(name, family)                                                              \
    [GHC_##name] = {family, #name},                                                                \
    {                                                                                              \
        family, #name                                                                              \
    }
#define ALONE(name) [GHC_##name] = {GHC_##name, #name}

static const struct {
    unsigned family;
    const char *name;
} types[GHC_TYPE_COUNT] = {
    WITH_SIZES(CONSTR),
    [GHC_CONSTR_NOCAF] = {GHC_CONSTR, "CONSTR_NOCAF"},
    WITH_SIZES(FUN),
    ALONE(FUN_STATIC),
    WITH_SIZES(THUNK),
    ALONE(THUNK_STATIC),
    ALONE(THUNK_SELECTOR),
    ALONE(BCO),
    ALONE(AP),
    ALONE(PAP),
    ALONE(AP_STACK),
    ALONE(IND),
    ALONE(IND_STATIC),
    ALONE(RET_BCO),
    ALONE(RET_SMALL),
    ALONE(RET_BIG),
    ALONE(RET_FUN),
    ALONE(UPDATE_FRAME),
    ALONE(CATCH_FRAME),
    ALONE(UNDERFLOW_FRAME),
    ALONE(STOP_FRAME),
    ALONE(BLOCKING_QUEUE),
    ALONE(BLACKHOLE),
    CLEAN_AND_DIRTY(MVAR, GHC_MVAR),
    ALONE(TVAR),
    ALONE(ARR_WORDS),
    CLEAN_AND_DIRTY(MUT_ARR_PTRS, GHC_MUT_ARR_PTRS),
    CLEAN_AND_DIRTY(MUT_ARR_PTRS_FROZEN, GHC_MUT_ARR_PTRS),
    CLEAN_AND_DIRTY(MUT_VAR, GHC_MUT_VAR),
    ALONE(WEAK),
    ALONE(PRIM),
    ALONE(MUT_PRIM),
    ALONE(TSO),
    ALONE(STACK),
    ALONE(TREC_CHUNK),
    ALONE(ATOMICALLY_FRAME),
    ALONE(CATCH_RETRY_FRAME),
    ALONE(CATCH_STM_FRAME),
    ALONE(WHITEHOLE),
    CLEAN_AND_DIRTY(SMALL_MUT_ARR_PTRS, GHC_SMALL_MUT_ARR_PTRS),
    CLEAN_AND_DIRTY(SMALL_MUT_ARR_PTRS_FROZEN, GHC_SMALL_MUT_ARR_PTRS),
    ALONE(COMPACT_NFDATA),
    ALONE(CONTINUATION),
    ALONE(ANN_FRAME),
};

unsigned rtssi_ghc_family_of(unsigned type)
{
    return type < GHC_TYPE_COUNT ? types[type].family : GHC_INVALID;
}

const char *rtssi_ghc_type_name(unsigned type)
{
    return rtssi_ghc_family_of(type) == GHC_INVALID ? "INVALID" : types[type].name;
}

bool rtssi_ghc_is_frame(unsigned type)
{
    return (type >= GHC_RET_BCO && type <= GHC_STOP_FRAME) ||
           (type >= GHC_ATOMICALLY_FRAME && type <= GHC_CATCH_STM_FRAME) || type == GHC_ANN_FRAME;
}

bool rtssi_ghc_type_has_counts(unsigned type, unsigned pointers, unsigned others)
{
    static const unsigned counts[][2] = {{1, 0}, {0, 1}, {2, 0}, {1, 1}, {0, 2}};
    unsigned variant = type - rtssi_ghc_family_of(type) - 1;
    return variant >= sizeof counts / sizeof *counts ||
           (pointers == counts[variant][0] && others == counts[variant][1]);
}
