/* SPDX-License-Identifier: BSD-3-Clause */

/*
 * churn PID: for each line "ATTACHES READS" on the input, attach and read that often. Then print
 * how many bytes of the heap are in use.
 */
#include <malloc.h>

#include "recording.h"

/* With the operating system's fields, which take files and state of their own. */
static void attach_once(int64_t pid)
{
    rtss_source *source;
    rtss_options options = RTSS_OPTIONS_INIT;
    options.flags = RTSS_OPEN_OS_FIELDS;
    OK(rtss_open_pid(pid, &options, &source, NULL));
    rtss_stats stats = sample(source);
    CHECK(stats.gcs > 0 && RTSS_HAS(&stats, process_rss_bytes));
    rtss_close(source);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    int64_t pid = strtol(argv[1], NULL, 10);
    rtss_source *source = open_process(pid);
    puts("ready");
    char line[64];
    while (fflush(stdout) == 0 && fgets(line, sizeof line, stdin)) {
        char *rest;
        for (long attaches = strtol(line, &rest, 10); attaches > 0; attaches--)
            attach_once(pid);
        for (long reads = strtol(rest, NULL, 10); reads > 0; reads--)
            CHECK(sample(source).gcs > 0);
        struct mallinfo2 heap = mallinfo2();
        printf("%zu\n", heap.uordblks + heap.hblkhd);
    }
    rtss_close(source);
    return 0;
}
