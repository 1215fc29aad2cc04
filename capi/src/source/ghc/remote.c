/* SPDX-License-Identifier: BSD-3-Clause */
/* The source for a GHC program in another process. */
#include <stdio.h>
#include <stdlib.h>

#include "source/ghc/derive.h"
#include "source/ghc/find.h"
#include "source/source.h"

#define ARRAYS_REACH 24 /* In words. */

typedef struct remote {
    rtssi_memory memory;
    const rtssi_ghc_layout *layout;
    const rtssi_ghc_flags_layout *flags_layout;
    uint64_t stats_address, lock_address;
    uint64_t flags_address; /* 0 once `flags` is final. */
    rtssi_ghc_flags flags;
    bool threaded;
    rtss_stats previous;
} remote;

typedef enum quality {
    NONSENSE,
    TORN,    /* The runtime was in mid-update. */
    SETTLED, /* It was not, as far as can be told. With a lock, that is proof. */
} quality;

/*
 * Reading twice is not enough, since a writer can be descheduled in mid-update. But if the lock is
 * free between two equal copies, they are whole.
 */
static rtss_status read_once(remote *r, rtss_stats *stats, quality *result, rtss_error *error)
{
    unsigned char first[RTSSI_GHC_MAX_SIZE];
    unsigned char second[RTSSI_GHC_MAX_SIZE];
    uint64_t lock = 0; /* glibc's lock word is the first half of this, and musl's the second. */
    rtssi_range ranges[RTSSI_MAX_RANGES];
    size_t count = 0;
    ranges[count++] = (rtssi_range){r->stats_address, first, r->layout->size};
    if (r->lock_address)
        ranges[count++] = (rtssi_range){r->lock_address, &lock, sizeof lock};
    ranges[count++] = (rtssi_range){r->stats_address, second, r->layout->size};
    rtss_status status = rtssi_memory_read(&r->memory, ranges, count, error);
    if (status != RTSS_OK)
        return status;

    unsigned known =
        (r->threaded ? RTSSI_GHC_THREADED : 0U) | (r->previous.gcs > 0 ? RTSSI_GHC_COLLECTED : 0U);
    rtssi_ghc_decode(r->layout, second, known, stats);
    if (!rtssi_ghc_widen_counts(stats, &r->previous) || !rtssi_ghc_is_well_formed(stats))
        *result = NONSENSE;
    else if (!rtssi_ghc_is_coherent(stats))
        /* Until one sample has borne the address out, this may be the wrong one. */
        *result = r->previous.gcs > 0 ? TORN : NONSENSE;
    else
        *result = lock == 0 && memcmp(first, second, r->layout->size) == 0 ? SETTLED : TORN;
    return RTSS_OK;
}

/* The flags hold their defaults for a moment at start-up, and are final by the first GC. */
static rtss_status read_flags(remote *r, rtss_error *error)
{
    unsigned char raw[RTSSI_GHC_FLAGS_SIZE];
    rtssi_range range = {r->flags_address, raw, sizeof raw};
    rtss_status status = rtssi_memory_read(&r->memory, &range, 1, error);
    if (status != RTSS_OK)
        return status;
    r->flags = rtssi_ghc_decode_flags(r->flags_layout, raw);
    r->flags_address = 0;
    return RTSS_OK;
}

static rtss_status remote_read(void *state, rtss_stats *stats, rtss_error *error)
{
    remote *r = state;
    rtssi_patience patience = {0};
    quality result = NONSENSE;
    rtss_status status;
    do
        status = read_once(r, stats, &result, error);
    while (status == RTSS_OK && result != SETTLED && rtssi_try_again(&patience));
    if (status == RTSS_OK && r->flags_address && stats->gcs > 0)
        status = read_flags(r, error);
    if (status != RTSS_OK)
        return status;
    if (result == NONSENSE)
        return RTSSI_FAIL(
            error, RTSS_ERR_BAD_DATA,
            "the statistics of process %d do not fit GHC's layout %s: if it was built "
            "with another, choose that with --ghc-layout (%s)",
            r->memory.process->pid, r->layout->name, rtssi_ghc_layout_names);

    bool exact = result == SETTLED && r->lock_address;
    RTSSI_SET(stats, consistency, exact ? RTSS_CONSISTENCY_EXACT : RTSS_CONSISTENCY_BEST_EFFORT);
    rtssi_ghc_derive_times(r->layout, RTSS_TIMES_AT_LAST_GC, stats);
    rtssi_ghc_derive(r->flags, stats, &r->previous);
    return RTSS_OK;
}

static rtss_status scan_once(remote *r, const rtssi_ghc_runtime *runtime, rtss_error *error)
{
    rtssi_ghc_bss bss;
    rtss_status status = rtssi_ghc_bss_read(&r->memory, runtime, &bss, error);
    if (status == RTSS_OK) {
        r->flags_address = rtssi_ghc_bss_find_flags(&bss, r->flags_layout);
        r->stats_address = runtime->gc_allocated_bytes
                               ? runtime->gc_allocated_bytes - r->layout->gc_allocated_bytes
                               : rtssi_ghc_bss_find_stats(&bss, r->layout);
    }
    free(bss.bytes);
    return status;
}

static rtss_status locate(remote *r, const rtssi_ghc_runtime *runtime, rtss_error *error)
{
    r->threaded = runtime->threaded;
    r->lock_address = r->layout->has_lock ? runtime->lock : 0;
    /* A scan misses a struct that is in mid-update. */
    rtssi_patience patience = {0};
    rtss_status status;
    do
        status = scan_once(r, runtime, error);
    while (status == RTSS_OK && !r->stats_address && rtssi_try_again(&patience));
    return status;
}

static rtss_status remote_open(rtss_source *source, const rtssi_request *request, rtss_error *error)
{
    rtssi_process *process = &source->process;
    const char *override = request->options.ghc_layout;
    rtssi_ghc_runtime runtime;
    rtss_status status = rtssi_ghc_find(process, override != NULL, &runtime, error);
    if (status != RTSS_OK)
        return status;
    remote *r = source->state = calloc(1, sizeof *r);
    if (!r)
        return RTSSI_FAIL_MEMORY(error);
    rtssi_stats_reset(&r->previous);
    (void)snprintf(source->version, sizeof source->version, "%s", runtime.version);

    status = rtssi_ghc_choose_layout(process, runtime.version, override, &r->layout,
                                     &r->flags_layout, error);
    if (status == RTSS_OK)
        status = rtssi_memory_open(&r->memory, process, error);
    if (status == RTSS_OK)
        status = locate(r, &runtime, error);
    if (status != RTSS_OK)
        return status;
    bool started = r->flags_address != 0;
    if (!request->last_try && (!started || !r->stats_address))
        return RTSSI_NOT_YET;
    if (!r->stats_address)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "neither the code nor the data of process %d (%s) shows GHC's statistics "
                          "in layout %s: if it is a GHC program, try again after its first GC",
                          process->pid, process->name, r->layout->name);
    rtss_stats first;
    return request->purpose == RTSSI_FOR_LISTING ? RTSS_OK : remote_read(r, &first, error);
}

/* Whether three words are the addresses of three blocks from one run of malloc(). */
static bool are_blocks(remote *r, const uint64_t *p)
{
    const uint64_t alignment = 16;
    const uint64_t reach = 64 * RTSSI_MIB;
    for (size_t i = 0; i < 3; i++) {
        char byte;
        uint64_t next = p[(i + 1) % 3];
        if (p[i] % alignment != 0 || p[i] == next || p[i] - next + reach >= 2 * reach ||
            !rtssi_process_peek(r->memory.process, (rtssi_range){p[i], &byte, 1}))
            return false;
    }
    return true;
}

/*
 * Shutting down ends with a major GC, and then frees and clears the three arrays GC_coll_*, whose
 * pointers lie together beside `stats`. A bare exit() or a signal leaves them.
 */
static bool remote_has_shut_down(void *state)
{
    remote *r = state;
    uint64_t before[ARRAYS_REACH];
    uint64_t after[ARRAYS_REACH];
    rtssi_range ranges[] = {{r->stats_address - sizeof before, before, sizeof before},
                            {r->stats_address + r->layout->size, after, sizeof after}};
    if (!r->previous.gc.major ||
        rtssi_memory_read(&r->memory, ranges, RTSSI_COUNT(ranges), NULL) != RTSS_OK)
        return false;
    for (size_t i = 0; i + 3 <= ARRAYS_REACH; i++)
        if (are_blocks(r, &before[i]) || are_blocks(r, &after[i]))
            return false;
    return true;
}

const rtssi_reader rtssi_ghc_reader = {
    .runtime = RTSS_RUNTIME_GHC,
    .describes_gcs = true,
    /* Each read catches an exec or a stranger with the same pid. This is for a forked twin. */
    .trust_ns = RTSSI_MS,
    .open = remote_open,
    .read = remote_read,
    .has_shut_down = remote_has_shut_down,
    .close = free,
};
