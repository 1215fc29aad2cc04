/* SPDX-License-Identifier: BSD-3-Clause */
#include "core/distribution.h"

#include "core/util.h"

void rtssi_distribution_add(rtssi_distribution *distribution, int64_t ns, uint64_t count)
{
    /* The bins are ordered like floating-point numbers: by exponent, and then by leading bits. */
    size_t exponent = 0;
    while (ns >> exponent >= 2 << RTSSI_DISTRIBUTION_BITS)
        exponent++;
    size_t bin = (exponent << RTSSI_DISTRIBUTION_BITS) + (size_t)(ns >> exponent);
    distribution->count += count;
    distribution->bins[bin].count += count;
    distribution->bins[bin].longest_ns = RTSSI_MAX(distribution->bins[bin].longest_ns, ns);
}

int64_t rtssi_distribution_percentile(const rtssi_distribution *distribution, unsigned percent)
{
    uint64_t count = distribution->count;
    uint64_t rank = count / 100 * percent + (count % 100 * percent + 99) / 100;
    for (size_t bin = 0; bin < RTSSI_COUNT(distribution->bins); bin++) {
        if (distribution->bins[bin].count >= rank)
            return distribution->bins[bin].longest_ns;
        rank -= distribution->bins[bin].count;
    }
    return 0;
}
