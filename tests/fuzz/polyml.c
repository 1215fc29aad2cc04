/* SPDX-License-Identifier: BSD-3-Clause */
/* A Poly/ML statistics file, through to Isabelle's line. */
#include <stdlib.h>

#include "format/format.h"
#include "runtimes/polyml/decode.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rtss_stats stats;
    rtssi_polyml_fault fault = rtssi_polyml_decode(data, size, &stats);
    if (fault.what) {
        if (fault.offset > size)
            abort();
        return 0;
    }
    if (RTSS_HAS(&stats, gcs) && stats.gcs < stats.major_gcs)
        abort();
    if (stats.cpu_ns < 0 || stats.elapsed_ns < 0)
        abort();
    char line[2048];
    rtssi_text text = RTSSI_TEXT(line);
    rtssi_format_isabelle(&text, &(rtssi_sample){.stats = &stats});
    if (text.length >= sizeof line || line[text.length - 1] != '\n')
        abort();
    return 0;
}
