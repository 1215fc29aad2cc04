/* SPDX-License-Identifier: BSD-3-Clause */
/* Source locations, from the map that -finfo-table-map puts in a program. GHC calls it IPE. */
#ifndef RTSSI_GHC_INFO_MAP_H
#define RTSSI_GHC_INFO_MAP_H

#include "runtimes/ghc/heap/names.h"

/* Give thunks and functions a module and a location, if the program has such a map. */
void rtssi_ghc_name_by_info_map(rtssi_ghc_heap *heap, rtssi_ghc_names *names, rtss_table *table);

#endif
