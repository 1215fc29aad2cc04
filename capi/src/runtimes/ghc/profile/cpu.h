/* SPDX-License-Identifier: BSD-3-Clause */
/* The table `cpu_profile`. */
#ifndef RTSSI_GHC_PROFILE_CPU_H
#define RTSSI_GHC_PROFILE_CPU_H

#include "runtimes/ghc/profile/session.h"

rtss_status rtssi_ghc_profile_cpu(rtssi_ghc_session *session, rtss_table *table, rtss_error *error);

#endif
