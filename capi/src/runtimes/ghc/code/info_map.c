/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Each module has one node in its data. The runtime links the nodes, but takes that list apart at
 * the first lookup, so we find them by their shape.
 */
#include "runtimes/ghc/code/info_map.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/array.h"

#define MAX_ROWS 10000000
#define ROWS_PER_READ 256
#define MAX_OFFSETS 7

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
typedef struct rtssi_ghc_map_node {
    uint64_t count, strings;
    uint64_t tables, table_stride; /* The info pointers. */
    uint64_t offsets, offset_stride;
    bool is_compressed, has_module;
    uint32_t module;
} node;

typedef struct rtssi_ghc_map_row {
    uint32_t offset; /* Of the info pointer, into the code. */
    uint32_t node, index;
} row;

static bool is_in(rtssi_span span, uint64_t address)
{
    return address >= span.start && address < span.end;
}

static bool parse_node(const rtssi_ghc_info_map *map, uint64_t address, const uint64_t *w, node *n)
{
    if (w[COUNT] - 1 >= MAX_ROWS || is_in(map->code, w[NEXT]))
        return false;
    *n = (node){.count = w[COUNT]};
    if (map->layout->info_map_is_inline) {
        n->strings = w[INLINE_STRINGS];
        n->tables = address + UINT64_C(8) * INLINE_ENTRIES;
        n->offsets = n->tables + 8;
        n->table_stride = n->offset_stride = INLINE_ENTRY_SIZE;
        return is_in(map->code, w[INLINE_ENTRIES]) && w[INLINE_ENTRIES + 4] >> 32 == 0;
    }
    n->is_compressed = w[IS_COMPRESSED] == 1;
    n->strings = w[STRINGS];
    n->tables = w[TABLES];
    n->table_stride = 8;
    n->offsets = w[ENTRIES];
    n->offset_stride = w[ENTRIES_SIZE] / n->count;
    n->has_module = n->offset_stride == SHORT_ENTRY_SIZE;
    n->module = (uint32_t)(w[UNIT_AND_MODULE] >> 32);
    return w[IS_COMPRESSED] <= 1 && w[ENTRIES_SIZE] % n->count == 0 &&
           n->offset_stride >= SHORT_ENTRY_SIZE && n->offset_stride <= 32;
}

/* Letters beyond ASCII are in UTF-8, which machine code hardly ever is. */
static bool is_module_name(const char *name)
{
    if (*name < 'A' || *name > 'Z')
        return false;
    for (const unsigned char *c = (const unsigned char *)name + 1; *c; c++) {
        bool is_lead = *c >= 0xc2 && *c <= 0xf4 && (c[1] & 0xc0) == 0x80;
        bool is_continuation = (*c & 0xc0) == 0x80 && c[-1] >= 0x80;
        if (*c < 0x80 ? !isalnum(*c) && !strchr("._'", *c) : !is_lead && !is_continuation)
            return false;
    }
    return true;
}

static bool read_source(const rtssi_ghc_info_map *map, const node *n, uint32_t index,
                        rtssi_ghc_source *source)
{
    uint32_t offsets[MAX_OFFSETS];
    size_t count = MAX_OFFSETS - n->has_module;
    if (!rtssi_ghc_read_static(map->data, n->offsets + index * n->offset_stride, offsets,
                               sizeof *offsets * count))
        return false;
    const rtssi_image *image = map->data->image;
    rtssi_image_string(image, n->strings + offsets[3], source->binding, sizeof source->binding);
    rtssi_image_string(image, n->strings + (n->has_module ? n->module : offsets[4]), source->module,
                       sizeof source->module);
    rtssi_image_string(image, n->strings + offsets[count - 2], source->file, sizeof source->file);
    rtssi_image_string(image, n->strings + offsets[count - 1], source->span, sizeof source->span);
    return is_module_name(source->module);
}

/* False if one of its info pointers leads elsewhere, so that it is no node. */
static bool add_rows(rtssi_ghc_info_map *map, const node *n)
{
    unsigned char some[ROWS_PER_READ * INLINE_ENTRY_SIZE];
    for (uint64_t i = 0; i < n->count; i++) {
        size_t length = (size_t)(RTSSI_MIN(n->count - i, ROWS_PER_READ) * n->table_stride);
        if (i % ROWS_PER_READ == 0 &&
            !rtssi_ghc_read_static(map->data, n->tables + i * n->table_stride, some, length))
            return false;
        uint64_t info = rtssi_load64(some + i % ROWS_PER_READ * n->table_stride);
        map->lacks_memory |= !RTSSI_RESERVE(map->rows, map->row_capacity, map->row_count + 1);
        if (!is_in(map->code, info) || map->lacks_memory || map->row_count == MAX_ROWS)
            return false;
        map->rows[map->row_count++] =
            (row){(uint32_t)(info - map->code.start), (uint32_t)map->node_count, (uint32_t)i};
    }
    return true;
}

static void find_nodes_in(uint64_t address, const uint64_t *words, size_t count, void *context)
{
    rtssi_ghc_info_map *map = context;
    for (size_t i = 0; i < count && !map->lacks_memory; i++) {
        node n;
        if (!parse_node(map, address + 8 * i, words + i, &n) ||
            !rtssi_image_segment_at(map->data->image, n.strings))
            continue;
        size_t before = map->row_count;
        /* Static closures can have the shape of a node, with code where the strings would be. */
        rtssi_ghc_source first;
        bool is_node = add_rows(map, &n) && (n.is_compressed || read_source(map, &n, 0, &first));
        map->compressed_modules += is_node && n.is_compressed;
        map->lacks_memory |= !RTSSI_RESERVE(map->nodes, map->node_capacity, map->node_count + 1);
        if (is_node && !n.is_compressed && !map->lacks_memory)
            map->nodes[map->node_count++] = n;
        else
            map->row_count = before;
    }
}

bool rtssi_ghc_read_info_map(rtssi_ghc_info_map *map)
{
    bool is_read =
        !map->layout->has_info_map || rtssi_ghc_visit_data(map->data, find_nodes_in, map);
    rtssi_sort_by_key(map->rows, map->row_count, sizeof *map->rows);
    return is_read && !map->lacks_memory;
}

void rtssi_ghc_info_map_release(rtssi_ghc_info_map *map)
{
    free(map->nodes);
    free(map->rows);
    *map = (rtssi_ghc_info_map){0};
}

bool rtssi_ghc_source_of(const rtssi_ghc_info_map *map, uint64_t info, rtssi_ghc_source *source)
{
    uint32_t offset = (uint32_t)(info - map->code.start);
    size_t after = is_in(map->code, info)
                       ? rtssi_count_up_to(map->rows, map->row_count, sizeof *map->rows, offset)
                       : 0;
    if (after == 0 || map->rows[after - 1].offset != offset)
        return false;
    const row *found = &map->rows[after - 1];
    return read_source(map, &map->nodes[found->node], found->index, source);
}
