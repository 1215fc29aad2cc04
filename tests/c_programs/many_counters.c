/* SPDX-License-Identifier: BSD-3-Clause */
/* many_counters COUNT LENGTH: export ticky counters with names that long, and print "ready". */
#include <rtsstats/ticky.h>

#include "recording.h"

int main(int argc, char **argv)
{
    CHECK(argc == 3);
    rtss_recorder *recorder = create_exported("counters");
    static char name[8192];
    for (long i = strtol(argv[1], NULL, 10); i > 0; i--) {
        snprintf(name, sizeof name, "%0*ld", (int)strtol(argv[2], NULL, 10), i);
        rtss_ticky_register(name, 0, "");
    }
    puts("ready");
    fflush(stdout);
    getchar();
    rtss_recorder_destroy(recorder);
    return 0;
}
