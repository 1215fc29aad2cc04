/* SPDX-License-Identifier: BSD-3-Clause */
/* How much room HotSpot's collectors need. */
#include "source/model.h"

/* Each collector keeps about a tenth of the heap free: a survivor space, or G1's reserve. */
#define USABLE_SHARE 0.9

static double capacity(const rtss_stats *stats, const char *version)
{
    (void)version;
    return USABLE_SHARE * (double)stats->heap_limit_bytes;
}

static double cost(const rtss_stats *stats)
{
    (void)stats;
    return 1 / USABLE_SHARE;
}

const rtssi_model rtssi_jvm_model = {
    .capacity = capacity,
    .cost = cost,
    .metadata_name = "Metaspace",
    .advice =
        {
            .outside_heap = "Look at direct buffers, thread stacks and native libraries, with "
                            "`-XX:NativeMemoryTracking=summary`.",
            .other_tool = "`jcmd PID GC.class_histogram` shows what fills the heap, and "
                          "`jcmd PID VM.classloader_stats` what fills Metaspace.",
        },
};
