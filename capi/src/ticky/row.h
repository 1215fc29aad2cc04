/* SPDX-License-Identifier: BSD-3-Clause */
/* One row of the table in a ticky report. */
#ifndef RTSSI_TICKY_ROW_H
#define RTSSI_TICKY_ROW_H

#include "ticky/model.h"

/* Each of the first two numbers has one of 19 lengths. */
#define RTSSI_MAX_READINGS (19 * 19)

typedef struct rtssi_row {
    /* Entries, alloc and allocd. Numbers that have run together may have several readings. */
    uint64_t readings[RTSSI_MAX_READINGS][3];
    size_t reading_count;
    uint32_t arity;
    char *kinds, *name;
    size_t kinds_length;
    /* How far the row has been moved right, as in a quotation; -1 if it does not show. */
    int indent;
    bool is_aligned; /* Its name is in one of GHC's columns. */
} rtssi_row;

/* False if the line is not a row at all. It may be one and yet have no reading. `indent` is that
 * of the table, or -1 if it is not known. */
bool rtssi_parse_row(char *line, int indent, rtssi_row *row);

#endif
