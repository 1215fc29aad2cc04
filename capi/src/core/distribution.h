/* SPDX-License-Identifier: BSD-3-Clause */
/* Percentiles of any number of times, in a fixed amount of memory. */
#ifndef RTSSI_DISTRIBUTION_H
#define RTSSI_DISTRIBUTION_H

#include <stdint.h>

/* Times share a bin if they agree in this many bits after their highest, which is within 0.4%. */
#define RTSSI_DISTRIBUTION_BITS 8

/* Start it as zeros. It is too large for a stack. */
typedef struct rtssi_distribution {
    uint64_t count;
    struct {
        uint64_t count;
        int64_t longest_ns;
    } bins[64 << RTSSI_DISTRIBUTION_BITS];
} rtssi_distribution;

/* Add a time `count` times over. It must not be negative. */
void rtssi_distribution_add(rtssi_distribution *distribution, int64_t ns, uint64_t count);

/* An added time that `percent` of all do not exceed; 0 if there are none. 100 is the maximum. */
int64_t rtssi_distribution_percentile(const rtssi_distribution *distribution, unsigned percent);

#endif
