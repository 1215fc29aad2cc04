/* SPDX-License-Identifier: BSD-3-Clause */
/* The reader of a running Poly/ML process. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtimes/polyml/decode.h"
#include "runtimes/polyml/find.h"
#include "runtimes/polyml/readers.h"
#include "target/live.h"

/* The statistics fill a quarter of this. */
#define READ_SIZE 4096

typedef struct snapshot {
    size_t length;
    unsigned char bytes[READ_SIZE];
} snapshot;

typedef struct remote {
    rtssi_target *target;
    int file; /* Read and never mapped: if someone truncates it, a mapping raises SIGBUS. */
    snapshot seen;
    bool seen_is_settled; /* Then `previous` stands for as long as the file is unchanged. */
    rtss_stats previous;
    rtss_stats settled; /* The last sample whose sizes were whole. */
} remote;

/* At the end of a GC, the main thread zeroes these and adds them up again. */
static const uint16_t summed_sizes[] = {
    offsetof(rtss_stats, heap_free_last_gc_bytes),
    offsetof(rtss_stats, heap_free_last_major_gc_bytes),
    offsetof(rtss_stats, nursery_bytes),
    offsetof(rtss_stats, nursery_free_bytes),
};

/* Read the file into r->seen, and say whether that was already its content. */
static rtss_status look(remote *r, bool *unchanged, rtss_error *error)
{
    snapshot now;
    ssize_t length = pread(r->file, now.bytes, sizeof now.bytes, 0);
    if (length < 0)
        return rtssi_target_fail(r->target, errno, "read the statistics file", error);
    now.length = (size_t)length;
    *unchanged = now.length == r->seen.length && memcmp(now.bytes, r->seen.bytes, now.length) == 0;
    if (!*unchanged) {
        r->seen = now;
        r->seen_is_settled = false;
    }
    return RTSS_OK;
}

static bool same_sizes(const rtss_stats *a, const rtss_stats *b)
{
    for (size_t i = 0; i < RTSSI_COUNT(summed_sizes); i++)
        if (rtssi_get(a, summed_sizes[i]) != rtssi_get(b, summed_sizes[i]))
            return false;
    return a->gcs == b->gcs && RTSS_HAS(b, gcs);
}

static bool is_between_gcs(const rtss_stats *stats)
{
    return RTSS_HAS(stats, gc_state) && stats->gc_state == RTSS_GC_STATE_MUTATOR;
}

/* Before 5.8.2 there is no gc_state. But a main thread that is asleep is not adding. */
static bool sizes_are_whole(const remote *r, const rtss_stats *stats)
{
    return is_between_gcs(stats) || same_sizes(stats, &r->settled) ||
           rtssi_target_is_asleep(r->target);
}

/*
 * A GC is counted as it starts. So sizes from one count earlier are still the latest whole ones,
 * but only if that GC had ended: the main thread also sleeps while others collect for it.
 */
static void withhold_sizes(const remote *r, rtss_stats *stats)
{
    bool are_latest = stats->gcs - r->settled.gcs <= (is_between_gcs(&r->settled) ? 1 : 0);
    for (size_t i = 0; i < RTSSI_COUNT(summed_sizes); i++) {
        if (are_latest && rtssi_has(&r->settled, summed_sizes[i]))
            rtssi_set(stats, summed_sizes[i], rtssi_get(&r->settled, summed_sizes[i]));
        else
            rtssi_clear(stats, summed_sizes[i]);
    }
}

static rtss_status remote_read(void *state, rtss_stats *stats, rtss_error *error)
{
    remote *r = state;
    bool unchanged = false;
    rtss_status status = look(r, &unchanged, error);
    if (status == RTSS_OK && r->seen_is_settled) {
        *stats = r->previous;
        return RTSS_OK;
    }

    /* Values are written a byte at a time. Two equal reads make a torn one rare, no more. */
    rtssi_patience patience = {0};
    bool whole = false;
    while (status == RTSS_OK) {
        rtssi_polyml_fault fault = rtssi_polyml_decode(r->seen.bytes, r->seen.length, stats);
        if (fault.what)
            return RTSSI_FAIL(
                error, RTSS_ERR_BAD_DATA,
                "the statistics file of process %d cannot be read at byte %zu, as %s: "
                "restart the process, and let nothing else write to that file",
                rtssi_target_identity(r->target)->pid, fault.offset, fault.what);
        whole = sizes_are_whole(r, stats);
        status = look(r, &unchanged, error);
        if (unchanged)
            break;
        whole = false;
        if (!rtssi_try_again(&patience))
            break;
    }
    if (status != RTSS_OK)
        return status;

    if (whole)
        r->settled = *stats;
    else
        withhold_sizes(r, stats);
    rtssi_stats_hold(stats, &r->previous);
    r->previous = *stats;
    r->seen_is_settled = whole;
    return RTSS_OK;
}

static rtss_status remote_open(rtssi_opening *opening, rtss_error *error)
{
    const rtssi_request *request = opening->request;
    remote *r = opening->state = calloc(1, sizeof *r);
    if (!r)
        return RTSSI_FAIL_MEMORY(error);
    rtssi_polyml_found found;
    rtss_status status = rtssi_polyml_find(opening->target, &found, error);
    r->target = opening->target;
    r->file = found.file;
    if (status != RTSS_OK || !found.is_there)
        return status != RTSS_OK ? status : RTSSI_NOT_HERE;
    if (r->file < 0 && !request->last_try)
        return RTSSI_NOT_YET;
    if (r->file < 0)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "process %d (%s) is Poly/ML but exports no statistics: start it with "
                          "--exportstats, and let it write to $POLYSTATSDIR or ~/.polyml",
                          RTSSI_PID_AND_NAME(r->target));

    (void)snprintf(opening->version, sizeof opening->version, "%s", found.version);
    rtssi_stats_reset(&r->previous);
    rtssi_stats_reset(&r->settled);
    if (request->purpose == RTSSI_FOR_LISTING)
        return RTSS_OK;
    rtss_stats first;
    status = remote_read(r, &first, error);
    /* At start-up the entries appear one by one, and this is the last. */
    if (status == RTSS_OK && !RTSS_HAS(&first, user_counter_7) && !request->last_try)
        return RTSSI_NOT_YET;
    return status;
}

static void remote_close(void *state)
{
    remote *r = state;
    if (r->file >= 0)
        close(r->file);
    free(r);
}

const rtssi_reader rtssi_polyml_process_reader = {
    /* A killed process leaves its file behind, so only a check of the process shows that. */
    .trust_ns = RTSSI_MS,
    .open = remote_open,
    .read = remote_read,
    .close = remote_close,
};
