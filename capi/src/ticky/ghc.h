/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef RTSSI_TICKY_GHC_H
#define RTSSI_TICKY_GHC_H

#include "target/target.h"
#include "ticky/model.h"

/* The counters of a GHC program. `layout` is the user's choice for an unknown version, or NULL. */
rtss_status rtssi_ticky_read_ghc(rtss_ticky *ticky, rtssi_target *target, const char *layout,
                                 rtss_error *error);

#endif
