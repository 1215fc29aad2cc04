/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/code/frames.h"

#define MAX_UNFRAMED_WORDS 256

uint64_t rtssi_ghc_frame_size(const rtssi_ghc_memory *memory, const uint64_t *at,
                              const uint64_t *end)
{
    const rtssi_ghc_info *info = rtssi_ghc_info_at(memory->infos, *at);
    uint64_t room = (uint64_t)(end - at);
    uint64_t size = info ? info->frame_words : 0;
    uint64_t code[GHC_BCO_BITMAP + 1];
    if (info && info->type == GHC_RET_FUN && room > 1) /* A count, a function and its arguments. */
        size = GHC_RET_FUN_PAYLOAD + (uint64_t)(uint32_t)at[1];
    else if (info && info->type == GHC_RET_BCO && room > 1 && /* Bytecode, which has the bitmap. */
             memory->read(memory->context, GHC_UNTAGGED(at[1]), code, RTSSI_COUNT(code)))
        size = code[GHC_BCO_BITMAP] < room ? 2 + code[GHC_BCO_BITMAP] : 0;
    return size <= room ? size : 0;
}

bool rtssi_ghc_are_frames(const rtssi_ghc_memory *memory, const uint64_t *at, const uint64_t *end)
{
    for (uint64_t size; at < end; at += size)
        if ((size = rtssi_ghc_frame_size(memory, at, end)) == 0)
            return false;
    return true;
}

const uint64_t *rtssi_ghc_first_frame(const rtssi_ghc_memory *memory, const uint64_t *top,
                                      const uint64_t *end)
{
    for (const uint64_t *at = top; at < end && at - top < MAX_UNFRAMED_WORDS; at++)
        if (rtssi_ghc_are_frames(memory, at, end))
            return at;
    return end;
}
