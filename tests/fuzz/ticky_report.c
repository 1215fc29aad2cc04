/* SPDX-License-Identifier: BSD-3-Clause */
/* A ticky report. */
#include "ticky.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rtss_ticky *ticky = rtssi_ticky_new();
    ticky->file = strndup((const char *)data, size);
    use_and_free(ticky, rtssi_ticky_parse_report(ticky, ticky->file, "input", NULL));
    return 0;
}
