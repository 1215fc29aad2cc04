/* SPDX-License-Identifier: BSD-3-Clause */
/* What some threads wait for, in words. */
#ifndef RTSSI_GHC_THREADS_WAITS_H
#define RTSSI_GHC_THREADS_WAITS_H

#include "runtimes/ghc/threads/thread.h"

#define RTSSI_GHC_MAX_WAIT 512

/* The threads all wait in the same way. `now_ns` is by the target's clock, or 0 if that is unknown.
 */
void rtssi_ghc_describe_wait(const rtssi_ghc_thread_reader *reader, const rtssi_ghc_thread *threads,
                             size_t count, int64_t now_ns, char text[RTSSI_GHC_MAX_WAIT]);

#endif
