/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The first word of each object points to its code, and its info table lies just before that code.
 * The table gives the object's type and size. Each table is read from the target once.
 */
#ifndef RTSSI_GHC_INFO_H
#define RTSSI_GHC_INFO_H

#include "core/index.h"
#include "runtimes/ghc/code/closure_types.h"
#include "runtimes/ghc/program.h"

#define RTSSI_GHC_MAX_INFO_TABLES 1000000
/* An info pointer that no program has. It stands for that of byte arrays, whatever that may be. */
#define RTSSI_GHC_ANY_BYTES UINT64_C(0x7b17e5a55a7e5b01)

typedef struct rtssi_ghc_info {
    uint64_t address;
    /* The counts of pointers and of other words; for a frame a bitmap; for a selector its field. */
    uint64_t layout;
    uint64_t extra[3]; /* The words before the standard table, nearest first. */
    int32_t srt;       /* Leads to the static closures that the code uses; 0 if there are none. */
    uint32_t words;    /* The size of its objects, or 0 if that differs from one to the next. */
    uint32_t frame_words; /* The same for its frames. */
    uint8_t type, family; /* Both GHC_INVALID if there is no info table at the address. */
    bool srt_is_visited;
    bool is_ready_made; /* Its code is the runtime's: see subjects.h. */
    uint32_t subject;   /* For a pair, the place of the subject's table; else RTSSI_NO_PLACE. */
} rtssi_ghc_info;

/* Start it as zeros, with `program` set. */
typedef struct rtssi_ghc_infos {
    const rtssi_ghc_program *program;
    rtssi_ghc_info *items;
    size_t count, capacity;
    rtssi_index index, pairs;
    const char *fault; /* Why a table could not be kept, or NULL. */
} rtssi_ghc_infos;

/* The objects of a program: as they are now, or in a copy. */
typedef struct rtssi_ghc_memory {
    rtssi_ghc_infos *infos;
    /* Give the first `count` words at an address. */
    bool (*read)(void *context, uint64_t address, uint64_t *words, size_t count);
    void *context;
} rtssi_ghc_memory;

/* A pointer has a tag in its low bits. */
#define GHC_UNTAGGED(pointer) ((pointer) & ~UINT64_C(7))

void rtssi_ghc_infos_release(rtssi_ghc_infos *infos);

rtssi_ghc_info *rtssi_ghc_read_info(rtssi_ghc_infos *infos, uint64_t address);

/* A copy of the table at one place, with that at another as its subject. */
rtssi_ghc_info *rtssi_ghc_pair_info(rtssi_ghc_infos *infos, size_t own, size_t subject);

/* NULL unless the word is an info pointer. The result lasts until the next call. */
static inline rtssi_ghc_info *rtssi_ghc_info_at(rtssi_ghc_infos *infos, uint64_t address)
{
    uint32_t place = rtssi_index_find(&infos->index, address);
    if (place == RTSSI_NO_PLACE)
        return rtssi_ghc_read_info(infos, address);
    return infos->items[place].type != GHC_INVALID ? &infos->items[place] : NULL;
}

static inline uint32_t rtssi_ghc_pointer_count(const rtssi_ghc_info *info)
{
    return (uint32_t)info->layout;
}

/* The address that one of a table's offsets leads to. */
static inline uint64_t rtssi_ghc_info_offset(const rtssi_ghc_info *info, uint64_t word)
{
    return info->address + (uint64_t)(int64_t)(int32_t)word;
}

uint64_t rtssi_ghc_varying_size(const rtssi_ghc_info *info, const uint64_t *object,
                                uint64_t readable);

/* An object's size in words, or 0 if the heap holds no such thing. `readable` is in words too. */
static inline uint64_t rtssi_ghc_size(const rtssi_ghc_info *info, const uint64_t *object,
                                      uint64_t readable)
{
    return info->words ? info->words : rtssi_ghc_varying_size(info, object, readable);
}

#endif
