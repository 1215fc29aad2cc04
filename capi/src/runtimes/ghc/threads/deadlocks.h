/* SPDX-License-Identifier: BSD-3-Clause */
/* Which thread each waits for, and the threads that wait for each other. */
#ifndef RTSSI_GHC_THREADS_DEADLOCKS_H
#define RTSSI_GHC_THREADS_DEADLOCKS_H

#include "runtimes/ghc/threads/survey.h"

/*
 * Take the survey, and give its threads their holders. Threads are marked as deadlocked only if a
 * second survey, a moment later, finds them just as they were.
 */
rtss_status rtssi_ghc_survey_with_holders(rtssi_ghc_survey *survey, rtss_error *error);

#endif
