/* SPDX-License-Identifier: BSD-3-Clause */
#include "censuses.h"

#include "format/tables.h"

#define ROWS 30
#define LONGEST_GAP_NS (30 * RTSSI_SECOND)
/* We rest for this many times as long as a census took, so that they cost 2% of a core at most. */
#define REST 49
#define WAIT_NS (50 * RTSSI_MS)

int write_census_if_due(census_schedule *schedule, rtss_source *source, const rtss_stats *stats,
                        FILE *out)
{
    int64_t start_ns = rtssi_clock(CLOCK_MONOTONIC);
    bool is_wanted = start_ns >= schedule->latest_ns || stats->major_gcs != schedule->major_gcs;
    if (!is_wanted || start_ns < schedule->earliest_ns)
        return EXIT_DONE;
    rtss_table_options options = RTSS_TABLE_OPTIONS_INIT;
    options.wait_ns = WAIT_NS;
    rtss_table *table;
    rtss_error error = RTSS_ERROR_INIT;
    rtss_status status = rtss_read_table(source, "heap", &options, &table, &error);
    int64_t end_ns = rtssi_clock(CLOCK_MONOTONIC);
    schedule->earliest_ns = end_ns + REST * (end_ns - start_ns);
    if (status == RTSS_ERR_ABSENT) /* A major GC is in the way, so the census stays due. */
        return EXIT_DONE;
    if (status != RTSS_OK && !schedule->has_begun)
        return report_error(&error);
    if (status == RTSS_OK)
        rtssi_print_table_json(out, table, ROWS);
    else if (status != RTSS_ERR_NO_PROCESS)
        say("a census is left out, as %s", error.message);
    rtss_table_free(table);
    (void)fflush(out); /* The next sample will meet any failure again. */
    schedule->has_begun = true;
    schedule->major_gcs = stats->major_gcs;
    schedule->latest_ns = end_ns + LONGEST_GAP_NS;
    return EXIT_DONE;
}
