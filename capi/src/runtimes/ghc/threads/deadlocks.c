/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/threads/deadlocks.h"

#include <stdlib.h>

#define SECOND_LOOK_NS (50 * RTSSI_MS)
#define SEVERAL 0

/* An MVar has no owner. But if just one thread has a claim to it, that is the one to fill it. */
static bool find_holders(rtssi_ghc_survey *s)
{
    const rtssi_ghc_thread_reader *r = s->reader;
    rtssi_index holders = {0};
    bool has_memory = true;
    for (size_t i = 0; i < r->claim_count && has_memory; i++) {
        uint32_t known = rtssi_index_find(&holders, r->claims[i].mvar);
        if (known == RTSSI_NO_PLACE)
            has_memory = rtssi_index_add(&holders, r->claims[i].mvar, r->claims[i].id);
        else if (known != r->claims[i].id)
            rtssi_index_slot_for(&holders, r->claims[i].mvar)->place = SEVERAL;
    }
    for (size_t i = 0; i < s->count; i++) {
        rtssi_ghc_thread *t = &s->threads[i];
        uint32_t holder = rtssi_index_find(&holders, t->object);
        if ((t->wait == GHC_WAITS_TO_TAKE || t->wait == GHC_WAITS_TO_READ) &&
            holder != RTSSI_NO_PLACE)
            t->holder = holder;
    }
    rtssi_index_release(&holders);
    return has_memory;
}

/* A timeout will end a wait, so a thread that has one is in no deadlock. */
static rtssi_ghc_thread *awaited_by(const rtssi_ghc_survey *s, const rtssi_ghc_thread *thread)
{
    return thread->holder && !thread->due_ns ? rtssi_ghc_thread_with_id(s, thread->holder) : NULL;
}

/* Each thread waits for one other at most, so a walk that meets its own trail has found a cycle. */
static bool mark_cycles(rtssi_ghc_survey *s, size_t *count)
{
    size_t *trails = calloc(s->count + 1, sizeof *trails);
    *count = 0;
    for (size_t i = 0; trails && i < s->count; i++) {
        rtssi_ghc_thread *t = &s->threads[i];
        for (; t && !trails[t - s->threads]; t = awaited_by(s, t))
            trails[t - s->threads] = i + 1;
        for (; t && trails[t - s->threads] == i + 1 && !t->is_deadlocked; t = awaited_by(s, t)) {
            t->is_deadlocked = true;
            ++*count;
        }
    }
    bool had_memory = trails != NULL;
    free(trails);
    return had_memory;
}

static rtss_status take(rtssi_ghc_survey *s, size_t *deadlocked, rtss_error *error)
{
    rtss_status status = rtssi_ghc_take_survey(s, error);
    return status == RTSS_OK && !(find_holders(s) && mark_cycles(s, deadlocked))
               ? RTSSI_FAIL_MEMORY(error)
               : status;
}

static void unmark_cycle(const rtssi_ghc_survey *s, rtssi_ghc_thread *t)
{
    for (; t && t->is_deadlocked; t = awaited_by(s, t))
        t->is_deadlocked = false;
}

rtss_status rtssi_ghc_survey_with_holders(rtssi_ghc_survey *s, rtss_error *error)
{
    size_t deadlocked = 0;
    rtss_status status = take(s, &deadlocked, error);
    if (status != RTSS_OK || deadlocked == 0 ||
        !rtssi_target_identity(s->reader->view.heap->target)->is_running)
        return status;
    rtssi_ghc_survey first = *s;
    *s = (rtssi_ghc_survey){.reader = first.reader};
    rtssi_nap(SECOND_LOOK_NS);
    status = take(s, &deadlocked, error);
    for (size_t i = 0; i < s->count && status == RTSS_OK; i++) {
        rtssi_ghc_thread *now = &s->threads[i];
        const rtssi_ghc_thread *then =
            now->is_deadlocked ? rtssi_ghc_thread_with_id(&first, now->id) : NULL;
        if (!then || !then->is_deadlocked || then->holder != now->holder ||
            then->frames != now->frames)
            unmark_cycle(s, now);
    }
    free(first.threads);
    return status;
}
