/* SPDX-License-Identifier: BSD-3-Clause */
/* Holding a layout against a live program, for a release that we do not know. */
#ifndef RTSSI_GHC_CHECK_H
#define RTSSI_GHC_CHECK_H

#include "runtimes/ghc/program.h"

/*
 * RTSS_OK if nothing in the program contradicts its layout. `*is_settled` stays false before the
 * first GC, when there is little to hold it against: call again later. This allocates nothing.
 */
rtss_status rtssi_ghc_check_layout(const rtssi_ghc_program *program, bool *is_settled,
                                   rtss_error *error);

/* Refuse a release of an unknown series, and name the layouts that pass the check. */
rtss_status rtssi_ghc_refuse_series(rtssi_ghc_program *program, rtss_error *error);

#endif
