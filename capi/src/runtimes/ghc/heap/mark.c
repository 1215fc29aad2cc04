/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A depth-first search. Threads and static closures are roots wherever they are met, so each waits
 * in a queue until the search from the root before it is over.
 */
#include "runtimes/ghc/heap/mark.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/array.h"
#include "runtimes/ghc/code/subjects.h"
#include "runtimes/ghc/heap/pointers.h"
#include "runtimes/ghc/heap/scan.h"
#include "table/table.h"

#define ROOT 0
#define MAX_RUN ((UINT32_C(1) << 31) - 1)
/* A guess at a running thread's pointers may lead to a dead object, whose own pointers are stale.
 */
#define WILD_POINTERS_OF_A_RUNNING_THREAD 100
#define PROGRESS_BYTES (64 * RTSSI_MIB)

/* The low bits of a CAF's link, where the runtime keeps it for good, as GHCi does. */
#define CAF_IS_KEPT 3

/* Pointers that are still to be followed. */
typedef struct run {
    const uint64_t *next;
    uint32_t count : 31, are_guesses : 1;
    uint32_t from;
} run;

typedef struct list {
    uint64_t *items;
    size_t count, capacity;
} list;

/* A weak pointer keeps its value and its finalizer only once its key is known to be live. */
typedef struct waiting_weak {
    uint64_t address;
    uint32_t next; /* The place of another with the same key. */
} waiting_weak;

typedef struct marker {
    rtssi_ghc_snapshot *snapshot;
    const rtssi_ghc_copy *copy;
    rtssi_ghc_marks *marks;
    rtssi_ghc_pointer_finder finder;
    run *runs;
    size_t run_count, run_capacity;
    list roots, weak_pointers; /* Addresses. The keys of the latter are still to be looked at. */
    waiting_weak *waiting;
    size_t waiting_count, waiting_capacity;
    rtssi_index waiting_by_key;
    uint32_t node_count, lowest_thread_id;
    uint64_t wild_pointers, marked_bytes;
    int64_t budget; /* Objects that overlap could make us follow more pointers than there are. */
    bool lacks_memory;
} marker;

static void add_to(marker *m, list *l, uint64_t address)
{
    if (RTSSI_RESERVE(l->items, l->capacity, l->count + 1))
        l->items[l->count++] = address;
    else
        m->lacks_memory = true;
}

static void push(marker *m, rtssi_ghc_pointers pointers, uint32_t from)
{
    m->budget -= (int64_t)pointers.count;
    for (uint64_t done = 0; done < pointers.count && !m->lacks_memory; done += MAX_RUN) {
        m->lacks_memory = !RTSSI_RESERVE(m->runs, m->run_capacity, m->run_count + 1);
        if (!m->lacks_memory)
            m->runs[m->run_count++] =
                (run){pointers.words + done,
                      (uint32_t)RTSSI_MIN(pointers.count - done, MAX_RUN) & MAX_RUN,
                      pointers.are_guesses, from};
    }
}

static uint32_t add_node(marker *m, uint32_t parent, uint32_t kind, uint64_t bytes)
{
    if (!m->marks->wants_graph)
        return ROOT;
    m->lacks_memory |= !rtssi_graph_add_node(&m->marks->graph, (rtssi_node){parent, kind, bytes});
    return m->node_count++;
}

/* In words; 0 if the object cannot be, or if the copy lacks a part that may hold pointers. */
static uint64_t size_of(const marker *m, const rtssi_ghc_object *object)
{
    const rtssi_ghc_info *info = rtssi_ghc_info_of(m->copy, object);
    uint64_t size = rtssi_ghc_size(info, object->words, object->readable);
    if (object->family == GHC_COMPACT_NFDATA)
        size = object->words[GHC_COMPACT_SIZE];
    if (object->family == GHC_ARR_WORDS || object->family == GHC_COMPACT_NFDATA)
        return size <= (m->copy->heap->end - m->copy->heap->start) / 8 ? size : 0;
    if (object->family == GHC_WHITEHOLE)
        size = GHC_MVAR_WORDS;
    else if (!object->block && size == 0)
        size = object->family == GHC_FUN_STATIC ? 1 + (uint64_t)rtssi_ghc_pointer_count(info)
               : object->family == GHC_THUNK_STATIC || object->family == GHC_IND_STATIC
                   ? GHC_CAF_SAVED_INFO + 1
                   : 0;
    return size <= object->readable ? size : 0;
}

/* A pinned block is kept whole by any of its objects, so the first of them bears its size. */
static uint64_t count_pinned(marker *m, const rtssi_ghc_object *object, uint64_t size)
{
    uint64_t bytes = 0;
    if (!(*object->block & GHC_BLOCK_IS_COUNTED)) {
        size_t block = rtssi_ghc_block_at(object->address);
        const unsigned char *descriptor = object->block - block + block * GHC_DESCRIPTOR_SIZE;
        bytes = rtssi_ghc_group_of(m->copy->heap, descriptor,
                                   object->address / GHC_BLOCK_SIZE * GHC_BLOCK_SIZE)
                    .used;
    }
    *object->block |= GHC_BLOCK_IS_COUNTED;
    m->marks->tally.payload_bytes += 8 * size;
    rtssi_ghc_tally_add(&m->marks->tally, GHC_PINNED_LINE, 1, bytes);
    return bytes;
}

/* Returns the bytes that it takes in the heap. */
static uint64_t count(marker *m, const rtssi_ghc_object *object, uint64_t size)
{
    unsigned space = *object->block & GHC_SPACE_MASK;
    if (space == GHC_PINNED && !rtssi_ghc_is_large_size(size))
        return count_pinned(m, object, size);
    size_t line = space == GHC_COMPACT
                      ? GHC_COMPACT_LINE
                      : rtssi_ghc_line_of(&m->copy->heap->infos, rtssi_ghc_info_of(m->copy, object),
                                          space == GHC_LARGE || space == GHC_PINNED);
    rtssi_ghc_tally_add(&m->marks->tally, line, 1, 8 * size);
    return 8 * size;
}

static void wake_weak_pointers(marker *m, uint64_t key)
{
    for (uint32_t i = rtssi_index_find(&m->waiting_by_key, key); i != RTSSI_NO_PLACE;
         i = m->waiting[i].next)
        add_to(m, &m->weak_pointers, m->waiting[i].address);
}

static void count_and_follow(marker *m, const rtssi_ghc_object *object, uint64_t size,
                             uint32_t from, uint32_t kind)
{
    uint64_t bytes = count(m, object, size);
    if ((m->marked_bytes + bytes) / PROGRESS_BYTES != m->marked_bytes / PROGRESS_BYTES)
        rtssi_log_line(&m->copy->heap->log, RTSS_LOG_PROGRESS, "found %" PRIu64 " MiB of live data",
                       (m->marked_bytes + bytes) / RTSSI_MIB);
    m->marked_bytes += bytes;
    uint32_t node = add_node(m, from, kind, bytes);
    rtssi_ghc_set_mark(object, node);
    m->budget -= object->family == GHC_STACK || object->family == GHC_AP_STACK ||
                         object->family == GHC_CONTINUATION
                     ? (int64_t)size
                     : 0;
    push(m, rtssi_ghc_pointers_of(&m->finder, object, size), node);
    wake_weak_pointers(m, object->address);
    if (object->family == GHC_WEAK && size > GHC_WEAK_LINK)
        add_to(m, &m->weak_pointers, object->address);
}

static void follow(marker *m, uint64_t pointer, uint32_t from, bool is_guess)
{
    rtssi_ghc_object object;
    rtssi_ghc_finding finding = rtssi_ghc_resolve(m->copy, pointer, &object);
    if (finding == GHC_FOUND && object.is_marked) {
        uint32_t node = rtssi_ghc_node_of(&object);
        bool is_root = !object.block || object.family == GHC_TSO;
        if (!is_root && node != ROOT && node < m->node_count)
            m->lacks_memory |= !rtssi_graph_add_edge(&m->marks->graph, from, node);
        return;
    }
    uint64_t size = finding == GHC_FOUND ? size_of(m, &object) : 0;
    if (size == 0) {
        m->wild_pointers += finding != GHC_ELSEWHERE && !is_guess;
    } else if (!object.block || object.family == GHC_TSO) {
        rtssi_ghc_set_mark(&object, ROOT);
        add_to(m, &m->roots, object.address);
    } else {
        const rtssi_ghc_info *info = rtssi_ghc_info_of(m->copy, &object);
        if (info->is_ready_made) {
            rtssi_ghc_memory memory = rtssi_ghc_memory_of(m->copy);
            info = rtssi_ghc_info_with_subject(&memory, info, object.words);
            object.info = (uint32_t)(info - memory.infos->items);
        }
        count_and_follow(m, &object, size, from, object.info);
    }
}

static bool can_go_on(const marker *m)
{
    return m->budget >= 0 && !rtssi_is_cancelled(m->copy->heap->options) && !m->lacks_memory &&
           !m->finder.lacks_memory;
}

static void follow_runs(marker *m)
{
    while (m->run_count > 0 && can_go_on(m)) {
        run *top = &m->runs[m->run_count - 1];
        run taken = *top;
        top->next++;
        top->count--;
        m->run_count -= top->count == 0;
        follow(m, *taken.next, taken.from, taken.are_guesses);
    }
}

static char *copy_label(const marker *m, uint64_t pointer)
{
    rtssi_ghc_object label;
    if (rtssi_ghc_object_at(m->copy, pointer, &label) != GHC_FOUND || label.family != GHC_ARR_WORDS)
        return NULL;
    uint64_t length = RTSSI_MIN(RTSSI_MIN(label.words[1], RTSSI_GHC_MAX_LABEL),
                                8 * (label.readable - GHC_BYTES_PAYLOAD));
    return strndup((const char *)(label.words + GHC_BYTES_PAYLOAD), (size_t)length);
}

static void start_at_thread(marker *m, const rtssi_ghc_object *object, uint64_t size)
{
    rtssi_ghc_marks *marks = m->marks;
    rtssi_ghc_tso tso = rtssi_ghc_decode_tso(m->copy->heap->layout, object->words);
    uint32_t kind = GHC_FIRST_THREAD_NODE + (uint32_t)marks->thread_count;
    if (marks->wants_graph) {
        if (!RTSSI_RESERVE(marks->threads, marks->thread_capacity, marks->thread_count + 1)) {
            m->lacks_memory = true;
            return;
        }
        marks->threads[marks->thread_count++] =
            (rtssi_ghc_live_thread){tso.id, copy_label(m, tso.label)};
    }
    const rtssi_ghc_running *running = &m->snapshot->running;
    for (size_t i = 0; i < running->count; i++) {
        const rtssi_registers *registers = &running->threads[i].registers;
        if (running->threads[i].tso == object->address)
            push(m, (rtssi_ghc_pointers){registers->words, registers->count, true}, m->node_count);
    }
    count_and_follow(m, object, size, ROOT, kind);
}

/* Of the static closures, only a CAF that has been evaluated leads into the heap. */
static void start_at_static(marker *m, const rtssi_ghc_object *object, uint64_t size)
{
    uint32_t node = ROOT;
    if (object->family == GHC_IND_STATIC) {
        rtssi_ghc_infos *infos = &m->copy->heap->infos;
        const rtssi_ghc_info *code = rtssi_ghc_info_at(infos, object->words[GHC_CAF_SAVED_INFO]);
        node = add_node(m, ROOT, code ? (uint32_t)(code - infos->items) : object->info, 0);
    }
    push(m, rtssi_ghc_pointers_of(&m->finder, object, size), node);
}

static void follow_all(marker *m)
{
    follow_runs(m);
    while (m->roots.count + m->finder.static_count > 0 && can_go_on(m)) {
        rtssi_ghc_object object;
        if (m->finder.static_count > 0) {
            follow(m, m->finder.statics[--m->finder.static_count], ROOT, true);
        } else if (rtssi_ghc_object_at(m->copy, m->roots.items[--m->roots.count], &object) ==
                   GHC_FOUND) {
            uint64_t size = size_of(m, &object);
            if (size > 0 && !object.block)
                start_at_static(m, &object, size);
            else if (size > 0 && object.family == GHC_TSO)
                start_at_thread(m, &object, size);
        }
        follow_runs(m);
    }
}

/* The oldest threads are queued last, so the search starts at them, and shared data gets their
 * name. */
static void queue_threads(marker *m, uint64_t address)
{
    rtssi_ghc_object object;
    for (; rtssi_ghc_is_in_heap(m->copy->heap, address) && can_go_on(m); m->budget--) {
        if (rtssi_ghc_object_at(m->copy, address, &object) != GHC_FOUND ||
            object.family != GHC_TSO || size_of(m, &object) == 0) {
            m->finder.broken_stacks++;
            return;
        }
        rtssi_ghc_tso tso = rtssi_ghc_decode_tso(m->copy->heap->layout, object.words);
        if (!tso.is_finished) {
            m->lowest_thread_id = RTSSI_MIN(m->lowest_thread_id, tso.id);
            follow(m, address, ROOT, false);
        }
        address = tso.global_link;
    }
}

static void queue_kept_cafs(marker *m, const rtssi_ghc_statics *statics)
{
    for (uint64_t i = 0; i + GHC_CAF_SAVED_INFO < (statics->end - statics->start) / 8; i++) {
        const uint64_t *w = statics->words + i;
        if (!rtssi_ghc_is_in_heap(m->copy->heap, w[1]) || w[GHC_CAF_LINK] % 4 != CAF_IS_KEPT)
            continue;
        const rtssi_ghc_info *info = rtssi_ghc_info_at(&m->copy->heap->infos, w[0]);
        if (info && info->type == GHC_IND_STATIC)
            follow(m, statics->start + 8 * i, ROOT, true);
    }
}

static void follow_weak_list(marker *m, uint64_t address, uint32_t node)
{
    rtssi_ghc_object weak;
    for (; rtssi_ghc_object_at(m->copy, address, &weak) == GHC_FOUND &&
           weak.readable > GHC_WEAK_LINK && can_go_on(m);
         m->budget--) {
        if (!weak.is_marked)
            follow(m, address, node, false);
        follow_runs(m);
        address = weak.words[GHC_WEAK_LINK];
    }
}

static void wait_for_key(marker *m, uint64_t weak, uint64_t key)
{
    uint32_t place = (uint32_t)m->waiting_count;
    uint32_t first = rtssi_index_find(&m->waiting_by_key, key);
    if (!RTSSI_RESERVE(m->waiting, m->waiting_capacity, m->waiting_count + 1) ||
        (first == RTSSI_NO_PLACE && !rtssi_index_add(&m->waiting_by_key, key, place))) {
        m->lacks_memory = true;
        return;
    }
    m->waiting[m->waiting_count++] = (waiting_weak){weak, RTSSI_NO_PLACE};
    if (first != RTSSI_NO_PLACE) {
        m->waiting[place].next = m->waiting[first].next;
        m->waiting[first].next = place;
    }
}

static void follow_weak_values(marker *m, uint32_t node)
{
    for (; m->weak_pointers.count > 0 && can_go_on(m); m->budget--) {
        rtssi_ghc_object weak;
        rtssi_ghc_object key;
        if (rtssi_ghc_object_at(m->copy, m->weak_pointers.items[--m->weak_pointers.count], &weak) !=
            GHC_FOUND)
            continue;
        if (rtssi_ghc_resolve(m->copy, weak.words[GHC_WEAK_KEY], &key) == GHC_FOUND && key.block &&
            !key.is_marked) {
            wait_for_key(m, weak.address, key.address);
            continue;
        }
        push(m, (rtssi_ghc_pointers){weak.words + GHC_WEAK_VALUE, 2, false}, node);
        follow_runs(m);
    }
}

static void mark_from_roots(marker *m)
{
    const rtssi_ghc_heap *heap = m->copy->heap;
    uint32_t generations = heap->program->generations.count;
    add_node(m, ROOT, 0, 0);
    for (size_t i = 0; i < m->copy->statics_count; i++)
        queue_kept_cafs(m, &m->copy->statics[i]);
    for (uint32_t i = 0; i < generations; i++)
        queue_threads(m, rtssi_ghc_heap_generation(heap, i).threads);
    follow_all(m);

    const rtssi_ghc_stable_table *stable = &m->snapshot->stable;
    m->budget += (int64_t)stable->count;
    push(m, (rtssi_ghc_pointers){stable->entries, stable->count, true},
         add_node(m, ROOT, GHC_STABLE_POINTERS_NODE, 0));
    follow_all(m);

    uint32_t node = add_node(m, ROOT, GHC_WEAK_POINTERS_NODE, 0);
    for (uint32_t i = 0; i < generations; i++)
        follow_weak_list(m, rtssi_ghc_heap_generation(heap, i).weak_pointers, node);
    for (uint32_t i = 0; i < heap->program->capabilities.count; i++)
        follow_weak_list(m, m->snapshot->new_weak_pointers[i], node);
    follow_all(m);
    /* The graph's nodes are in the order of the search, so each round needs one of its own. */
    while (m->weak_pointers.count > 0 && can_go_on(m)) {
        follow_weak_values(m, add_node(m, ROOT, GHC_WEAK_POINTERS_NODE, 0));
        follow_all(m);
    }
    rtssi_ghc_tally_end_part(&m->marks->tally);
}

static const char *find_damage(const marker *m)
{
    if (m->budget < 0)
        return "its objects overlap, or a list of the runtime's goes round in a circle";
    if (m->finder.broken_stacks > 0)
        return "its threads or their stacks do not parse";
    if (m->wild_pointers > m->snapshot->running.count * WILD_POINTERS_OF_A_RUNNING_THREAD)
        return "a live object has a pointer that leads to no object";
    return NULL;
}

rtss_status rtssi_ghc_mark(rtssi_ghc_snapshot *snapshot, rtssi_ghc_marks *marks,
                           const char **damage, rtss_error *error)
{
    const rtssi_ghc_copy *copy = &snapshot->copy;
    uint64_t words = (copy->slot_count * GHC_MEGABLOCK_SIZE + copy->statics_bytes) / 8;
    marker m = {.snapshot = snapshot,
                .copy = copy,
                .marks = marks,
                .finder = {.copy = copy, .running = &snapshot->running},
                .lowest_thread_id = UINT32_MAX,
                .budget = 4 * (int64_t)words};
    for (size_t i = 0; i < copy->heap->infos.count; i++)
        copy->heap->infos.items[i].srt_is_visited = false;
    mark_from_roots(&m);
    free(m.runs);
    free(m.roots.items);
    free(m.weak_pointers.items);
    free(m.waiting);
    rtssi_index_release(&m.waiting_by_key);
    free(m.finder.statics);

    rtssi_log_line(&copy->heap->log, RTSS_LOG_STEP,
                   "the mark found %" PRIu64 " bytes, %zu running threads and %" PRIu64
                   " wild pointers",
                   m.marked_bytes, snapshot->running.count, m.wild_pointers);
    if (rtssi_is_cancelled(copy->heap->options))
        return RTSS_ERR_ABSENT;
    *damage = find_damage(&m);
    if (m.lacks_memory || m.finder.lacks_memory)
        return RTSSI_FAIL_MEMORY(error);
    /* Info tables that were read after the target ended would be blank. */
    rtss_status status = rtssi_target_check(copy->heap->target, error);
    return status == RTSS_OK && rtssi_ghc_threads_are_hidden(copy->heap, m.lowest_thread_id)
               ? RTSS_ERR_ABSENT
               : status;
}

void rtssi_ghc_marks_release(rtssi_ghc_marks *marks)
{
    rtssi_ghc_tally_release(&marks->tally);
    rtssi_graph_release(&marks->graph);
    for (size_t i = 0; i < marks->thread_count; i++)
        free(marks->threads[i].label);
    free(marks->threads);
    *marks = (rtssi_ghc_marks){.wants_graph = marks->wants_graph};
}
