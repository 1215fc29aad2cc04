/* SPDX-License-Identifier: BSD-3-Clause */
/* read_pid PID: a read by pid. */
#include <rtsstats/rtsstats.h>

#include "../c_programs/check.h"
#include "timing.h"

static rtss_source *source;

static void library(int calls)
{
    rtss_stats stats = RTSS_STATS_INIT;
    while (calls-- > 0)
        CHECK(rtss_read(source, &stats, NULL) == RTSS_OK);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    CHECK(rtss_open_pid(strtol(argv[1], NULL, 10), NULL, &source, NULL) == RTSS_OK);
    const subject subjects[] = {{"library", library}};
    compare(subjects, sizeof subjects, 1000);
    rtss_close(source);
    return 0;
}
