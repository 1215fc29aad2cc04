/* SPDX-License-Identifier: BSD-3-Clause */
/* A recorder's segment, as a hostile process might fill it. */
#include <stdlib.h>
#include <string.h>

#include "record/segment.h"

static void read_all(const rtssi_segment_view *view)
{
    if (!rtssi_is_recorder_name(view->header.name))
        abort();
    rtss_stats stats = RTSS_STATS_INIT;
    if (rtssi_segment_read(view, &stats) && stats.size != sizeof stats)
        abort();
    rtss_gc_details gc;
    uint64_t after = 0;
    for (int i = 0; i < 8 && rtssi_segment_read_gc(view, after, &gc); i++) {
        if (gc.number <= after)
            abort();
        after = gc.number;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    void *aligned = malloc(size);
    memcpy(aligned, data, size);
    rtssi_segment_view view;
    if (!rtssi_segment_open(&view, aligned, size))
        read_all(&view);
    free(aligned);
    return 0;
}
