/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/owners.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/array.h"
#include "runtimes/ghc/threads/tso.h"

/* A thread that holds this much keeps its id, although others run the same code. */
#define LARGE_THREAD RTSSI_MIB
/* Past this many steps, a thread with a small stack joins its group before its size is known. */
#define MAX_STEPS_FOR_OWN_ROOTS 50000
/* Past this many frames, each further chunk of a stack counts as one, but for the outermost. */
#define MAX_FRAMES 4096

typedef struct rtssi_ghc_owner {
    rtssi_ghc_known_thread name; /* It opens with the id, which is the key to sort by. */
    uint64_t address, bytes;
    uint32_t label, root;
    bool is_bound, is_followed;
    bool is_named; /* By an earlier mark, or because it has no root of its own. */
} owner;

static int by_address(const void *left, const void *right)
{
    uint64_t a = ((const rtssi_ghc_address *)left)->address;
    uint64_t b = ((const rtssi_ghc_address *)right)->address;
    return (a > b) - (a < b);
}

static rtssi_ghc_frame frame_of_caf(const rtssi_ghc_copy *copy, uint64_t address)
{
    rtssi_ghc_object caf;
    if (rtssi_ghc_object_at(copy, address, &caf) != GHC_FOUND)
        return (rtssi_ghc_frame){0};
    return (rtssi_ghc_frame){.code = caf.words[GHC_CAF_SAVED_INFO],
                             .pointers = {caf.words + GHC_INDIRECTEE, 1, false}};
}

/* A CAF never changes, so what it holds outside cells is its own before any cell's. */
static void follow_cafs(rtssi_ghc_owners *o)
{
    rtssi_ghc_marker *m = o->marker;
    for (rtssi_ghc_find_cafs(m); m->cafs.count > 0 && rtssi_ghc_can_go_on(m);
         rtssi_ghc_find_cafs(m)) {
        qsort(m->cafs.items, m->cafs.count, sizeof *m->cafs.items, by_address);
        for (rtssi_ghc_address *caf = m->cafs.items; caf < m->cafs.items + m->cafs.count; caf++) {
            rtssi_ghc_frame frame = frame_of_caf(m->copy, caf->address);
            rtssi_label label = rtssi_ghc_traits_at(m->ledger, frame.code).label;
            caf->number =
                label.name ? rtssi_paths_root(&m->ledger->paths,
                                              (rtssi_label){.name = label.name, .code = label.code})
                           : rtssi_ghc_add_root(m->ledger, "top-level value", 0);
            frame.code = 0;
            rtssi_ghc_find_cells(&o->cells, caf->number, &frame, 1);
        }
        rtssi_ghc_claim_cells(&o->cells);
        while (m->cafs.count > 0) {
            rtssi_ghc_address caf = m->cafs.items[--m->cafs.count];
            rtssi_ghc_push(m, frame_of_caf(m->copy, caf.address).pointers, caf.number);
        }
        rtssi_ghc_follow_all(m);
    }
}

static uint32_t step_of_code(rtssi_ghc_ledger *ledger, uint32_t root, uint64_t code)
{
    rtssi_label label = rtssi_ghc_traits_at(ledger, code).label;
    label.is_silent = true;
    return label.code ? rtssi_paths_step(&ledger->paths, root, label, false) : root;
}

/*
 * A function in a cell, such as a callback, often refers to all that its maker has, and is soon
 * gone. So it is followed only after the root's own pointers.
 */
static void follow_frames(rtssi_ghc_owners *o, uint32_t root, const rtssi_ghc_frame *frames,
                          size_t count)
{
    rtssi_ghc_marker *m = o->marker;
    rtssi_ghc_find_cells(&o->cells, root, frames, count);
    rtssi_ghc_claim_cells(&o->cells);
    m->defers_functions = true;
    rtssi_ghc_follow_all(m);
    m->defers_functions = false;
    while (count-- > 0) {
        if (frames[count].pointers.count > 0)
            rtssi_ghc_push(m, frames[count].pointers,
                           step_of_code(m->ledger, root, frames[count].code));
        rtssi_ghc_follow_all(m);
    }
}

/* Boyer and Moore's vote, which finds the function that fills most of the frames if one does. */
static uint64_t repeating_code(rtssi_ghc_ledger *ledger, const rtssi_ghc_frame *frames,
                               size_t count)
{
    uint64_t address = 0;
    uint32_t leader = 0;
    int64_t lead = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t code = rtssi_ghc_traits_at(ledger, frames[i].code).label.code;
        if (!code)
            continue;
        lead += code == leader ? (int64_t)frames[i].words : -(int64_t)frames[i].words;
        if (lead < 0) {
            address = frames[i].code;
            leader = code;
            lead = -lead;
        }
    }
    return address;
}

/* The outermost frame of the program's own, or 0. */
static uint64_t outermost_code(rtssi_ghc_ledger *ledger, const rtssi_ghc_frame *frames,
                               size_t count)
{
    while (count-- > 0) {
        rtssi_ghc_traits traits = rtssi_ghc_traits_at(ledger, frames[count].code);
        if (traits.label.code && !traits.is_in_base)
            return frames[count].code;
    }
    return 0;
}

typedef struct stack {
    uint64_t bytes, chunks;
    rtssi_ghc_traits traits;
} stack;

/* Mark the chunks of a stack, and have the finder list their frames. */
static stack list_frames(rtssi_ghc_marker *m, uint64_t address)
{
    rtssi_ghc_pointer_finder *f = &m->finder;
    stack s = {0};
    rtssi_ghc_object chunk;
    f->frame_count = 0;
    f->lists_frames = true;
    for (uint64_t size; rtssi_ghc_object_at(m->copy, address, &chunk) == GHC_FOUND &&
                        chunk.family == GHC_STACK && chunk.block && !chunk.is_marked &&
                        (size = rtssi_ghc_size_of(m, &chunk)) > 0 && rtssi_ghc_can_go_on(m);
         address = f->next_chunk) {
        size_t first = f->frame_count;
        f->next_chunk = 0;
        m->budget -= (int64_t)size;
        rtssi_ghc_mark_as(m, &chunk, 0);
        rtssi_ghc_pointers all = rtssi_ghc_pointers_of(f, &chunk, size);
        s = (stack){s.bytes + 8 * size, s.chunks + 1, rtssi_ghc_traits_of(m->ledger, chunk.info)};
        if (f->next_chunk && f->frame_count > RTSSI_MAX(first, MAX_FRAMES)) {
            f->frames[first] = (rtssi_ghc_frame){
                repeating_code(m->ledger, f->frames + first, f->frame_count - first), size, all};
            f->frame_count = first + 1;
        }
    }
    f->lists_frames = false;
    f->broken_stacks += address != 0 && rtssi_ghc_object_at(m->copy, address, &chunk) == GHC_WILD;
    return s;
}

static uint32_t name_of(rtssi_ghc_ledger *ledger, const owner *thread, bool keeps_id)
{
    char name[RTSSI_GHC_MAX_LABEL + RTSSI_GHC_MAX_PLACE + 32];
    rtssi_texts *texts = &ledger->paths.texts;
    uint32_t code =
        keeps_id || thread->label ? 0 : rtssi_ghc_traits_at(ledger, thread->name.code).label.code;
    int length = keeps_id ? snprintf(name, sizeof name, "thread %" PRIu32, thread->name.id)
                          : snprintf(name, sizeof name, "threads");
    (void)snprintf(name + length, sizeof name - (size_t)length, "%s%s%s%s%s",
                   thread->label ? " \"" : "", rtssi_text_at(texts, thread->label),
                   thread->label ? "\"" : "", code ? " in " : "", rtssi_text_at(texts, code));
    return rtssi_texts_add(texts, name);
}

static uint32_t root_of(rtssi_ghc_owners *o, const owner *thread, uint64_t code)
{
    rtssi_ghc_ledger *ledger = o->marker->ledger;
    rtssi_label label = {.code = rtssi_ghc_traits_at(ledger, code).label.code};
    if (!thread->is_named || thread->name.keeps_id)
        return rtssi_paths_root(&ledger->paths, label);
    label.name = name_of(ledger, thread, false);
    uint32_t root = rtssi_index_find(&o->group_roots, label.name);
    if (root == RTSSI_NO_PLACE) {
        root = rtssi_paths_root(&ledger->paths, label);
        o->marker->lacks_memory |= !rtssi_index_add(&o->group_roots, label.name, root);
    }
    return root;
}

static const rtssi_ghc_known_thread *recall(const rtssi_ghc_series *series, uint32_t id)
{
    size_t count =
        rtssi_count_up_to(series->threads, series->thread_count, sizeof *series->threads, id);
    return count > 0 && series->threads[count - 1].id == id ? &series->threads[count - 1] : NULL;
}

static void charge_many(rtssi_ghc_ledger *ledger, uint32_t step, rtssi_ghc_traits traits,
                        uint64_t count, uint64_t bytes)
{
    ledger->total_bytes += bytes;
    if (traits.is_wanted && !ledger->paths.lacks_memory) {
        ledger->paths.steps[step].bytes += bytes;
        ledger->paths.steps[step].count += count;
    }
}

static void follow_thread(rtssi_ghc_owners *o, owner *thread)
{
    rtssi_ghc_marker *m = o->marker;
    rtssi_ghc_ledger *ledger = m->ledger;
    rtssi_ghc_object tso;
    thread->is_followed = true;
    if (rtssi_ghc_object_at(m->copy, thread->address, &tso) != GHC_FOUND || tso.family != GHC_TSO)
        return;
    uint64_t size = rtssi_ghc_size_of(m, &tso);
    if (size == 0)
        return;
    stack s = list_frames(m, tso.words[GHC_TSO_STACK]);
    const rtssi_ghc_frame *frames = m->finder.frames;
    size_t count = m->finder.frame_count;
    m->defers_functions = true;
    follow_cafs(o);

    const rtssi_ghc_known_thread *known = recall(ledger->heap->series, thread->name.id);
    uint64_t code = outermost_code(ledger, frames, count);
    thread->name = known ? *known : (rtssi_ghc_known_thread){thread->name.id, false, code};
    thread->is_named = known || (ledger->paths.count > MAX_STEPS_FOR_OWN_ROOTS &&
                                 s.bytes < LARGE_THREAD && !thread->is_bound);
    uint32_t root = thread->root = root_of(o, thread, code);
    uint64_t before = ledger->total_bytes;
    charge_many(ledger, root, rtssi_ghc_traits_of(ledger, tso.info), 1, 8 * size);
    if (s.chunks > 0) {
        uint32_t step = step_of_code(ledger, root, repeating_code(ledger, frames, count));
        charge_many(ledger, rtssi_paths_step(&ledger->paths, step, s.traits.label, false), s.traits,
                    s.chunks, s.bytes);
    }
    follow_frames(o, root, frames, count);
    rtssi_ghc_push_registers(m, tso.address, root);
    rtssi_ghc_push(m, rtssi_ghc_pointers_of(&m->finder, &tso, size), root);
    rtssi_ghc_follow_all(m);
    thread->bytes = ledger->total_bytes - before;
    ledger->transient_bytes += known ? 0 : thread->bytes;
}

static void take_new_threads(rtssi_ghc_owners *o)
{
    rtssi_ghc_marker *m = o->marker;
    if (!RTSSI_RESERVE(o->threads, o->thread_capacity, o->thread_count + m->threads.count)) {
        m->lacks_memory = true;
        return;
    }
    size_t first = o->thread_count;
    while (m->threads.count > 0) {
        rtssi_ghc_address listed = m->threads.items[--m->threads.count];
        rtssi_ghc_object object;
        if (rtssi_ghc_object_at(m->copy, listed.address, &object) != GHC_FOUND)
            continue;
        rtssi_ghc_tso tso = rtssi_ghc_decode_tso(m->copy->heap->layout, object.words);
        o->threads[o->thread_count++] = (owner){.name = {.id = tso.id},
                                                .address = listed.address,
                                                .label = listed.number,
                                                .is_bound = tso.is_bound};
    }
    if (o->thread_count > first)
        rtssi_sort_by_key(o->threads + first, o->thread_count - first, sizeof *o->threads);
}

void rtssi_ghc_follow_first_owners(rtssi_ghc_owners *owners, rtssi_ghc_pointers stable_pointers)
{
    rtssi_ghc_marker *m = owners->marker;
    take_new_threads(owners);
    size_t first = 0;
    while (first < owners->thread_count && !owners->threads[first].is_bound)
        first++;
    if (first < owners->thread_count)
        follow_thread(owners, &owners->threads[first]);
    m->defers_functions = true;
    follow_cafs(owners);
    follow_frames(owners, rtssi_ghc_add_root(m->ledger, "stable pointer", 0),
                  &(rtssi_ghc_frame){.pointers = stable_pointers}, 1);
    rtssi_ghc_follow_deferred(m);
}

void rtssi_ghc_follow_owners(rtssi_ghc_owners *owners)
{
    rtssi_ghc_marker *m = owners->marker;
    while (rtssi_ghc_can_go_on(m)) {
        follow_cafs(owners);
        rtssi_ghc_follow_deferred(m);
        take_new_threads(owners);
        if (owners->followed_count == owners->thread_count) {
            if (m->cafs.count + m->statics.count + m->finder.static_count == 0)
                return;
            continue;
        }
        owner *thread = &owners->threads[owners->followed_count++];
        if (!thread->is_followed)
            follow_thread(owners, thread);
        rtssi_ghc_follow_deferred(m);
    }
}

/* A thread keeps its id if it is large, or if no other runs its code. */
static void name_threads(rtssi_ghc_owners *o)
{
    rtssi_ghc_ledger *ledger = o->marker->ledger;
    rtssi_index first_of_group = {0};
    for (uint32_t i = 0; i < o->thread_count; i++) {
        owner *thread = &o->threads[i];
        uint32_t group = name_of(ledger, thread, false);
        uint32_t first = rtssi_index_find(&first_of_group, group);
        if (first == RTSSI_NO_PLACE)
            ledger->lacks_memory |= !rtssi_index_add(&first_of_group, group, i);
        else if (!o->threads[first].is_named)
            o->threads[first].name.keeps_id = false;
        if (!thread->is_named)
            thread->name.keeps_id = first == RTSSI_NO_PLACE;
    }
    rtssi_index_release(&first_of_group);
    for (owner *thread = o->threads; thread < o->threads + o->thread_count; thread++) {
        if (!thread->is_named && (thread->is_bound || thread->bytes >= LARGE_THREAD))
            thread->name.keeps_id = true;
        if (thread->root != RTSSI_FIRST_STEP)
            ledger->paths.steps[thread->root].label.name =
                name_of(ledger, thread, thread->name.keeps_id);
        ledger->threads[ledger->thread_count++] = thread->name;
    }
    rtssi_sort_by_key(ledger->threads, ledger->thread_count, sizeof *ledger->threads);
}

void rtssi_ghc_owners_finish(rtssi_ghc_owners *owners)
{
    rtssi_ghc_ledger *ledger = owners->marker->ledger;
    if (owners->thread_count > 0) {
        ledger->threads = calloc(owners->thread_count, sizeof *ledger->threads);
        ledger->lacks_memory |= !ledger->threads;
    }
    if (ledger->threads)
        name_threads(owners);
    free(owners->threads);
    rtssi_index_release(&owners->group_roots);
    rtssi_ghc_cells_release(&owners->cells);
}
