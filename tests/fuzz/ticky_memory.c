/* SPDX-License-Identifier: BSD-3-Clause */
/* Exported ticky counters, as a hostile process might fill them. */
#include "ticky.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    void *aligned = malloc(size);
    memcpy(aligned, data, size);
    rtss_ticky *ticky = rtssi_ticky_new();
    use_and_free(ticky, rtssi_ticky_parse_ticks(ticky, aligned, size, NULL));
    free(aligned);
    return 0;
}
