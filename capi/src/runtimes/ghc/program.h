/* SPDX-License-Identifier: BSD-3-Clause */
/* A GHC program: its release, the layouts of that release, and where its structs are. */
#ifndef RTSSI_GHC_PROGRAM_H
#define RTSSI_GHC_PROGRAM_H

#include "runtimes/ghc/capabilities.h"

/* How we came by the layout. */
typedef enum rtssi_ghc_choice {
    RTSSI_GHC_KNOWN_RELEASE,
    RTSSI_GHC_KNOWN_SERIES, /* It is that of an earlier release of the same series. */
    RTSSI_GHC_NAMED_LAYOUT, /* The user named it. */
} rtssi_ghc_choice;

typedef struct rtssi_ghc_program {
    rtssi_target *target;
    rtssi_ghc_anchors anchors;
    bool threaded;

    rtssi_ghc_choice choice;
    const rtssi_ghc_layout *layout;
    uint64_t release; /* The release whose other layouts apply. */
    const rtssi_ghc_flags_layout *flags_layout;

    /* An address is 0 until it has been found. */
    uint64_t stats_address, flags_address;
    rtssi_ghc_generations generations;
    rtssi_ghc_capabilities capabilities;
} rtssi_ghc_program;

/*
 * Find the runtime in a target that is being searched, and choose its layouts. `named_layout` is
 * the user's choice, or NULL. RTSSI_NOT_HERE if the target has no GHC runtime.
 *
 * If the release is of an unknown series, the result is RTSS_ERR_NO_STATS and `layout` is NULL.
 */
rtss_status rtssi_ghc_identify(rtssi_target *target, const char *named_layout,
                               rtssi_ghc_program *program, rtss_error *error);

/* The second half of that, for a program whose target and anchors are set. */
rtss_status rtssi_ghc_choose_layout(rtssi_ghc_program *program, const char *named_layout,
                                    rtss_error *error);

/* Take up a layout, and with it the other layouts of its release. */
void rtssi_ghc_assume_layout(rtssi_ghc_program *program, const rtssi_ghc_layout *layout);

/*
 * Look for the structs in the runtime's data. The generations, and with them the capabilities, take
 * longer, so they are optional.
 */
rtss_status rtssi_ghc_locate(rtssi_ghc_program *program, bool with_generations, rtss_error *error);

#endif
