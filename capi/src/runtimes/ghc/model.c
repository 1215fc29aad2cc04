/* SPDX-License-Identifier: BSD-3-Clause */
/* How much room GHC's collectors need, after the runtime's resizeGenerations(). */
#include "source/model.h"

#include "core/util.h"

/* The defaults of -m and -c, which a sample does not have. */
#define RESERVED_SHARE 0.015
#define COMPACTS_FROM_SHARE 0.3
/* Descriptors of blocks, the ends of megablocks, and the bitmap of a compacting GC. */
#define OVERHEAD 1.04
/* In less data than this, the unused ends of a few blocks would count for too much. */
#define ENOUGH_DATA (4.0 * RTSSI_MIB)

/* The bytes of blocks that a byte of data takes. An object of just over a block takes two. */
static double packing(const rtss_stats *stats)
{
    return 1 + (double)stats->gc.slop_bytes / RTSSI_MAX((double)stats->gc.live_bytes, ENOUGH_DATA);
}

/* Large, pinned and compact data stays where it is. */
static double movable_share(const rtss_stats *stats)
{
    double fixed = (double)stats->gc.large_objects_bytes + (double)stats->gc.compact_bytes;
    return RTSSI_MAX(1 - fixed / RTSSI_MAX((double)stats->gc.live_bytes, 1), 0);
}

/* Release 1.0 did not record the collector. */
static bool copies(const rtss_stats *stats)
{
    return stats->collector == RTSS_COLLECTOR_COPYING || !RTSS_HAS(stats, collector);
}

static bool is_before_9_4(const char *version)
{
    return !version || version[0] == '8' || strncmp(version, "9.0", 3) == 0 ||
           strncmp(version, "9.2", 3) == 0;
}

/*
 * -M counts small objects by their size, and so not the quarter of each block that copying can
 * leave empty. More slop than that comes from objects that fit blocks badly, and it stays.
 */
static double packing_under_limit(const rtss_stats *stats)
{
    double all = packing(stats);
    return all > 1.4 ? all : 1 + (all - 1) * (1 - movable_share(stats));
}

static double capacity(const rtss_stats *stats, const char *version)
{
    double limit = (double)stats->heap_limit_bytes;
    double usable = limit - RTSSI_MAX(RESERVED_SHARE * limit, (double)stats->nursery_bytes);
    double shares = 2 * ((double)RTSSI_MAX(stats->generations, 2) - 1);
    /* One share is saved if the oldest generation needs no copy by the time that it is full. */
    bool saves_a_share = stats->collector == RTSS_COLLECTOR_NONMOVING ? !is_before_9_4(version)
                         : copies(stats)
                             ? stats->generations != 1 && movable_share(stats) * packing(stats) /
                                                                  packing_under_limit(stats) *
                                                                  usable / shares >
                                                              COMPACTS_FROM_SHARE * limit
                             : true;
    return usable / (shares - saves_a_share) / packing_under_limit(stats);
}

static double cost(const rtss_stats *stats)
{
    return OVERHEAD * packing(stats) * (1 + (copies(stats) ? movable_share(stats) : 0));
}

static const char *const libraries[] = {"GHC.",     "Control.",       "Data.", "System.",
                                        "Foreign.", "Network.Socket", "stg_",  NULL};

const rtssi_model rtssi_ghc_model = {
    .capacity = capacity,
    .cost = cost,
    .libraries = libraries,
    .queue = "Control.Concurrent.Chan",
    .has_marks = true,
    .heap_is_resident = true,
    .advice =
        {
            .outside_heap = "Look at malloc, at mapped files, and at the C memory behind each "
                            "ForeignPtr.",
            .pinned = "A ByteString cannot be moved, so a small one keeps its whole block alive. "
                      "Keep long-lived strings as ShortByteString.",
            .slices = "Copy a slice before you keep it, with `Data.ByteString.copy` or "
                      "`Data.Text.copy`.",
            .deep_stack = "A loop that calls itself inside `catch`, `mask` or `bracket` keeps a "
                          "frame for each round. Move the call outside.",
            .stalled = "A loop that does not allocate never stops for a GC. Compile its module "
                       "with `-fno-omit-yields`, or make a long foreign call `safe`.",
            .idle_gc = "Turn idle GCs off with `+RTS -I0`, or from GHC 8.10 space them out with "
                       "`+RTS -Iw60`.",
            .second_copy = "`+RTS -c` needs no second copy, but pauses for longer.",
            .larger_nursery = "`+RTS -A64m`",
        },
};
