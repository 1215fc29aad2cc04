/* SPDX-License-Identifier: BSD-3-Clause */
#include "source/reader.h"

#define TRIES_WITHOUT_SLEEP 16
#define RETRY_SLEEP_NS (100 * RTSSI_US)

bool rtssi_try_again(rtssi_patience *patience)
{
    if (++patience->tries < TRIES_WITHOUT_SLEEP)
        return true;
    int64_t now = rtssi_clock(CLOCK_MONOTONIC);
    if (patience->tries == TRIES_WITHOUT_SLEEP)
        patience->deadline_ns = now + RTSSI_PATIENCE_NS;
    if (now >= patience->deadline_ns)
        return false;
    /* The writer may be waiting for this very processor. */
    rtssi_nap(RETRY_SLEEP_NS);
    return true;
}
