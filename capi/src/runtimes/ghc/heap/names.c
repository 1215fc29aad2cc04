/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtimes/ghc/heap/info_map.h"
#include "runtimes/ghc/heap/symbol_names.h"

#define MAX_NAME 512

static char *name_constructor(const rtssi_ghc_heap *heap, const rtssi_ghc_info *info)
{
    char name[MAX_NAME];
    rtssi_target_read_string(heap->target, rtssi_ghc_info_offset(info, info->extra[0]), name,
                             sizeof name);
    return strdup(name[0] ? name : rtssi_ghc_type_name(info->type));
}

static const char *kind_of_code(const rtssi_ghc_info *info)
{
    return info->family == GHC_THUNK_STATIC ? "CAF" : rtssi_ghc_type_name(info->family);
}

/*
 * The address is that in the file, so it is the same in every run and a debugger can look it up.
 * A library is named by its package, without the version and hash that follow.
 */
static char *name_code(const rtssi_ghc_info *info, const rtssi_module *module, uint64_t bias)
{
    char name[MAX_NAME];
    const char *library = module && !module->is_program ? module->file_name : "";
    size_t length = strcspn(library, ".");
    while (length > 0 && library[length - 1] != '-')
        length--;
    length = length > 0 ? length - 1 : strcspn(library, ".");
    (void)snprintf(name, sizeof name, "%s@%.*s%s0x%" PRIx64, kind_of_code(info), (int)length,
                   library, length ? "+" : "", info->address - bias);
    return strdup(name);
}

static int by_address(const void *left, const void *right)
{
    const rtssi_ghc_code *a = left;
    const rtssi_ghc_code *b = right;
    return (a->info->address > b->info->address) - (a->info->address < b->info->address);
}

/* `codes` is in order of address. Returns how many of the first lie in one module, or in none. */
static size_t name_module(rtssi_ghc_heap *heap, const rtssi_ghc_code *codes, size_t count)
{
    const rtssi_module *module =
        rtssi_map_module_at(rtssi_target_map(heap->target), codes->info->address);
    size_t inside = 1;
    while (module && inside < count && codes[inside].info->address < module->code_end)
        inside++;
    rtssi_image image = {.file = -1};
    bool is_open = module && rtssi_image_open(&image, heap->target, module, 0) == RTSSI_IMAGE_OK;
    for (size_t i = 0; i < inside; i++)
        codes[i].name->name = name_code(codes[i].info, module, is_open ? image.bias : 0);
    if (is_open)
        rtssi_ghc_name_by_symbols(&image, codes, inside);
    rtssi_image_close(&image);
    return inside;
}

bool rtssi_ghc_name_all(rtssi_ghc_heap *heap, rtssi_ghc_names *names, rtss_table *table)
{
    const rtssi_ghc_infos *infos = &heap->infos;
    *names = (rtssi_ghc_names){.items = calloc(infos->count + 1, sizeof *names->items)};
    rtssi_ghc_code *codes = malloc((infos->count + 1) * sizeof *codes);
    if (!names->items || !codes) {
        free(codes);
        return false;
    }
    names->count = infos->count;
    size_t count = 0;
    for (size_t i = 0; i < infos->count; i++) {
        const rtssi_ghc_info *info = &infos->items[i];
        if (rtssi_ghc_is_code(info->family))
            codes[count++] = (rtssi_ghc_code){info, &names->items[i]};
        else
            names->items[i].name = info->family == GHC_CONSTR
                                       ? name_constructor(heap, info)
                                       : strdup(rtssi_ghc_type_name(info->type));
    }
    rtssi_ghc_name_by_info_map(heap, names, table);
    qsort(codes, count, sizeof *codes, by_address);
    for (size_t done = 0; done < count;)
        done += name_module(heap, codes + done, count - done);
    free(codes);

    for (size_t i = 0; i < names->count; i++)
        if (!names->items[i].name)
            return false;
    return true;
}

void rtssi_ghc_names_release(rtssi_ghc_names *names)
{
    for (size_t i = 0; i < names->count; i++) {
        free(names->items[i].name);
        free(names->items[i].module);
        free(names->items[i].location);
    }
    free(names->items);
    *names = (rtssi_ghc_names){0};
}
