/* SPDX-License-Identifier: BSD-3-Clause */
/* A quick look at GHC's collector, which needs no +RTS -T. */
#ifndef RTSSI_GHC_GLANCE_H
#define RTSSI_GHC_GLANCE_H

#include "runtimes/ghc/program.h"
#include "source/reader.h"

/* What one look keeps for the next. Start it as zeros. */
typedef struct rtssi_ghc_glancer {
    /* The generations' collections less `gcs` between GCs. It is 0 except after forkProcess. */
    uint32_t surplus;
    bool has_surplus;
    /* With timing: the address of the time that all major GCs have taken, and its last value. */
    uint64_t major_time_address;
    unsigned searches;
    int64_t major_time_ns;
    uint32_t major_gcs;
} rtssi_ghc_glancer;

bool rtssi_ghc_glance(const rtssi_ghc_program *program, rtssi_ghc_glancer *glancer,
                      rtssi_glance *glance);

#endif
