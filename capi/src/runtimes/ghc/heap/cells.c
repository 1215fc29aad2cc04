/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/cells.h"

#include <stdlib.h>

/* A cell that lies farther off is found by the mark, like any other object. */
#define MAX_DEPTH 48
#define MAX_VISITS_FROM_A_ROOT 8000
#define MAX_SEEN 100000

/* The nearest closure or frame on the way to a cell, and the record that holds the cell. */
typedef struct way {
    rtssi_label code, record;
    unsigned depth;
} way;

static void add_cell(rtssi_ghc_cells *c, uint64_t address, rtssi_label label, way w)
{
    rtssi_paths *paths = &c->marker->ledger->paths;
    uint64_t name = (uint64_t)w.record.name << 32 | label.name;
    unsigned number = 1;
    for (size_t i = 0; i < c->name_count; i++)
        number += c->names[i] == name;
    c->names[c->name_count++] = name;
    label.number = (uint8_t)(number > 1 ? number : 0);
    uint32_t step = w.code.code ? rtssi_paths_step(paths, c->root, w.code, false) : c->root;
    if (w.record.name)
        step = rtssi_paths_step(paths, step, w.record, false);
    rtssi_ghc_add_address(c->marker, &c->found, address,
                          rtssi_paths_step(paths, step, label, false));
}

static bool is_recursive(const rtssi_ghc_copy *copy, const rtssi_ghc_object *object,
                         rtssi_ghc_pointers fields)
{
    rtssi_ghc_object field;
    for (uint64_t i = 0; i < fields.count; i++)
        if (rtssi_ghc_resolve(copy, fields.words[i], &field) == GHC_FOUND &&
            field.info == object->info)
            return true;
    return false;
}

static bool can_search(const rtssi_ghc_cells *c)
{
    return c->visits < MAX_VISITS_FROM_A_ROOT && c->seen.count < MAX_SEEN &&
           c->name_count < RTSSI_COUNT(c->names);
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_DEPTH bounds it. */
static void search(rtssi_ghc_cells *c, uint64_t pointer, way w, bool skips_cell)
{
    rtssi_ghc_marker *m = c->marker;
    rtssi_ghc_object object;
    c->visits++;
    if (rtssi_ghc_resolve(m->copy, pointer, &object) != GHC_FOUND || object.is_marked ||
        !object.block || rtssi_index_find(&c->seen, object.address) != RTSSI_NO_PLACE)
        return;
    rtssi_ghc_traits traits = rtssi_ghc_traits_of(m->ledger, object.info);
    bool is_code =
        object.family == GHC_FUN || object.family == GHC_PAP || object.family == GHC_THUNK;
    bool is_record = object.family == GHC_CONSTR && traits.role == GHC_PLAIN;
    bool is_cell = traits.role == GHC_CELL || traits.role == GHC_BOX;
    uint64_t size = rtssi_ghc_size_of(m, &object);
    if (size == 0 || !(is_cell ? !skips_cell : is_code || is_record))
        return;
    m->lacks_memory |= !rtssi_index_add(&c->seen, object.address, 0);
    if (traits.role == GHC_CELL) {
        add_cell(c, object.address, traits.label, w);
        return;
    }
    rtssi_ghc_pointers fields = rtssi_ghc_pointers_of(&m->finder, &object, size);
    if (++w.depth == MAX_DEPTH || (is_record && is_recursive(m->copy, &object, fields)))
        return;
    if (!is_cell)
        w.record = is_record ? traits.label : (rtssi_label){0};
    if (traits.label.code)
        w.code = traits.label;
    for (uint64_t i = 0; i < fields.count && can_search(c); i++)
        search(c, fields.words[i], w, false);
}

/* Frames differ from moment to moment, so a cell is rather found through what is in the heap. */
void rtssi_ghc_find_cells(rtssi_ghc_cells *cells, uint32_t root, const rtssi_ghc_frame *frames,
                          size_t count)
{
    cells->root = root;
    cells->name_count = 0;
    for (int pass = 0; pass < 2; pass++) {
        cells->visits = 0;
        for (size_t i = count; i-- > 0 && can_search(cells);) {
            way w = {.code = rtssi_ghc_traits_at(cells->marker->ledger, frames[i].code).label};
            for (uint64_t j = 0; j < frames[i].pointers.count && can_search(cells); j++)
                search(cells, frames[i].pointers.words[j], w, pass == 0);
        }
    }
}

void rtssi_ghc_claim_cells(rtssi_ghc_cells *cells)
{
    rtssi_ghc_marker *m = cells->marker;
    while (cells->found.count > 0 && rtssi_ghc_can_go_on(m)) {
        rtssi_ghc_address cell = cells->found.items[--cells->found.count];
        rtssi_ghc_object object;
        if (rtssi_ghc_object_at(m->copy, cell.address, &object) != GHC_FOUND || object.is_marked ||
            !object.block)
            continue;
        uint64_t size = rtssi_ghc_size_of(m, &object);
        if (size > 0)
            rtssi_ghc_claim(m, &object, size, cell.number);
    }
    rtssi_index_release(&cells->seen);
}

void rtssi_ghc_cells_release(rtssi_ghc_cells *cells)
{
    rtssi_index_release(&cells->seen);
    free(cells->found.items);
}
