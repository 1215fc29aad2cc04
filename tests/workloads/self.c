/* SPDX-License-Identifier: BSD-3-Clause */
/* For Self.hs: print this process's statistics as one JSON object, leaving out what is absent. */
#include <inttypes.h>
#include <stdio.h>

#include <rtsstats/rtsstats.h>

void report(void);

void report(void)
{
    static rtss_source *source;
    rtss_error error = RTSS_ERROR_INIT;
    rtss_stats stats = RTSS_STATS_INIT;
    int timing;
    if ((!source && rtss_open_self(NULL, &source, &error) != RTSS_OK) ||
        rtss_read(source, &stats, &error) != RTSS_OK ||
        rtss_timing_enabled(source, &timing, &error) != RTSS_OK) {
        fprintf(stderr, "%s\n", error.message);
        return;
    }
    for (size_t i = 0; rtss_field_at(i); i++) {
        uint64_t value;
        if (rtss_peek(&stats, sizeof stats, rtss_field_at(i), &value) == RTSS_OK)
            printf("%s\"%s\": %" PRIu64, i == 0 ? "{" : ", ", rtss_field_at(i)->name, value);
    }
    const char *version = rtss_runtime_version(source);
    printf(", \"timing\": %d, \"version\": \"%s\"}\n", timing, version ? version : "");
}
