/* SPDX-License-Identifier: BSD-3-Clause */
/* The censuses that `watch --heap` puts between the samples of a recording. */
#ifndef CLI_CENSUSES_H
#define CLI_CENSUSES_H

#include "output.h"

/* Start it as zeros. */
typedef struct census_schedule {
    bool has_begun;
    uint64_t major_gcs; /* At the last census. */
    int64_t earliest_ns, latest_ns;
} census_schedule;

/* Write a census after this sample, if one is due. Only the first can fail. Returns an exit status.
 */
int write_census_if_due(census_schedule *schedule, rtss_source *source, const rtss_stats *stats,
                        FILE *out);

#endif
