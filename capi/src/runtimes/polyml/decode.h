/* SPDX-License-Identifier: BSD-3-Clause */
/* Poly/ML's statistics file, which has had one format since 5.5.1. */
#ifndef RTSSI_POLYML_DECODE_H
#define RTSSI_POLYML_DECODE_H

#include "core/stats.h"

/* Poly/ML makes the file one page long, and no Linux has larger pages. */
#define RTSSI_POLYML_MAX_SIZE 65536

typedef struct rtssi_polyml_fault {
    size_t offset;
    const char *what; /* NULL if there is no fault. */
} rtssi_polyml_fault;

/* Write the whole of `stats`. Only zeros may follow the statistics. */
rtssi_polyml_fault rtssi_polyml_decode(const unsigned char *bytes, size_t length,
                                       rtss_stats *stats);

#endif
