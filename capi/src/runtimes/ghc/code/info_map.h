/* SPDX-License-Identifier: BSD-3-Clause */
/* Source locations, from the map that -finfo-table-map puts in a program. GHC calls it IPE. */
#ifndef RTSSI_GHC_CODE_INFO_MAP_H
#define RTSSI_GHC_CODE_INFO_MAP_H

#include "runtimes/ghc/code/data.h"
#include "runtimes/ghc/code/functions.h"

/* Start it as zeros, with the first three members set. */
typedef struct rtssi_ghc_info_map {
    const rtssi_ghc_data *data;
    const rtssi_ghc_heap_layout *layout;
    rtssi_span code;
    struct rtssi_ghc_map_node *nodes; /* One for each module. */
    size_t node_count, node_capacity;
    struct rtssi_ghc_map_row *rows; /* One for each info table, in order. */
    size_t row_count, row_capacity;
    size_t compressed_modules;
    bool lacks_memory;
} rtssi_ghc_info_map;

/* False if memory ran out. Release the map in either case. */
bool rtssi_ghc_read_info_map(rtssi_ghc_info_map *map);
void rtssi_ghc_info_map_release(rtssi_ghc_info_map *map);

/* Each text but the module may be "". */
typedef struct rtssi_ghc_source {
    char module[RTSSI_GHC_MAX_NAME], binding[RTSSI_GHC_MAX_NAME], file[RTSSI_GHC_MAX_NAME];
    char span[64];
} rtssi_ghc_source;

bool rtssi_ghc_source_of(const rtssi_ghc_info_map *map, uint64_t info, rtssi_ghc_source *source);

#endif
