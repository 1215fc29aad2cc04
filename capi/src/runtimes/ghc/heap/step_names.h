/* SPDX-License-Identifier: BSD-3-Clause */
/* The short names that the steps of a retainer's path have. */
#ifndef RTSSI_GHC_STEP_NAMES_H
#define RTSSI_GHC_STEP_NAMES_H

#include "runtimes/ghc/heap/names.h"

/* Such as Map.Bin, IORef or list; "" for a stack, which is part of its thread. NULL if memory ran
 * out. */
char *rtssi_ghc_step_name(const rtssi_ghc_info *info, const rtssi_ghc_name *name);

/* Whether a user means this name: all of it, its last parts, or the name of its step. */
bool rtssi_ghc_is_named(const char *wanted, const char *name, const char *step_name);

#endif
