/* SPDX-License-Identifier: BSD-3-Clause */
/* Finding GHC's runtime, and its statistics, in another process. */
#ifndef RTSSI_GHC_FIND_H
#define RTSSI_GHC_FIND_H

#include "source/ghc/decode.h"
#include "source/image.h"

/* What the search learns. An address that was not found is 0. */
typedef struct rtssi_ghc_runtime {
    char version[32]; /* "" if not known. */
    bool threaded;
    uint64_t bss_start, bss_end;
    uint64_t gc_allocated_bytes; /* The address of stats.gc.allocated_bytes. */
    uint64_t lock;               /* The address of stats_mutex. */
} rtssi_ghc_runtime;

/*
 * Search the files that the process has loaded. RTSSI_NOT_HERE if none is GHC's runtime; but with
 * `insist`, the program is taken to hold it even if its code gives no sign of that.
 */
rtss_status rtssi_ghc_find(rtssi_process *process, bool insist, rtssi_ghc_runtime *runtime,
                           rtss_error *error);

bool rtssi_ghc_is_shared_runtime(const char *file_name);

/* The layouts for a version, or for the user's `override` if that is not NULL. */
rtss_status rtssi_ghc_choose_layout(const rtssi_process *process, const char *version,
                                    const char *override, const rtssi_ghc_layout **layout,
                                    const rtssi_ghc_flags_layout **flags_layout, rtss_error *error);

/* Read the version, the way and the addresses out of x86-64 code. False if it is not GHC's. */
bool rtssi_ghc_search_x86_64(rtssi_image *image, rtssi_ghc_runtime *runtime);

/* A copy of the runtime's zero-initialised data, to be searched by the shape of its contents. */
typedef struct rtssi_ghc_bss {
    unsigned char *bytes; /* For the caller to free. */
    size_t length;
    uint64_t address;
} rtssi_ghc_bss;

rtss_status rtssi_ghc_bss_read(rtssi_memory *memory, const rtssi_ghc_runtime *runtime,
                               rtssi_ghc_bss *bss, rtss_error *error);

/* The address of the one block that has the shape; 0 if none has, or several. */
uint64_t rtssi_ghc_bss_find_stats(const rtssi_ghc_bss *bss, const rtssi_ghc_layout *layout);
uint64_t rtssi_ghc_bss_find_flags(const rtssi_ghc_bss *bss, const rtssi_ghc_flags_layout *layout);

#endif
