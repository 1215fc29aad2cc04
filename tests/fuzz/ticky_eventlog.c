/* SPDX-License-Identifier: BSD-3-Clause */
/* An eventlog, from after its first marker. */
#include "ticky.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *stream = fmemopen((void *)data, size, "r");
    if (!stream)
        return 0;
    rtss_ticky *ticky = rtssi_ticky_new();
    use_and_free(ticky, rtssi_ticky_parse_eventlog(ticky, stream, "input", NULL));
    (void)fclose(stream);
    return 0;
}
