/* SPDX-License-Identifier: BSD-3-Clause */
/* Which of a target's modules holds GHC's runtime. */
#ifndef RTSSI_GHC_FIND_H
#define RTSSI_GHC_FIND_H

#include "runtimes/ghc/anchors.h"

/*
 * RTSSI_NOT_HERE if no module is GHC's runtime. But with `insist`, the program is taken to hold it
 * even if its code gives no sign of that.
 */
rtss_status rtssi_ghc_find(rtssi_target *target, bool insist, rtssi_ghc_anchors *anchors,
                           rtss_error *error);

bool rtssi_ghc_is_shared_runtime(const char *file_name);

/* Whether the program has the runtime linked in, or will have the loader bring it. */
bool rtssi_ghc_is_in_program(rtssi_target *target);

#endif
