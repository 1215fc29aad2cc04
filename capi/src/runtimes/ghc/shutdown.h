/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef RTSSI_GHC_SHUTDOWN_H
#define RTSSI_GHC_SHUTDOWN_H

#include "runtimes/ghc/program.h"

/* For a process that is held at its exit: whether hs_exit() has run, given its last sample. */
bool rtssi_ghc_has_shut_down(const rtssi_ghc_program *program, const rtss_stats *last);

#endif
