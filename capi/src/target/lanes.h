/* SPDX-License-Identifier: BSD-3-Clause */
/* Sixteen bytes that the compiler compares at once, to pass quickly over most of a search. */
#ifndef RTSSI_LANES_H
#define RTSSI_LANES_H

#include "core/util.h"

#define RTSSI_LANES 16

/* It may lie at any address. A comparison sets all bits of each lane in which it holds. */
typedef unsigned char rtssi_lanes __attribute__((vector_size(RTSSI_LANES), aligned(1), may_alias));

#define RTSSI_LANES_AT(bytes) (*(const rtssi_lanes *)(bytes))

static inline int rtssi_any_lane(const void *lanes)
{
    return (rtssi_load64(lanes) | rtssi_load64((const char *)lanes + 8)) != 0;
}

#endif
