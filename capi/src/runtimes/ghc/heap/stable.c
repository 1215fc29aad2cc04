/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/stable.h"

#include <stdlib.h>

#include "core/array.h"

/* The table starts with this many entries, and doubles whenever it is full. */
#define FIRST_SIZE 64
#define MAX_SIZE ((size_t)1 << 28)
/* The runtime itself keeps more than this many static closures there. */
#define MIN_STATIC_CLOSURES 8
/* Only the end of the list of free entries is null. */
#define MAX_NULLS 4

static bool is_in_file_data(const rtssi_ghc_heap *heap, uint64_t address)
{
    const rtssi_region *region = rtssi_map_region_at(rtssi_target_map(heap->target), address);
    return region && region->path[0] == '/';
}

static bool could_be_entries(const rtssi_ghc_heap *heap, uint64_t table, const uint64_t *entries,
                             size_t count)
{
    size_t nulls = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t entry = entries[i];
        bool is_link = entry - table < 8 * MAX_SIZE && entry % 8 == 0;
        if (entry == 0 ? ++nulls > MAX_NULLS
                       : !is_link && !rtssi_ghc_is_in_heap(heap, entry) &&
                             !rtssi_map_region_at(rtssi_target_map(heap->target), entry))
            return false;
    }
    return true;
}

/* No variable that we can find gives the size, so we double it for as long as entries follow. */
static bool copy_entries(const rtssi_ghc_heap *heap, uint64_t address,
                         rtssi_ghc_stable_table *table)
{
    table->count = 0;
    for (size_t more = FIRST_SIZE; table->count < MAX_SIZE; more = table->count) {
        uint64_t next[FIRST_SIZE];
        uint64_t from = address + 8 * table->count;
        if (!rtssi_target_peek(heap->target, from, next, sizeof next) ||
            !could_be_entries(heap, address, next, FIRST_SIZE))
            break;
        if (!RTSSI_RESERVE(table->entries, table->capacity, table->count + more))
            return false;
        uint64_t *entries = table->entries + table->count;
        if (!rtssi_target_peek(heap->target, from, entries, 8 * more) ||
            !could_be_entries(heap, address, entries, more))
            break;
        table->count += more;
    }
    return true;
}

typedef struct search {
    rtssi_ghc_heap *heap;
    rtssi_ghc_stable_table *table;
    size_t best_count;
    uint64_t best_address;
} search;

static bool is_static_closure(rtssi_ghc_heap *heap, uint64_t pointer)
{
    uint64_t address = GHC_UNTAGGED(pointer);
    return is_in_file_data(heap, address) &&
           rtssi_ghc_info_at(&heap->infos, rtssi_target_follow(heap->target, address));
}

/* The runtime also points to the tables that it has outgrown, and to the first free entry. */
static bool consider(uint64_t variable, uint64_t pointer, const unsigned char *bytes, void *context)
{
    search *s = context;
    uint64_t entries[FIRST_SIZE];
    memcpy(entries, bytes, sizeof entries);
    if (!could_be_entries(s->heap, pointer, entries, FIRST_SIZE))
        return false;
    size_t closures = 0;
    for (size_t i = 0; i < FIRST_SIZE; i++)
        closures += is_static_closure(s->heap, entries[i]);
    if (closures < MIN_STATIC_CLOSURES || is_in_file_data(s->heap, pointer) ||
        rtssi_ghc_is_in_heap(s->heap, pointer) || !copy_entries(s->heap, pointer, s->table))
        return false;
    size_t count = s->table->count;
    if (count > s->best_count || (count == s->best_count && pointer < s->best_address)) {
        s->table->variable = variable;
        s->best_count = count;
        s->best_address = pointer;
    }
    return false;
}

rtss_status rtssi_ghc_find_stable_table(rtssi_ghc_heap *heap, rtssi_ghc_stable_table *table,
                                        rtss_error *error)
{
    search s = {.heap = heap, .table = table};
    rtssi_ghc_bss bss = {0};
    table->variable = 0;
    rtss_status status = rtssi_ghc_bss_read(heap->target, &heap->program->anchors, &bss, error);
    if (status == RTSS_OK)
        rtssi_ghc_bss_any_pointer(&bss, heap->target, heap->program->stats_address,
                                  sizeof(uint64_t[FIRST_SIZE]), consider, &s);
    free(bss.bytes);
    RTSSI_STEP(heap->target, "its table of stable pointers has %zu entries", s.best_count);
    return status;
}

rtss_status rtssi_ghc_copy_stable_table(rtssi_ghc_heap *heap, rtssi_ghc_stable_table *table,
                                        rtss_error *error)
{
    if (!copy_entries(heap, rtssi_target_follow(heap->target, table->variable), table))
        return RTSSI_FAIL_MEMORY(error);
    return table->count > 0 ? RTSS_OK : RTSS_ERR_ABSENT;
}
