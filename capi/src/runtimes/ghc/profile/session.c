/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/profile/session.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/array.h"
#include "table/table.h"

#define DEFAULT_SPAN_NS (10 * RTSSI_SECOND)
#define READ_PERIOD_NS (10 * RTSSI_MS)
#define MAX_KNOWN_FRAMES 30000 /* Then they are named anew. */
#define ROOM_FOR_STACKS (16 * RTSSI_MIB)
#define LEAST_ROOM_FOR_STACKS (RTSSI_MIB / 2)

rtss_status rtssi_ghc_session_begin(rtssi_ghc_session *s, rtss_source *source, rtssi_ghc_heap *heap,
                                    rtss_error *error)
{
    *s = (rtssi_ghc_session){
        .source = source,
        .heap = heap,
        .profile = {.room = rtssi_target_has_room(2 * ROOM_FOR_STACKS) ? ROOM_FOR_STACKS
                                                                       : LEAST_ROOM_FOR_STACKS},
        .start_ns = rtssi_clock(CLOCK_MONOTONIC),
        .span_ns = heap->options->span_ns ? heap->options->span_ns : DEFAULT_SPAN_NS,
        .first = RTSS_STATS_INIT};
    if (!rtssi_target_identity(heap->target)->is_running)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "a core file has nothing to profile: give the pid of a running process");
    rtssi_endings_defer(&s->endings);
    rtss_status status = rtss_read(source, &s->first, error);
    s->last = s->first;
    return status;
}

/* A sample also brings the list of capabilities up to date. */
static void read_stats(rtssi_ghc_session *s)
{
    rtss_stats stats = RTSS_STATS_INIT;
    rtss_status status = rtss_read(s->source, &stats, NULL);
    s->has_ended = status == RTSS_ERR_NO_PROCESS;
    if (status == RTSS_OK)
        s->last = stats;
}

bool rtssi_ghc_session_wait(rtssi_ghc_session *s, int64_t ns)
{
    int64_t left_ns = s->span_ns - (rtssi_clock(CLOCK_MONOTONIC) - s->start_ns);
    s->was_interrupted = !rtssi_endings_wait(&s->endings, RTSSI_MIN(ns, left_ns)) ||
                         rtssi_is_cancelled(s->heap->options);
    int64_t elapsed_ns = rtssi_clock(CLOCK_MONOTONIC) - s->start_ns;
    bool is_over = s->was_interrupted || elapsed_ns >= s->span_ns;
    if (elapsed_ns / RTSSI_SECOND > s->read_ns / RTSSI_SECOND)
        rtssi_log_line(&s->heap->log, RTSS_LOG_PROGRESS, "%" PRIu64 " samples in %" PRId64 " s",
                       s->profile.samples, elapsed_ns / RTSSI_SECOND);
    if (is_over || elapsed_ns / READ_PERIOD_NS > s->read_ns / READ_PERIOD_NS) {
        read_stats(s);
        s->read_ns = elapsed_ns;
    }
    if (!is_over && !s->has_ended)
        return true;
    s->span_ns = elapsed_ns;
    return false;
}

rtss_status rtssi_ghc_session_fill(rtssi_ghc_session *s, const uint64_t *bytes, rtss_table *table,
                                   rtss_error *error)
{
    rtssi_table_set(table, "span_ns", (uint64_t)s->span_ns);
    if (s->was_interrupted)
        rtssi_table_note(table, "The profile was ended before the time was up.");
    else if (s->has_ended && s->heap->options->span_ns != INT64_MAX)
        rtssi_table_note(table, "The process ended before the time was up.");
    rtssi_profile_fill(&s->profile, bytes, table);
    rtssi_ghc_names_note(s->heap->names, table);
    return s->profile.texts.lacks_memory ? RTSSI_FAIL_MEMORY(error) : RTSS_OK;
}

void rtssi_ghc_session_release(rtssi_ghc_session *s)
{
    rtssi_profile_release(&s->profile);
    rtssi_index_release(&s->frame_index);
    free(s->frames);
    rtssi_endings_restore(&s->endings);
}

static rtssi_ghc_frame name_frame(rtssi_ghc_session *s, uint64_t address)
{
    const rtssi_module *module = rtssi_map_module_at(rtssi_target_map(s->heap->target), address);
    rtssi_ghc_place place = {.language = GHC_IN_C};
    if (module)
        rtssi_ghc_place_of(s->heap->names, address, &place);
    char label[RTSSI_GHC_MAX_PLACE];
    char text[2 * RTSSI_GHC_MAX_PLACE];
    const char *name = place.function[0]               ? place.function
                       : module && !module->is_program ? module->file_name
                                                       : "";
    rtssi_ghc_place_label(&place, false, label);
    if (place.language != GHC_IN_HASKELL) /* The version of a symbol follows an @. */
        (void)snprintf(text, sizeof text, "[%s%s%.*s]",
                       place.language == GHC_IN_C ? "C" : "runtime", *name ? ": " : "",
                       (int)strcspn(name, "@"), name);
    else if (!place.function[0] && place.user[0])
        (void)snprintf(text, sizeof text, "%s (used by %s)", label, place.user);
    else
        (void)snprintf(text, sizeof text, "%s", label);
    return (rtssi_ghc_frame){rtssi_texts_add(&s->profile.texts, text),
                             place.language == GHC_IN_HASKELL, place.is_guess};
}

rtssi_ghc_frame rtssi_ghc_frame_at(rtssi_ghc_session *s, uint64_t address)
{
    uint32_t known = rtssi_index_find(&s->frame_index, address);
    if (known != RTSSI_NO_PLACE)
        return s->frames[known];
    rtssi_ghc_frame frame = name_frame(s, address);
    if (s->frame_count == MAX_KNOWN_FRAMES) {
        rtssi_index_release(&s->frame_index);
        s->frame_count = 0;
    }
    if (RTSSI_RESERVE(s->frames, s->frame_capacity, s->frame_count + 1) &&
        rtssi_index_add(&s->frame_index, address, (uint32_t)s->frame_count))
        s->frames[s->frame_count++] = frame;
    else
        s->profile.texts.lacks_memory = true;
    return frame;
}
