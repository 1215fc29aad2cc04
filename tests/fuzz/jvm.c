/* SPDX-License-Identifier: BSD-3-Clause */
/* A block of HotSpot's counters, through to a sample. */
#include <stdlib.h>

#include "runtimes/jvm/sample.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* The two halves are blocks that one process shows in turn. */
    rtssi_jvm_history history = {0};
    size_t half = size / 2;
    for (size_t turn = 0; turn < 2; turn++) {
        const uint8_t *block = data + turn * half;
        rtssi_jvm_index index;
        rtssi_jvm_fault fault = rtssi_jvm_make_index(block, half, &index);
        if (fault.what ? fault.offset > half : index.end > half)
            abort();
        if (fault.what)
            continue;
        rtssi_jvm_counters counters;
        rtss_stats stats;
        rtssi_glance glance;
        rtssi_jvm_take_counters(block, &index, &counters);
        rtssi_jvm_sample(&counters, &history, &stats);
        if (stats.gcs < stats.major_gcs || stats.gc_elapsed_ns < 0 || stats.gc.elapsed_ns < 0)
            abort();
        if (rtssi_jvm_glance(&counters, &history, &glance) && glance.last_pause_ns < 0)
            abort();
    }
    return 0;
}
