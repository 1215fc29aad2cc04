/* SPDX-License-Identifier: BSD-3-Clause */
/* Print a process's live data and allocation rate. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <rtsstats/rtsstats.h>

static rtss_status report(rtss_source *source, rtss_error *error)
{
    rtss_stats before = RTSS_STATS_INIT;
    rtss_stats after = RTSS_STATS_INIT;
    rtss_stats delta = RTSS_STATS_INIT;
    if (rtss_read(source, &before, error) != RTSS_OK)
        return error->status;
    sleep(1);
    if (rtss_read(source, &after, error) != RTSS_OK ||
        rtss_delta(&before, &after, &delta, error) != RTSS_OK)
        return error->status;

    double rate;
    if (RTSS_HAS(&after, gc.live_bytes))
        printf("live: %" PRIu64 " bytes\n", after.gc.live_bytes);
    if (rtss_rate(&delta, rtss_field_find("allocated_bytes"), &rate) == RTSS_OK)
        printf("allocating: %.0f bytes a second\n", rate);
    return RTSS_OK;
}

int main(int argc, char **argv)
{
    rtss_source *source;
    rtss_error error = RTSS_ERROR_INIT;
    rtss_status status =
        rtss_open_pid(argc > 1 ? strtoll(argv[1], NULL, 10) : 0, NULL, &source, &error);
    if (status == RTSS_OK)
        status = report(source, &error);
    if (status != RTSS_OK)
        fprintf(stderr, "%s\n", error.message);
    rtss_close(source);
    return status != RTSS_OK;
}
