/* SPDX-License-Identifier: BSD-3-Clause */
/* The reader of a GHC program in another process. */
#ifndef RTSSI_GHC_READ_H
#define RTSSI_GHC_READ_H

#include "runtimes/ghc/code/names.h"
#include "runtimes/ghc/decode.h"
#include "runtimes/ghc/glance.h"
#include "runtimes/ghc/heap/series.h"

/* Its state. */
typedef struct rtssi_ghc_remote {
    rtssi_ghc_program program;
    uint64_t lock_address;
    bool layout_is_settled, flags_are_final;
    unsigned searches_left; /* For the heap of a runtime that had not started when it was opened. */
    rtssi_ghc_flags flags;
    rtss_stats previous;
    rtssi_ghc_glancer glancer;
    rtssi_ghc_names names;
    rtssi_ghc_series series;
} rtssi_ghc_remote;

extern const rtssi_reader rtssi_ghc_process_reader;

#endif
