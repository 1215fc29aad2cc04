/* SPDX-License-Identifier: BSD-3-Clause */
/* The heap of a GHC program: where it lies, and when it holds still enough to be read. */
#ifndef RTSSI_GHC_HEAP_H
#define RTSSI_GHC_HEAP_H

#include <rtsstats/table.h>

#include "runtimes/ghc/code/info.h"
#include "runtimes/ghc/code/names.h"
#include "runtimes/ghc/decode.h"
#include "runtimes/ghc/heap/series.h"
#include "target/cache.h"

typedef struct rtssi_ghc_heap {
    rtssi_target *target;
    const rtssi_ghc_program *program;
    const rtssi_ghc_heap_layout *layout;
    const rtss_table_options *options;
    rtssi_log log;
    bool was_starting; /* When it was opened. What is then missing is no sign of damage. */
    unsigned doubts;
    rtssi_ghc_flags flags;
    unsigned dense_classes; /* How many small sizes of the nonmoving collector have a slot each. */

    uint64_t start, end; /* The megablocks that the runtime has used so far. */
    rtssi_ghc_infos infos;
    rtssi_ghc_names *names;
    rtssi_ghc_series *series;
    rtssi_cache cache;
    rtssi_ghc_generations_copy generations; /* As of the last look. */
} rtssi_ghc_heap;

/* Refuse a program whose heap we cannot read, and else begin a search. Close it in either case. */
rtss_status rtssi_ghc_heap_open(rtssi_ghc_heap *heap, rtssi_ghc_program *program,
                                rtssi_ghc_names *names, rtssi_ghc_series *series,
                                const rtss_table_options *options, rtss_error *error);
void rtssi_ghc_heap_close(rtssi_ghc_heap *heap);

/* Take the target's map anew, with the heap's extent, since the heap grows. */
rtss_status rtssi_ghc_heap_measure(rtssi_ghc_heap *heap, rtssi_log log, rtss_error *error);

static inline bool rtssi_ghc_is_in_heap(const rtssi_ghc_heap *heap, uint64_t address)
{
    return address >= heap->start && address < heap->end;
}

/* The objects as they are in the program, through the cache. */
rtssi_ghc_memory rtssi_ghc_cached_memory(rtssi_ghc_heap *heap);

/* Copy the generations anew. */
rtss_status rtssi_ghc_heap_look(rtssi_ghc_heap *heap, rtss_error *error);

static inline rtssi_ghc_generation rtssi_ghc_heap_generation(const rtssi_ghc_heap *heap,
                                                             size_t index)
{
    return rtssi_ghc_generation_at(&heap->program->generations, &heap->generations, index);
}

/* Notices whether a GC has moved the data of some generations. */
typedef struct rtssi_ghc_guard {
    uint32_t youngest; /* It watches this generation and the older ones. */
    uint32_t collections;
} rtssi_ghc_guard;

/* These two look first. RTSS_ERR_ABSENT if such a GC is running, or has run since the start. */
rtss_status rtssi_ghc_guard_start(rtssi_ghc_heap *heap, rtssi_ghc_guard *guard, uint32_t youngest,
                                  rtss_error *error);
rtss_status rtssi_ghc_guard_check(rtssi_ghc_heap *heap, const rtssi_ghc_guard *guard,
                                  rtss_error *error);

/* The youngest generation whose data a minor GC leaves where it is; with -G1, the only one. */
uint32_t rtssi_ghc_first_old_generation(const rtssi_ghc_heap *heap);

/* Call `attempt` for as long as it gives RTSS_ERR_ABSENT, within the options' wait. */
typedef rtss_status rtssi_ghc_attempt(rtssi_ghc_heap *heap, void *context, rtss_error *error);
rtss_status rtssi_ghc_heap_retry(rtssi_ghc_heap *heap, rtssi_ghc_attempt *attempt, void *context,
                                 rtss_error *error);

/* RTSS_ERR_BAD_DATA, for a heap of which `what` is true. */
rtss_status rtssi_ghc_heap_refuse(const rtssi_ghc_heap *heap, const char *what, rtss_error *error);

/* The same, for what a running program may also cause: RTSS_ERR_ABSENT the first few times. */
rtss_status rtssi_ghc_heap_doubt(rtssi_ghc_heap *heap, const char *what, rtss_error *error);

#endif
