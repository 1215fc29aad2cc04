/* SPDX-License-Identifier: BSD-3-Clause */
/* All the Haskell threads of a program, without stopping it. */
#ifndef RTSSI_GHC_THREADS_SURVEY_H
#define RTSSI_GHC_THREADS_SURVEY_H

#include "runtimes/ghc/threads/thread.h"

/* Start it as zeros, with `reader` set. */
typedef struct rtssi_ghc_survey {
    rtssi_ghc_thread_reader *reader;
    rtssi_ghc_thread *threads; /* Those that have not finished, in order of their ids. */
    size_t count, capacity;
    const char *damage; /* What was wrong with a list, unless a GC explains it. */
    bool only_lists;    /* Read nothing but the ids. */
} rtssi_ghc_survey;

/* It may be taken again. Free `threads` in either case. */
rtss_status rtssi_ghc_take_survey(rtssi_ghc_survey *survey, rtss_error *error);

/* NULL if there is none. */
rtssi_ghc_thread *rtssi_ghc_thread_with_id(const rtssi_ghc_survey *survey, uint32_t id);

/* RTSS_ERR_ABSENT while a collector has taken the threads off their lists. */
rtss_status rtssi_ghc_check_threads_are_listed(rtssi_ghc_heap *heap, rtss_error *error);

#endif
