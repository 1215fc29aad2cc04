/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/code/entries.h"

#include <stdlib.h>

#include "core/array.h"

#define CHUNK_SIZE ((size_t)128 * 1024)
#define ALIGNMENT 8
#define TABLE_SIZE GHC_INFO_DESCRIPTION
#define MAX_FIELDS 2000
#define MAX_ARITY 255
#define MAX_ARGUMENT_PATTERN 31
#define MAX_DESCRIPTION 256

typedef struct scan {
    rtssi_ghc_entries *entries;
    bool srt_is_offset;
    rtssi_ghc_constructor_taker *take;
    void *context;
} scan;

static bool is_in_data(const rtssi_image *image, uint64_t address)
{
    return address >= image->data_start && address < RTSSI_MAX(image->bss_end, image->data.end);
}

/* `code` is where the entry would be, and `type` is that of a constructor, function or thunk. */
static bool could_be_table(const scan *s, const unsigned char *code, uint64_t address,
                           unsigned type)
{
    uint32_t pointers = rtssi_load32(code - GHC_INFO_LAYOUT);
    uint32_t others = rtssi_load32(code - GHC_INFO_LAYOUT + 4);
    int32_t srt = (int32_t)rtssi_load32(code - GHC_INFO_TYPE + 4);
    /* No code starts like a closure type, so then these words are the front of a longer table. */
    if (pointers >= MAX_FIELDS || others >= MAX_FIELDS || rtssi_load32(code) - 1 < GHC_TYPE_COUNT ||
        !rtssi_ghc_type_has_counts(type, pointers, others))
        return false;
    if (type <= GHC_CONSTR_NOCAF)
        return true;
    if (s->srt_is_offset && srt != 0 && srt != 1 &&
        !is_in_data(s->entries->image, address + (uint64_t)(int64_t)srt))
        return false;
    return type > GHC_FUN_STATIC ||
           (rtssi_load32(code - GHC_INFO_ARITY) - 1 < MAX_ARITY &&
            rtssi_load32(code - GHC_INFO_ARITY - 4) <= MAX_ARGUMENT_PATTERN);
}

static bool add_entry(scan *s, const unsigned char *code, uint64_t address, unsigned type)
{
    rtssi_ghc_entries *e = s->entries;
    char description[MAX_DESCRIPTION] = "";
    int64_t offset = (int32_t)rtssi_load32(code - GHC_INFO_DESCRIPTION);
    if (type <= GHC_CONSTR_NOCAF &&
        (offset == 0 || *rtssi_image_string(e->image, address + (uint64_t)offset, description,
                                            sizeof description) < '0'))
        return true;
    size_t capacity = e->capacity;
    if (!RTSSI_RESERVE(e->types, capacity, e->count + 1) ||
        !RTSSI_RESERVE(e->offsets, e->capacity, e->count + 1))
        return false;
    e->offsets[e->count] = (uint32_t)(address - e->code.start);
    e->types[e->count++] = (uint8_t)type;
    if (description[0])
        s->take(e->count - 1, description, s->context);
    return true;
}

bool rtssi_ghc_find_entries(rtssi_ghc_entries *entries, const rtssi_image *image,
                            const rtssi_ghc_heap_layout *layout, rtssi_ghc_constructor_taker *take,
                            void *context)
{
    *entries = (rtssi_ghc_entries){.image = image};
    for (const rtssi_segment *r = image->read_only; r < image->read_only + image->read_only_count;
         r++)
        if (r->executable && r->end - r->start > entries->code.end - entries->code.start)
            entries->code = (rtssi_span){r->start, RTSSI_MIN(r->end, r->start + UINT32_MAX)};
    scan s = {entries, !layout->has_srt_tables, take, context};
    unsigned char *chunk = malloc(TABLE_SIZE + CHUNK_SIZE);
    bool has_memory = chunk != NULL;
    uint64_t first = (entries->code.start + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    for (uint64_t at = first; at < entries->code.end && has_memory; at += CHUNK_SIZE) {
        size_t length = rtssi_image_read(
            image, at, chunk, (size_t)RTSSI_MIN(TABLE_SIZE + CHUNK_SIZE, entries->code.end - at));
        if (length == 0)
            break;
        for (size_t i = TABLE_SIZE; i + sizeof(uint32_t) <= length; i += ALIGNMENT) {
            uint32_t type = rtssi_load32(chunk + i - GHC_INFO_TYPE);
            if (type - 1 < GHC_THUNK_SELECTOR && could_be_table(&s, chunk + i, at + i, type))
                has_memory &= add_entry(&s, chunk + i, at + i, type);
        }
    }
    free(chunk);
    return has_memory;
}

void rtssi_ghc_entries_release(rtssi_ghc_entries *entries)
{
    free(entries->offsets);
    free(entries->types);
    *entries = (rtssi_ghc_entries){0};
}

size_t rtssi_ghc_entry_before(const rtssi_ghc_entries *entries, uint64_t address)
{
    if (address < entries->code.start || address >= entries->code.end)
        return RTSSI_NO_ENTRY;
    size_t after = rtssi_count_up_to(entries->offsets, entries->count, sizeof *entries->offsets,
                                     (uint32_t)(address - entries->code.start));
    return after > 0 ? after - 1 : RTSSI_NO_ENTRY;
}

size_t rtssi_ghc_entry_at(const rtssi_ghc_entries *entries, uint64_t address)
{
    size_t entry = address % ALIGNMENT ? RTSSI_NO_ENTRY : rtssi_ghc_entry_before(entries, address);
    return entry != RTSSI_NO_ENTRY && rtssi_ghc_entry_address(entries, entry) == address
               ? entry
               : RTSSI_NO_ENTRY;
}
