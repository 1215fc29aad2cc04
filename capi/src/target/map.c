/* SPDX-License-Identifier: BSD-3-Clause */
#include "target/map.h"

#include <stdlib.h>
#include <string.h>

/* UPX unpacks a program into anonymous memory, and from release 4 on into one such file a part. */
#define UNPACKED_PATH "/memfd:upx"

const rtssi_region *rtssi_map_region_from(const rtssi_map *map, uint64_t address)
{
    size_t low = 0;
    for (size_t high = map->region_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (address >= map->regions[middle].end)
            low = middle + 1;
        else
            high = middle;
    }
    return low < map->region_count ? &map->regions[low] : NULL;
}

const rtssi_region *rtssi_map_region_at(const rtssi_map *map, uint64_t address)
{
    const rtssi_region *region = rtssi_map_region_from(map, address);
    return region && address >= region->start ? region : NULL;
}

const rtssi_module *rtssi_map_module_at(const rtssi_map *map, uint64_t code_address)
{
    for (size_t i = 0; i < map->module_count; i++)
        if (code_address >= map->modules[i].code_start && code_address < map->modules[i].code_end)
            return &map->modules[i];
    return NULL;
}

const rtssi_module *rtssi_map_program(const rtssi_map *map)
{
    for (size_t i = 0; i < map->module_count; i++)
        if (map->modules[i].is_program)
            return &map->modules[i];
    return NULL;
}

const char *rtssi_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool is_anonymous(const rtssi_region *region)
{
    return region->path[0] == '\0' || strcmp(region->path, UNPACKED_PATH) == 0;
}

/* The header of unpacked code is at its start, or in a read-only region just before it. */
static rtssi_module unpacked_module(const rtssi_map *map, const rtssi_region *code)
{
    const rtssi_region *before = code > map->regions ? code - 1 : code;
    bool has_header = before->end == code->start && is_anonymous(before) && before->readable &&
                      !before->writable && !before->executable;
    return (rtssi_module){.base = has_header ? before->start : code->start,
                          .code_start = code->start,
                          .code_end = code->end,
                          .path = "",
                          .file_name = ""};
}

static rtssi_module loaded_module(const rtssi_map *map, const rtssi_region *header,
                                  const rtssi_region *code)
{
    bool is_program = map->program_path && strcmp(code->path, map->program_path) == 0;
    return (rtssi_module){.base = header->start,
                          .code_start = code->start,
                          .code_end = code->end,
                          .inode = code->inode,
                          .path = code->path,
                          .file_name = rtssi_file_name(code->path),
                          .is_program = is_program};
}

bool rtssi_map_find_modules(rtssi_map *map)
{
    size_t most = 1;
    for (size_t i = 0; i < map->region_count; i++)
        most += map->regions[i].executable;
    map->modules = malloc(most * sizeof *map->modules);
    if (!map->modules)
        return false;

    const rtssi_region *header = NULL;
    for (size_t i = 0; i < map->region_count; i++) {
        const rtssi_region *region = &map->regions[i];
        if (region->offset == 0 && region->path[0] == '/')
            header = region;
        if (!region->executable)
            continue;
        if (is_anonymous(region)) {
            map->modules[map->module_count++] = unpacked_module(map, region);
        } else if (header && header->inode == region->inode &&
                   strcmp(header->path, region->path) == 0) {
            map->modules[map->module_count++] = loaded_module(map, header, region);
            header = NULL;
        }
    }
    return true;
}

void rtssi_map_release(rtssi_map *map)
{
    free(map->regions);
    free(map->modules);
    free(map->text);
    *map = (rtssi_map){0};
}
