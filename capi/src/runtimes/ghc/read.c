/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/read.h"

#include <stdio.h>
#include <stdlib.h>

#include "runtimes/ghc/check.h"
#include "runtimes/ghc/derive.h"
#include "runtimes/ghc/shutdown.h"

#define LATE_SEARCHES 3

typedef enum quality {
    NONSENSE,
    TORN,    /* The runtime was in mid-update. */
    SETTLED, /* It was not, as far as can be told. With a lock, that is proof. */
} quality;

/*
 * Reading twice is not enough, since a writer can be descheduled in mid-update. But if the lock is
 * free between two equal copies, they are whole.
 */
static rtss_status read_once(rtssi_ghc_remote *r, rtssi_ghc_storage_copy *storage,
                             rtss_stats *stats, quality *result, rtss_error *error)
{
    unsigned char first[RTSSI_GHC_MAX_SIZE];
    unsigned char second[RTSSI_GHC_MAX_SIZE];
    uint64_t lock = 0; /* glibc's lock word is the first half of this, and musl's the second. */
    rtssi_range ranges[3 + RTSSI_GHC_MAX_STORAGE_RANGES];
    size_t count = 0;
    ranges[count++] = (rtssi_range){r->program.stats_address, first, r->program.layout->size};
    if (r->lock_address)
        ranges[count++] = (rtssi_range){r->lock_address, &lock, sizeof lock};
    ranges[count++] = (rtssi_range){r->program.stats_address, second, r->program.layout->size};
    if (storage)
        count += rtssi_ghc_storage_ranges(&r->program, storage, ranges + count);
    rtss_status status = rtssi_target_read(r->program.target, ranges, count, error);
    if (status != RTSS_OK)
        return status;

    unsigned known = (r->program.threaded ? RTSSI_GHC_THREADED : 0U) |
                     (r->previous.gcs > 0 ? RTSSI_GHC_COLLECTED : 0U);
    rtssi_ghc_decode(r->program.layout, second, known, stats);
    if (!rtssi_ghc_widen_counts(stats, &r->previous) || !rtssi_ghc_is_well_formed(stats))
        *result = NONSENSE;
    else if (!rtssi_ghc_is_coherent(stats))
        /* Until one sample has borne the address out, this may be the wrong one. */
        *result = r->previous.gcs > 0 ? TORN : NONSENSE;
    else
        *result = lock == 0 && memcmp(first, second, r->program.layout->size) == 0 ? SETTLED : TORN;
    return RTSS_OK;
}

static rtss_status read_patiently(rtssi_ghc_remote *r, rtssi_ghc_storage_copy *storage,
                                  rtss_stats *stats, quality *result, rtss_error *error)
{
    rtssi_patience patience = {0};
    rtss_status status;
    do
        status = read_once(r, storage, stats, result, error);
    while (status == RTSS_OK && *result != SETTLED && rtssi_try_again(&patience));
    return status;
}

/* The flags hold their defaults for a moment at start-up, and are final once there is a heap. */
static rtss_status read_flags(rtssi_ghc_remote *r, rtss_error *error)
{
    unsigned char raw[RTSSI_GHC_FLAGS_SIZE];
    rtssi_range range = {r->program.flags_address, raw, sizeof raw};
    rtss_status status = rtssi_target_read(r->program.target, &range, 1, error);
    if (status != RTSS_OK)
        return status;
    r->flags = rtssi_ghc_decode_flags(r->program.flags_layout, raw);
    r->flags_are_final = true;
    return RTSS_OK;
}

static bool is_located(const rtssi_ghc_program *program, bool needs_heap)
{
    return program->flags_address && (!needs_heap || program->capabilities.count > 0);
}

/* The program may have built its heap after we took the snapshot of its mappings. */
static rtss_status locate_afresh(rtssi_ghc_program *program, bool needs_heap, rtss_error *error)
{
    rtssi_target *target = program->target;
    rtss_status status = rtssi_target_begin_search(target, *rtssi_target_log(target), error);
    return status == RTSS_OK ? rtssi_ghc_locate(program, needs_heap, error) : status;
}

static bool has_collected(const rtssi_ghc_program *program)
{
    uint32_t gcs = 0; /* It opens every layout. */
    return rtssi_target_peek(program->target, program->stats_address, &gcs, sizeof gcs) && gcs > 0;
}

/* A C program may call hs_init() at any time. Its first GC shows that it has. */
static void locate_late(rtssi_ghc_remote *r)
{
    if (r->searches_left == 0 || is_located(&r->program, true) || !has_collected(&r->program))
        return;
    r->searches_left--;
    locate_afresh(&r->program, true, NULL);
    rtssi_target_end_search(r->program.target);
}

static rtss_status remote_read(void *state, rtss_stats *stats, rtss_error *error)
{
    rtssi_ghc_remote *r = state;
    rtssi_ghc_storage_copy copy;
    quality result = NONSENSE;
    locate_late(r);
    /* The runtime frees its storage as it shuts down, and the statistics outlast that. */
    bool has_storage = read_patiently(r, &copy, stats, &result, NULL) == RTSS_OK;
    rtss_status status = has_storage ? RTSS_OK : read_patiently(r, NULL, stats, &result, error);
    if (status == RTSS_OK && !r->layout_is_settled)
        status = rtssi_ghc_check_layout(&r->program, &r->layout_is_settled, error);
    if (status == RTSS_OK && r->program.flags_address && !r->flags_are_final &&
        (stats->gcs > 0 || r->program.generations.address))
        status = read_flags(r, error);
    if (status != RTSS_OK)
        return status;
    if (result == NONSENSE)
        return RTSSI_FAIL(
            error, RTSS_ERR_BAD_DATA,
            "the statistics of process %d do not fit GHC's layout %s: if it was built "
            "with another, choose that with --ghc-layout (%s)",
            rtssi_target_identity(r->program.target)->pid, r->program.layout->name,
            rtssi_ghc_layout_names);

    bool exact = result == SETTLED && r->lock_address;
    RTSSI_SET(stats, consistency, exact ? RTSS_CONSISTENCY_EXACT : RTSS_CONSISTENCY_BEST_EFFORT);
    rtssi_ghc_derive_times(r->program.layout, RTSS_TIMES_AT_LAST_GC, stats);
    rtssi_ghc_derive(&r->program, r->flags, has_storage ? &copy : NULL, stats, &r->previous);
    return RTSS_OK;
}

static rtss_status locate(rtssi_ghc_remote *r, const rtssi_request *request, rtss_error *error)
{
    rtssi_ghc_program *program = &r->program;
    r->layout_is_settled = program->choice == RTSSI_GHC_KNOWN_RELEASE;
    r->lock_address = program->layout->has_lock ? program->anchors.lock : 0;
    bool needs_heap = !r->layout_is_settled || request->purpose != RTSSI_FOR_LISTING;
    rtss_status status = rtssi_ghc_locate(program, needs_heap, error);
    bool has_started = is_located(program, needs_heap);
    if (status == RTSS_OK && !has_started && has_collected(program)) {
        status = locate_afresh(program, needs_heap, error);
        has_started = program->flags_address != 0;
    }
    if (status != RTSS_OK)
        return status;
    if (!request->last_try && (!has_started || !program->stats_address))
        return RTSSI_NOT_YET;
    if (!program->stats_address)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "neither the code nor the data of process %d (%s) shows GHC's statistics "
                          "in layout %s: if it is a GHC program, try again after its first GC",
                          RTSSI_PID_AND_NAME(program->target), program->layout->name);
    return r->layout_is_settled ? RTSS_OK
                                : rtssi_ghc_check_layout(program, &r->layout_is_settled, error);
}

static rtss_status remote_open(rtssi_opening *opening, rtss_error *error)
{
    const rtssi_request *request = opening->request;
    rtssi_ghc_program program;
    rtss_status status =
        rtssi_ghc_identify(opening->target, request->options.ghc_layout, &program, error);
    if (status == RTSS_ERR_NO_STATS && program.choice == RTSSI_GHC_KNOWN_SERIES)
        return rtssi_ghc_refuse_series(&program, error);
    if (status != RTSS_OK)
        return status;
    rtssi_ghc_remote *r = opening->state = calloc(1, sizeof *r);
    if (!r)
        return RTSSI_FAIL_MEMORY(error);
    r->program = program;
    rtssi_stats_reset(&r->previous);
    (void)snprintf(opening->version, sizeof opening->version, "%s", program.anchors.version);

    status = locate(r, request, error);
    rtss_stats first;
    if (status == RTSS_OK && request->purpose != RTSSI_FOR_LISTING)
        status = remote_read(r, &first, error);
    if (status == RTSS_OK && program.choice == RTSSI_GHC_KNOWN_SERIES)
        RTSSI_NOTE(opening->target,
                   "GHC %s is newer than this rtsstats, so it is read with the layout of its "
                   "series, which %s",
                   program.anchors.version,
                   r->layout_is_settled ? "passed the checks" : "will be checked at its first GC");
    r->searches_left = request->purpose == RTSSI_FOR_LAST_STATE ? 0 : LATE_SEARCHES;
    return status;
}

static bool remote_glance(void *state, rtssi_glance *glance)
{
    rtssi_ghc_remote *r = state;
    locate_late(r);
    return rtssi_ghc_glance(&r->program, &r->glancer, glance);
}

static bool remote_has_shut_down(void *state)
{
    const rtssi_ghc_remote *r = state;
    return rtssi_ghc_has_shut_down(&r->program, &r->previous);
}

static void remote_close(void *state)
{
    rtssi_ghc_remote *r = state;
    if (r)
        rtssi_ghc_names_release(&r->names);
    rtssi_ghc_series_release(&r->series);
    free(r);
}

const rtssi_reader rtssi_ghc_process_reader = {
    .describes_gcs = true,
    /* Each read catches an exec or a stranger with the same pid. This is for a forked twin. */
    .trust_ns = RTSSI_MS,
    .open = remote_open,
    .read = remote_read,
    .glance = remote_glance,
    .has_shut_down = remote_has_shut_down,
    .close = remote_close,
};
