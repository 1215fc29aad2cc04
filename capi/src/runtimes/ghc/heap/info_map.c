/* SPDX-License-Identifier: BSD-3-Clause */
/* Each module has one node in its data, and registers it at start-up on a list in the runtime. */
#include "runtimes/ghc/heap/info_map.h"

#include <stdio.h>
#include <stdlib.h>

#include "table/table.h"

#define NODE_WORDS 9
#define MAX_NODES 100000
#define MAX_ENTRIES 10000000
#define ENTRIES_PER_READ 256
#define MAX_ENTRY_SIZE 40
#define MAX_TEXT 256

/* The two shapes of a node, in words. The first has its entries inside it. */
enum {
    NEXT = 0,
    COUNT = 2,
    INLINE_STRINGS = 1,
    INLINE_ENTRIES = 3,
    INLINE_ENTRY_SIZE = 40, /* An info pointer, and seven offsets into the strings. */

    IS_COMPRESSED = 1,
    TABLES = 3,
    ENTRIES = 4,
    ENTRIES_SIZE = 5,
    STRINGS = 6,
    UNIT_AND_MODULE = 8,
    SHORT_ENTRY_SIZE = 24, /* Six offsets, where the node has the module. Else there are seven. */
};

/* A node in terms that suit every shape. */
typedef struct node {
    uint64_t next, count, strings;
    uint64_t tables, table_stride; /* The info pointers. */
    uint64_t offsets, offset_stride;
    bool is_compressed, has_module;
    uint32_t module;
} node;

static bool parse_node(const rtssi_ghc_heap *heap, uint64_t address, const uint64_t *w, node *n)
{
    if (w[COUNT] == 0 || w[COUNT] > MAX_ENTRIES)
        return false;
    *n = (node){.next = w[NEXT], .count = w[COUNT]};
    if (heap->layout->info_map_is_inline) {
        n->strings = w[INLINE_STRINGS];
        n->tables = address + UINT64_C(8) * INLINE_ENTRIES;
        n->offsets = n->tables + 8;
        n->table_stride = n->offset_stride = INLINE_ENTRY_SIZE;
        return true;
    }
    n->is_compressed = w[IS_COMPRESSED] == 1;
    n->strings = w[STRINGS];
    n->tables = w[TABLES];
    n->table_stride = 8;
    n->offsets = w[ENTRIES];
    n->offset_stride = w[ENTRIES_SIZE] / n->count;
    n->has_module = n->offset_stride == SHORT_ENTRY_SIZE;
    n->module = (uint32_t)(w[UNIT_AND_MODULE] >> 32);
    return n->is_compressed || (w[IS_COMPRESSED] == 0 && w[ENTRIES_SIZE] % n->count == 0 &&
                                n->offset_stride >= SHORT_ENTRY_SIZE && n->offset_stride <= 32);
}

/* A node lies in a file's data, and its first entry is for an info table. */
static bool is_node(rtssi_ghc_heap *heap, uint64_t address, const uint64_t *words, node *n)
{
    const rtssi_map *map = rtssi_target_map(heap->target);
    const rtssi_region *region = rtssi_map_region_at(map, address);
    if (!region || !region->path[0] || !parse_node(heap, address, words, n) ||
        !rtssi_map_region_at(map, n->strings))
        return false;
    const rtssi_region *code =
        rtssi_map_region_at(map, rtssi_target_follow(heap->target, n->tables));
    return code && code->executable;
}

typedef struct search {
    rtssi_ghc_heap *heap;
    rtssi_ghc_names *names;
    node first;
} search;

static bool take_first_node(uint64_t variable, uint64_t pointer, const unsigned char *bytes,
                            void *context)
{
    (void)variable;
    search *s = context;
    uint64_t words[NODE_WORDS];
    memcpy(words, bytes, sizeof words);
    return is_node(s->heap, pointer, words, &s->first);
}

static void name_entry(const search *s, const node *n, uint64_t index, rtssi_ghc_name *name)
{
    rtssi_target *target = s->heap->target;
    uint32_t offsets[7] = {0};
    size_t count = n->has_module ? 6 : 7;
    if (!rtssi_target_peek(target, n->offsets + index * n->offset_stride, offsets, 4 * count))
        return;
    char module[MAX_TEXT];
    char file[MAX_TEXT];
    char span[MAX_TEXT];
    char label[MAX_TEXT];
    rtssi_target_read_string(target, n->strings + (n->has_module ? n->module : offsets[4]), module,
                             MAX_TEXT);
    rtssi_target_read_string(target, n->strings + offsets[3], label, MAX_TEXT);
    rtssi_target_read_string(target, n->strings + offsets[count - 2], file, MAX_TEXT);
    rtssi_target_read_string(target, n->strings + offsets[count - 1], span, MAX_TEXT);
    name->module = module[0] ? strdup(module) : NULL;
    if (file[0] &&
        asprintf(&name->location, "%s:%s%s%s", file, span, label[0] ? " in " : "", label) < 0)
        name->location = NULL;
}

static void name_node(const search *s, const node *n)
{
    const rtssi_ghc_infos *infos = &s->heap->infos;
    unsigned char some[ENTRIES_PER_READ * MAX_ENTRY_SIZE];
    for (uint64_t done = 0; done < n->count; done += ENTRIES_PER_READ) {
        uint64_t count = RTSSI_MIN(n->count - done, ENTRIES_PER_READ);
        if (!rtssi_target_peek(s->heap->target, n->tables + done * n->table_stride, some,
                               (size_t)(count * n->table_stride)))
            return;
        for (uint64_t i = 0; i < count; i++) {
            uint32_t place =
                rtssi_index_find(&infos->index, rtssi_load64(some + i * n->table_stride));
            if (place == RTSSI_NO_PLACE || !rtssi_ghc_is_code(infos->items[place].family))
                continue;
            rtssi_ghc_name *name = &s->names->items[place];
            if (!name->module && !name->location)
                name_entry(s, n, done + i, name);
        }
    }
}

void rtssi_ghc_name_by_info_map(rtssi_ghc_heap *heap, rtssi_ghc_names *names, rtss_table *table)
{
    const rtssi_ghc_program *program = heap->program;
    search s = {.heap = heap, .names = names};
    rtssi_ghc_bss bss = {0};
    bool is_there = heap->layout->has_info_map &&
                    rtssi_ghc_bss_read(heap->target, &program->anchors, &bss, NULL) == RTSS_OK &&
                    rtssi_ghc_bss_any_pointer(&bss, heap->target, program->stats_address,
                                              sizeof(uint64_t[NODE_WORDS]), take_first_node, &s);
    free(bss.bytes);

    size_t compressed = 0;
    uint64_t entries = 0;
    node n = s.first;
    for (size_t i = 0; is_there && i < MAX_NODES && entries < MAX_ENTRIES; i++) {
        compressed += n.is_compressed;
        entries += n.count;
        if (!n.is_compressed)
            name_node(&s, &n);
        uint64_t words[NODE_WORDS];
        is_there = rtssi_target_peek(heap->target, n.next, words, sizeof words) &&
                   is_node(heap, n.next, words, &n);
    }
    if (compressed > 0)
        rtssi_table_note(table,
                         "The info table maps of %zu modules are compressed, so their thunks and "
                         "functions have no source location.",
                         compressed);
}
