/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef RTSSI_RANGE_H
#define RTSSI_RANGE_H

#include <stddef.h>
#include <stdint.h>

/* Some bytes of another program's memory, and where to copy them. */
typedef struct rtssi_range {
    uint64_t address;
    void *into;
    size_t length;
} rtssi_range;

#endif
