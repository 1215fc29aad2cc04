/* SPDX-License-Identifier: BSD-3-Clause */
#define RTSS_NO_DEPRECATION_WARNINGS
#include <rtsstats/gcstats.h>

#define DERIVE(field, source, value)                                                               \
    if (RTSS_HAS(stats, source)) {                                                                 \
        old->field = (value);                                                                      \
        old->present |= UINT64_C(1) << offsetof(rtss_gcstats, field) / 8;                          \
    }
#define WHOLE(name, field, source, divisor) DERIVE(field, source, stats->source / (divisor))
#define REAL(name, field, source, divisor) DERIVE(field, source, (double)stats->source / (divisor))
#define IN_GHC_8_0(field, offset)

rtss_status rtss_gcstats_derive(const rtss_stats *stats, rtss_gcstats *old)
{
    if (!stats || !old)
        return RTSS_ERR_INVALID;
    *old = (rtss_gcstats){0};
#include "gcstats.inc"
    return RTSS_OK;
}
