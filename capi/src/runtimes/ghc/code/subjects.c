/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/code/subjects.h"

#define MAX_HOPS 8

/* The word that leads on, or 0 for an object that has code of its own. */
static size_t way_on(const rtssi_ghc_info *info)
{
    if (info->family == GHC_IND || info->family == GHC_IND_STATIC || info->family == GHC_BLACKHOLE)
        return GHC_INDIRECTEE;
    if (!info->is_ready_made)
        return 0;
    if (info->family == GHC_PAP || info->family == GHC_AP)
        return info->family == GHC_PAP ? GHC_PAP_FUNCTION : GHC_AP_FUNCTION;
    return GHC_THUNK_PAYLOAD;
}

rtssi_ghc_info *rtssi_ghc_info_with_subject(const rtssi_ghc_memory *memory,
                                            const rtssi_ghc_info *info, const uint64_t *words)
{
    rtssi_ghc_infos *infos = memory->infos;
    size_t own = (size_t)(info - infos->items);
    uint64_t pointer = words[way_on(info)];
    for (int hops = 0; hops < MAX_HOPS; hops++) {
        uint64_t next[GHC_AP_FUNCTION + 1];
        const rtssi_ghc_info *subject =
            memory->read(memory->context, GHC_UNTAGGED(pointer), next, 1)
                ? rtssi_ghc_info_at(infos, next[0])
                : NULL;
        size_t way = subject ? way_on(subject) : 0;
        if (subject && way == 0 && subject->family <= GHC_THUNK_STATIC)
            return rtssi_ghc_pair_info(infos, own, (size_t)(subject - infos->items));
        if (way == 0 || !memory->read(memory->context, GHC_UNTAGGED(pointer), next, way + 1))
            break;
        pointer = next[way];
    }
    return &infos->items[own];
}
