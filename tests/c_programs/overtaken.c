/* SPDX-License-Identifier: BSD-3-Clause */

/*
 * overtaken PID: open a source, but at the search's first step print "searching" and wait for a
 * line of input. Then print what a sample tells of the heap.
 */
#include <inttypes.h>

#include <rtsstats/rtsstats.h>

#include "check.h"

static void wait_once(void *context, uint32_t level, const char *line)
{
    (void)level;
    (void)line;
    int *steps = context;
    if ((*steps)++ > 0)
        return;
    puts("searching");
    fflush(stdout);
    getchar();
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    int steps = 0;
    rtss_options options = RTSS_OPTIONS_INIT;
    options.log = wait_once;
    options.log_context = &steps;
    rtss_source *source;
    rtss_stats stats = RTSS_STATS_INIT;
    CHECK(rtss_open_pid(strtol(argv[1], NULL, 10), &options, &source, NULL) == RTSS_OK);
    CHECK(rtss_read(source, &stats, NULL) == RTSS_OK);
    printf("generations = %" PRIu64 ", processors = %" PRIu64 ", has_state = %d\n",
           stats.generations, stats.processors, (int)RTSS_HAS(&stats, gc_state));
    rtss_close(source);
    return 0;
}
