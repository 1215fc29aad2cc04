/* SPDX-License-Identifier: BSD-3-Clause */
/* The forms of the tables `cpu_profile` and `allocation_profile`. */
#ifndef RTSSI_FORMAT_PROFILE_H
#define RTSSI_FORMAT_PROFILE_H

#include <stdbool.h>

#include "core/texts.h"
#include "core/util.h"
#include "format/tables.h"

/* For people: the top functions, each with its own share, its total share and their margins. */
rtssi_table_printer rtssi_print_profile;
/* A line for each stack, outermost frame first, for flame graphs. */
rtssi_table_printer rtssi_print_folded;
/* The protocol buffer of pprof, not compressed. */
rtssi_table_printer rtssi_print_pprof;

static inline bool rtssi_is_allocation_profile(const rtss_table *table)
{
    rtss_value value;
    return rtss_table_get(table, "total_bytes", 0, &value) == RTSS_OK;
}

/* The frames of one row, innermost first, as the numbers of texts. */
typedef struct rtssi_row_frames {
    uint32_t items[256];
    size_t count;
} rtssi_row_frames;

rtssi_row_frames rtssi_split_frames(const rtss_table *table, size_t row, rtssi_texts *texts);

#endif
