/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/code/info.h"

#include <stdlib.h>

#include "core/array.h"

#define CODE_ALIGNMENT 4
#define MAX_FIELDS 65535
#define MAX_OBJECT_WORDS (UINT64_C(1) << 40)
#define MAX_FRAME_WORDS 65536
#define MAX_APPLICATION 7
#define APPLICATIONS_SIZE 2048

/* What lies before an info pointer. */
typedef struct raw_table {
    uint64_t extra[3];
    uint64_t layout;
    uint32_t type;
    int32_t srt;
} raw_table;

_Static_assert(sizeof(raw_table) - offsetof(raw_table, layout) == GHC_INFO_LAYOUT &&
                   sizeof(raw_table) - offsetof(raw_table, type) == GHC_INFO_TYPE,
               "not GHC's table");

/* A frame's layout is a bitmap of its words, or the way to a large one. Both give their length. */
static uint32_t frame_size(const rtssi_ghc_program *program, const rtssi_ghc_info *info)
{
    if (info->type == GHC_RET_BCO || info->type == GHC_RET_FUN)
        return 0;
    uint64_t length =
        info->type == GHC_RET_BIG
            ? rtssi_target_follow(program->target, rtssi_ghc_info_offset(info, info->layout))
            : info->layout % (1 << GHC_SMALL_BITMAP_SHIFT);
    return length < MAX_FRAME_WORDS ? 1 + (uint32_t)length : 0;
}

/* False if no info table could look like this. */
static bool take_size(const rtssi_ghc_program *program, rtssi_ghc_info *info)
{
    uint32_t pointers = rtssi_ghc_pointer_count(info);
    uint32_t others = (uint32_t)(info->layout >> 32);
    if (rtssi_ghc_is_frame(info->type)) {
        info->frame_words = frame_size(program, info);
        return true;
    }
    if (info->family == GHC_INVALID || pointers > MAX_FIELDS || others > MAX_FIELDS)
        return false;
    switch (info->family) {
    case GHC_CONSTR:
    case GHC_FUN:
        info->words = 1 + pointers + others;
        return rtssi_ghc_type_has_counts(info->type, pointers, others);
    case GHC_THUNK: /* It has a spare word for its result. */
        info->words = GHC_THUNK_PAYLOAD + pointers + others;
        return rtssi_ghc_type_has_counts(info->type, pointers, others);
    case GHC_BLOCKING_QUEUE:
    case GHC_MVAR:
    case GHC_TVAR:
    case GHC_MUT_VAR:
    case GHC_WEAK:
    case GHC_PRIM:
    case GHC_MUT_PRIM:
        info->words = 1 + pointers + others;
        return true;
    case GHC_THUNK_SELECTOR:
        info->words = GHC_SELECTEE + 1;
        return true;
    case GHC_IND:
    case GHC_BLACKHOLE:
        info->words = GHC_INDIRECTEE + 1;
        return true;
    case GHC_TSO:
        info->words = rtssi_ghc_heap_layout_of(program->release)->tso_size / 8;
        return true;
    case GHC_TREC_CHUNK:
        info->words = GHC_TREC_HEADER + GHC_TREC_ENTRIES * (program->threaded ? 4 : 3);
        return true;
    case GHC_COMPACT_NFDATA:
        info->words = GHC_COMPACT_WORDS;
        return true;
    default:
        return true;
    }
}

/* The runtime has its thunks stg_ap_1_upd to stg_ap_7_upd in a row, just after its selectors. */
static bool is_application(rtssi_target *target, const rtssi_ghc_info *info)
{
    uint64_t code[APPLICATIONS_SIZE / 8];
    uint64_t expected = info->layout;
    if (info->family != GHC_THUNK || info->srt != 0 || expected - 1 >= MAX_APPLICATION ||
        !rtssi_target_peek(target, info->address - GHC_INFO_LAYOUT - sizeof code, code,
                           sizeof code))
        return false;
    for (size_t i = RTSSI_COUNT(code); i-- > 1;) {
        if (code[i] - 1 >= GHC_THUNK_SELECTOR || code[i - 1] > MAX_FIELDS)
            continue;
        if (--expected == 0)
            return code[i] == GHC_THUNK_SELECTOR;
        if (rtssi_ghc_family_of((unsigned)code[i]) != GHC_THUNK || code[i - 1] != expected)
            return false;
    }
    return false;
}

static rtssi_ghc_info read_table(const rtssi_ghc_program *program, const rtssi_region *code,
                                 uint64_t address)
{
    raw_table raw = {0};
    size_t length = (size_t)RTSSI_MIN(sizeof raw, address - code->start);
    rtssi_target_peek(program->target, address - length, (char *)&raw + sizeof raw - length,
                      length);
    rtssi_ghc_info info = {.address = address,
                           .layout = raw.layout,
                           .extra = {raw.extra[2], raw.extra[1], raw.extra[0]},
                           .srt = raw.srt,
                           .type = (uint8_t)raw.type,
                           .family = (uint8_t)rtssi_ghc_family_of(raw.type)};
    info.subject = RTSSI_NO_PLACE;
    info.is_ready_made = info.family == GHC_THUNK_SELECTOR || info.family == GHC_PAP ||
                         info.family == GHC_AP || is_application(program->target, &info);
    return take_size(program, &info) && info.type == raw.type
               ? info
               : (rtssi_ghc_info){.address = address, .subject = RTSSI_NO_PLACE};
}

/* NULL after a fault. */
static rtssi_ghc_info *add_info(rtssi_ghc_infos *infos, rtssi_index *index, uint64_t key)
{
    if (!infos->fault && infos->count == RTSSI_GHC_MAX_INFO_TABLES)
        infos->fault = "it has over a million kinds of object, which is the limit";
    if (!infos->fault && (!RTSSI_RESERVE(infos->items, infos->capacity, infos->count + 1) ||
                          !rtssi_index_add(index, key, (uint32_t)infos->count)))
        infos->fault = "rtsstats ran out of memory";
    return infos->fault ? NULL : &infos->items[infos->count++];
}

rtssi_ghc_info *rtssi_ghc_pair_info(rtssi_ghc_infos *infos, size_t own, size_t subject)
{
    uint64_t key = (uint64_t)own * RTSSI_GHC_MAX_INFO_TABLES + subject;
    uint32_t place = rtssi_index_find(&infos->pairs, key);
    rtssi_ghc_info *pair =
        place == RTSSI_NO_PLACE ? add_info(infos, &infos->pairs, key) : &infos->items[place];
    if (pair && place == RTSSI_NO_PLACE) {
        *pair = infos->items[own];
        pair->subject = (uint32_t)subject;
    }
    return pair ? pair : &infos->items[own];
}

rtssi_ghc_info *rtssi_ghc_read_info(rtssi_ghc_infos *infos, uint64_t address)
{
    if (address == RTSSI_GHC_ANY_BYTES) {
        rtssi_ghc_info *bytes = add_info(infos, &infos->index, address);
        if (bytes)
            *bytes = (rtssi_ghc_info){.address = address,
                                      .type = GHC_ARR_WORDS,
                                      .family = GHC_ARR_WORDS,
                                      .subject = RTSSI_NO_PLACE};
        return bytes;
    }
    const rtssi_map *map = rtssi_target_map(infos->program->target);
    /* A table with no code, as the interpreter makes, may end where its region does. */
    const rtssi_region *code =
        address % CODE_ALIGNMENT ? NULL : rtssi_map_region_at(map, address - 1);
    rtssi_ghc_info *info =
        code && code->executable ? add_info(infos, &infos->index, address) : NULL;
    if (!info)
        return NULL;
    *info = read_table(infos->program, code, address);
    return info->type != GHC_INVALID ? info : NULL;
}

void rtssi_ghc_infos_release(rtssi_ghc_infos *infos)
{
    free(infos->items);
    rtssi_index_release(&infos->index);
    rtssi_index_release(&infos->pairs);
    *infos = (rtssi_ghc_infos){.program = infos->program};
}

/* Each of these has a header of fixed size, one of whose words tells the size of the rest. */
uint64_t rtssi_ghc_varying_size(const rtssi_ghc_info *info, const uint64_t *object,
                                uint64_t readable)
{
    uint64_t w[5] = {0};
    memcpy(w, object, (size_t)RTSSI_MIN(readable, RTSSI_COUNT(w)) * sizeof *w);
    switch (info->family) {
    case GHC_ARR_WORDS:
        return w[1] < MAX_OBJECT_WORDS ? GHC_BYTES_PAYLOAD + (w[1] + 7) / 8 : 0;
    case GHC_MUT_ARR_PTRS: /* The count of pointers, and then that with its table of cards. */
        return w[1] <= w[2] && w[2] < MAX_OBJECT_WORDS ? GHC_ARRAY_PAYLOAD + w[2] : 0;
    case GHC_SMALL_MUT_ARR_PTRS:
        return w[1] < MAX_OBJECT_WORDS ? GHC_SMALL_ARRAY_PAYLOAD + w[1] : 0;
    case GHC_PAP:
        return GHC_PAP_PAYLOAD + (w[1] >> 32);
    case GHC_AP:
        return GHC_AP_PAYLOAD + (w[2] >> 32);
    case GHC_AP_STACK:
        return w[2] < MAX_OBJECT_WORDS ? GHC_AP_STACK_PAYLOAD + w[2] : 0;
    case GHC_STACK:
        return GHC_STACK_HEADER + (uint64_t)(uint32_t)w[GHC_STACK_SIZE];
    case GHC_BCO:
        return w[4] >> 32 > GHC_BCO_BITMAP ? w[4] >> 32 : 0;
    case GHC_CONTINUATION:
        return w[3] < MAX_OBJECT_WORDS ? GHC_CONTINUATION_STACK + w[3] : 0;
    default:
        return 0;
    }
}
