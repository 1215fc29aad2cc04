/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/mark.h"

#include <inttypes.h>

#include "runtimes/ghc/heap/owners.h"
#include "runtimes/ghc/threads/tso.h"
#include "table/table.h"

/* A guess at a running thread's pointers may lead to a dead object, whose own are stale. */
#define WILD_POINTERS_OF_A_RUNNING_THREAD 100

/* The low bits of a CAF's link, where the runtime keeps it for good, as GHCi does. */
#define CAF_IS_KEPT 3

static void queue_threads(rtssi_ghc_marker *m, uint64_t address, uint32_t *lowest_id)
{
    rtssi_ghc_object object;
    for (; rtssi_ghc_is_in_heap(m->copy->heap, address) && rtssi_ghc_can_go_on(m); m->budget--) {
        if (rtssi_ghc_object_at(m->copy, address, &object) != GHC_FOUND ||
            object.family != GHC_TSO || rtssi_ghc_size_of(m, &object) == 0) {
            m->finder.broken_stacks++;
            return;
        }
        rtssi_ghc_tso tso = rtssi_ghc_decode_tso(m->copy->heap->layout, object.words);
        if (!tso.is_finished) {
            *lowest_id = RTSSI_MIN(*lowest_id, tso.id);
            rtssi_ghc_follow(m, address, RTSSI_FIRST_STEP, false);
        }
        address = tso.global_link;
    }
}

static void queue_kept_cafs(rtssi_ghc_marker *m, const rtssi_ghc_statics *statics)
{
    for (uint64_t i = 0; i + GHC_CAF_SAVED_INFO < (statics->end - statics->start) / 8; i++) {
        const uint64_t *w = statics->words + i;
        if (!rtssi_ghc_is_in_heap(m->copy->heap, w[1]) || w[GHC_CAF_LINK] % 4 != CAF_IS_KEPT)
            continue;
        const rtssi_ghc_info *info = rtssi_ghc_info_at(&m->copy->heap->infos, w[0]);
        if (info && info->type == GHC_IND_STATIC)
            rtssi_ghc_follow(m, statics->start + 8 * i, RTSSI_FIRST_STEP, true);
    }
}

static void follow_weak_list(rtssi_ghc_marker *m, uint64_t address, uint32_t from)
{
    rtssi_ghc_object weak;
    for (; rtssi_ghc_object_at(m->copy, address, &weak) == GHC_FOUND &&
           weak.readable > GHC_WEAK_LINK && rtssi_ghc_can_go_on(m);
         m->budget--) {
        if (!weak.is_marked)
            rtssi_ghc_follow(m, address, from, false);
        rtssi_ghc_follow_all(m);
        address = weak.words[GHC_WEAK_LINK];
    }
}

/* For a census it does not matter which root finds an object. */
static void follow_in_any_order(rtssi_ghc_marker *m)
{
    do {
        rtssi_ghc_follow_all(m);
        rtssi_ghc_find_cafs(m);
        rtssi_ghc_addresses *roots = m->cafs.count > 0 ? &m->cafs : &m->threads;
        rtssi_ghc_object root;
        if (roots->count == 0)
            return;
        if (rtssi_ghc_object_at(m->copy, roots->items[--roots->count].address, &root) != GHC_FOUND)
            continue;
        uint64_t size = rtssi_ghc_size_of(m, &root);
        if (size > 0 && root.block) {
            rtssi_ghc_push_registers(m, root.address, RTSSI_FIRST_STEP);
            rtssi_ghc_claim(m, &root, size, RTSSI_FIRST_STEP);
        } else if (size > 0) {
            rtssi_ghc_push(m, rtssi_ghc_pointers_of(&m->finder, &root, size), RTSSI_FIRST_STEP);
        }
    } while (rtssi_ghc_can_go_on(m));
}

static void follow_new_roots(rtssi_ghc_marker *m, rtssi_ghc_owners *owners)
{
    if (m->ledger->wants_paths)
        rtssi_ghc_follow_owners(owners);
    else
        follow_in_any_order(m);
}

/* Returns the lowest id of a thread. */
static uint32_t mark_from_roots(rtssi_ghc_marker *m)
{
    const rtssi_ghc_heap *heap = m->copy->heap;
    uint32_t generations = heap->program->generations.count;
    uint32_t lowest_id = UINT32_MAX;
    uint32_t weak_root = rtssi_ghc_add_root(m->ledger, "weak pointer", 0);
    m->static_root = rtssi_ghc_add_root(m->ledger, "static data", 0);
    for (size_t i = 0; i < m->copy->statics_count && rtssi_ghc_can_go_on(m); i++)
        queue_kept_cafs(m, &m->copy->statics[i]);
    for (uint32_t i = 0; i < generations; i++)
        queue_threads(m, rtssi_ghc_heap_generation(heap, i).threads, &lowest_id);

    rtssi_ghc_pointers stable = {m->snapshot->stable.entries, m->snapshot->stable.count, true};
    rtssi_ghc_owners owners = {.marker = m, .cells = {.marker = m}};
    m->budget += (int64_t)stable.count;
    if (m->ledger->wants_paths)
        rtssi_ghc_follow_first_owners(&owners, stable);
    else
        rtssi_ghc_push(m, stable, RTSSI_FIRST_STEP);
    follow_new_roots(m, &owners);

    for (uint32_t i = 0; i < generations; i++)
        follow_weak_list(m, rtssi_ghc_heap_generation(heap, i).weak_pointers, weak_root);
    for (uint32_t i = 0; i < heap->program->capabilities.count; i++)
        follow_weak_list(m, m->snapshot->new_weak_pointers[i], weak_root);
    do {
        rtssi_ghc_follow_weak_values(m, weak_root);
        follow_new_roots(m, &owners);
    } while (m->weak_pointers.count > 0 && rtssi_ghc_can_go_on(m));
    rtssi_ghc_owners_finish(&owners);
    rtssi_ghc_tally_end_part(&m->ledger->tally);
    return lowest_id;
}

static const char *find_damage(const rtssi_ghc_marker *m)
{
    if (m->budget < 0)
        return "its objects overlap, or a list of the runtime's goes round in a circle";
    if (m->finder.broken_stacks > 0)
        return "its threads or their stacks do not parse";
    if (m->wild_pointers > m->snapshot->running.count * WILD_POINTERS_OF_A_RUNNING_THREAD)
        return "a live object has a pointer that leads to no object";
    return NULL;
}

rtss_status rtssi_ghc_mark(rtssi_ghc_snapshot *snapshot, rtssi_ghc_ledger *ledger,
                           const char **damage, rtss_error *error)
{
    const rtssi_ghc_copy *copy = &snapshot->copy;
    rtssi_ghc_marker m = {.snapshot = snapshot,
                          .copy = copy,
                          .ledger = ledger,
                          .finder = {.copy = copy, .running = &snapshot->running},
                          .budget = 4 * (int64_t)((copy->length + copy->statics_bytes) / 8)};
    for (size_t i = 0; i < copy->heap->infos.count; i++)
        copy->heap->infos.items[i].srt_is_visited = false;
    ledger->paths.shows_each_step = copy->heap->options->of != NULL;
    uint32_t lowest_id = mark_from_roots(&m);
    rtssi_ghc_marker_release(&m);

    rtssi_log_line(&copy->heap->log, RTSS_LOG_STEP,
                   "the mark found %" PRIu64 " bytes, %zu running threads and %" PRIu64
                   " wild pointers",
                   ledger->total_bytes, snapshot->running.count, m.wild_pointers);
    if (rtssi_is_cancelled(copy->heap->options))
        return RTSS_ERR_ABSENT;
    *damage = find_damage(&m);
    if (rtssi_ghc_marker_lacks_memory(&m))
        return RTSSI_FAIL_MEMORY(error);
    /* Info tables that were read after the target ended would be blank. */
    rtss_status status = rtssi_target_check(copy->heap->target, error);
    return status == RTSS_OK && rtssi_ghc_threads_are_hidden(copy->heap, lowest_id)
               ? RTSS_ERR_ABSENT
               : status;
}
