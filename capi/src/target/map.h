/* SPDX-License-Identifier: BSD-3-Clause */
/* A snapshot of what a target has mapped: its regions of memory, and the modules among them. */
#ifndef RTSSI_MAP_H
#define RTSSI_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rtssi_region {
    uint64_t start, end;
    uint64_t offset, inode; /* Of the file behind it. */
    const char *path;       /* As the target names it; "" if there is none. */
    bool readable, writable, executable;
} rtssi_region;

/* A program or a library that is loaded. A linker maps no code, so its inputs do not count. */
typedef struct rtssi_module {
    uint64_t base; /* Where its ELF header lies. */
    uint64_t code_start, code_end;
    uint64_t inode;
    /* Both are "" for code in anonymous memory: a packed program, or the output of a JIT. */
    const char *path, *file_name;
    bool is_program;
} rtssi_module;

/* Both lists are in order of address. */
typedef struct rtssi_map {
    rtssi_region *regions;
    size_t region_count;
    rtssi_module *modules;
    size_t module_count;
    const char *program_path; /* NULL if it is not known. */
    char *text;               /* What the paths point into, if the map owns that. */
} rtssi_map;

/* These return NULL if there is none. */
const rtssi_region *rtssi_map_region_at(const rtssi_map *map, uint64_t address);
const rtssi_region *rtssi_map_region_from(const rtssi_map *map,
                                          uint64_t address); /* Or the next. */
const rtssi_module *rtssi_map_module_at(const rtssi_map *map, uint64_t code_address);
const rtssi_module *rtssi_map_program(const rtssi_map *map);

/* The last part of a path. */
const char *rtssi_file_name(const char *path);

/* For target.c. The first derives the modules from the regions, and is false if memory ran out. */
bool rtssi_map_find_modules(rtssi_map *map);
void rtssi_map_release(rtssi_map *map);

#endif
