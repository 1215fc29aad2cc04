/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/marker.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/array.h"
#include "runtimes/ghc/code/subjects.h"
#include "runtimes/ghc/heap/scan.h"
#include "runtimes/ghc/heap/strings.h"
#include "runtimes/ghc/threads/tso.h"
#include "table/table.h"

#define MAX_RUN ((UINT32_C(1) << 31) - 1)
#define PROGRESS_BYTES (64 * RTSSI_MIB)

/* Pointers that are still to be followed. */
typedef struct rtssi_ghc_run {
    const uint64_t *next;
    uint32_t count : 31, are_guesses : 1;
    uint32_t from;
} run;

void rtssi_ghc_marker_release(rtssi_ghc_marker *m)
{
    free(m->runs);
    free(m->threads.items);
    free(m->statics.items);
    free(m->cafs.items);
    free(m->weak_pointers.items);
    free(m->waiting.items);
    rtssi_index_release(&m->waiting_by_key);
    free(m->deferred.items);
    free(m->finder.statics);
    free(m->finder.frames);
}

bool rtssi_ghc_marker_lacks_memory(const rtssi_ghc_marker *m)
{
    return m->lacks_memory || m->finder.lacks_memory || m->ledger->lacks_memory ||
           m->ledger->paths.lacks_memory;
}

bool rtssi_ghc_can_go_on(const rtssi_ghc_marker *m)
{
    return m->budget >= 0 && !rtssi_is_cancelled(m->copy->heap->options) &&
           !rtssi_ghc_marker_lacks_memory(m);
}

void rtssi_ghc_add_address(rtssi_ghc_marker *m, rtssi_ghc_addresses *list, uint64_t address,
                           uint32_t number)
{
    if (RTSSI_RESERVE(list->items, list->capacity, list->count + 1))
        list->items[list->count++] = (rtssi_ghc_address){address, number};
    else
        m->lacks_memory = true;
}

void rtssi_ghc_push(rtssi_ghc_marker *m, rtssi_ghc_pointers pointers, uint32_t from)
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

uint64_t rtssi_ghc_size_of(const rtssi_ghc_marker *m, const rtssi_ghc_object *object)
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
static uint64_t bytes_of_pinned(rtssi_ghc_block *block)
{
    bool is_first = !(block->flags & GHC_BLOCK_IS_COUNTED);
    block->flags |= GHC_BLOCK_IS_COUNTED;
    return is_first ? block->used : 0;
}

void rtssi_ghc_mark_as(rtssi_ghc_marker *m, const rtssi_ghc_object *object, uint32_t account)
{
    rtssi_ghc_set_mark(object, account);
    for (uint32_t i = rtssi_index_find(&m->waiting_by_key, object->address); i != RTSSI_NO_PLACE;
         i = m->waiting.items[i].number)
        rtssi_ghc_add_address(m, &m->weak_pointers, m->waiting.items[i].address, 0);
}

/* Returns its account. */
static uint32_t mark_and_charge(rtssi_ghc_marker *m, rtssi_ghc_object *object, uint64_t size,
                                uint32_t from)
{
    rtssi_ghc_ledger *ledger = m->ledger;
    unsigned space = object->block->flags & GHC_SPACE_MASK;
    bool is_pinned = space == GHC_PINNED && !rtssi_ghc_is_large_size(size);
    uint64_t bytes = is_pinned ? bytes_of_pinned(object->block) : 8 * size;
    if ((ledger->total_bytes + bytes) / PROGRESS_BYTES != ledger->total_bytes / PROGRESS_BYTES)
        rtssi_log_line(&m->copy->heap->log, RTSS_LOG_PROGRESS, "found %" PRIu64 " MiB of live data",
                       (ledger->total_bytes + bytes) / RTSSI_MIB);
    uint32_t account;
    if (ledger->wants_paths) {
        rtssi_ghc_traits traits = rtssi_ghc_traits_of(ledger, object->info);
        account = rtssi_paths_step(&ledger->paths, from, traits.label,
                                   ledger->paths.shows_each_step && traits.is_wanted);
        rtssi_ghc_charge(ledger, account, traits, bytes);
    } else {
        account = is_pinned ? GHC_PINNED_LINE
                  : space == GHC_COMPACT
                      ? GHC_COMPACT_LINE
                      : (uint32_t)rtssi_ghc_line_of(&m->copy->heap->infos,
                                                    rtssi_ghc_info_of(m->copy, object),
                                                    space == GHC_LARGE || space == GHC_PINNED);
        rtssi_ghc_tally_add(&ledger->tally, account, 1, bytes);
        ledger->tally.payload_bytes += is_pinned ? 8 * size : 0;
        ledger->total_bytes += bytes;
    }
    rtssi_ghc_mark_as(m, object, account);
    return account;
}

/* Once a byte array is marked, its length in our copy counts the bytes that nothing uses yet. */
static void use_bytes(rtssi_ghc_marker *m, const rtssi_ghc_object *array, uint64_t length)
{
    uint64_t used = RTSSI_MIN(length, array->words[1]);
    array->words[1] -= used;
    rtssi_ghc_charge_use(m->ledger, rtssi_ghc_account_of(array), 0, used);
}

/* What leads to a buffer, and is no slice, may use all of it. */
static void meet_again(rtssi_ghc_marker *m, const rtssi_ghc_object *object)
{
    rtssi_ghc_object array = *object;
    if (object->family == GHC_CONSTR &&
        rtssi_ghc_traits_of(m->ledger, object->info).role == GHC_BUFFER_WRAPPER &&
        rtssi_ghc_object_at(m->copy, object->words[1], &array) != GHC_FOUND)
        return;
    if (array.family == GHC_ARR_WORDS && array.is_marked && array.block)
        use_bytes(m, &array, UINT64_MAX);
}

static bool wants_value(const rtssi_ghc_marker *m, uint32_t step)
{
    const rtssi_paths *paths = &m->ledger->paths;
    return m->copy->heap->options->flags & RTSS_TABLE_VALUES && step < paths->count &&
           paths->steps[step].value_count < RTSSI_VALUES_IN_A_ROW;
}

static rtssi_ghc_pointers but_the_first(rtssi_ghc_pointers pointers)
{
    return (rtssi_ghc_pointers){pointers.words + 1, pointers.count - 1, false};
}

/* False if the way to its buffer is still to be followed. */
static bool claim_buffer(rtssi_ghc_marker *m, const rtssi_ghc_object *object, rtssi_ghc_role role,
                         uint32_t from)
{
    rtssi_ghc_slice slice;
    char text[RTSSI_GHC_MAX_VALUE];
    if (!rtssi_ghc_read_slice(m->copy, object, role, &slice))
        return false;
    bool claims_wrapper = role == GHC_BYTE_SLICE && !slice.wrapper.is_marked;
    uint64_t wrapper_size = claims_wrapper ? rtssi_ghc_size_of(m, &slice.wrapper) : 1;
    uint64_t size = slice.buffer.is_marked ? 1 : rtssi_ghc_size_of(m, &slice.buffer);
    if (wrapper_size == 0 || size == 0)
        return false;
    if (wants_value(m, from) && rtssi_ghc_quote_slice(m->copy, &slice, text))
        rtssi_paths_add_value(&m->ledger->paths, from, text);
    if (claims_wrapper) {
        mark_and_charge(m, &slice.wrapper, wrapper_size, from);
        rtssi_ghc_push(
            m, but_the_first(rtssi_ghc_pointers_of(&m->finder, &slice.wrapper, wrapper_size)),
            from);
    }
    if (!slice.buffer.is_marked) {
        uint64_t before = m->ledger->total_bytes;
        uint32_t account = mark_and_charge(m, &slice.buffer, size, from);
        rtssi_ghc_charge_use(m->ledger, account, m->ledger->total_bytes - before, 0);
    }
    use_bytes(m, &slice.buffer, slice.length);
    return true;
}

static void show_string(rtssi_ghc_marker *m, const rtssi_ghc_object *cell, uint32_t step)
{
    rtssi_ghc_object other;
    char text[RTSSI_GHC_MAX_VALUE];
    if (rtssi_ghc_resolve(m->copy, cell->words[1], &other) != GHC_FOUND ||
        rtssi_ghc_traits_of(m->ledger, other.info).role != GHC_CHAR)
        return;
    if (cell->address != m->rest_of_string && rtssi_ghc_quote_list(m->copy, cell, &other, text))
        rtssi_paths_add_value(&m->ledger->paths, step, text);
    m->rest_of_string =
        rtssi_ghc_resolve(m->copy, cell->words[2], &other) == GHC_FOUND ? other.address : 0;
}

static bool is_within_collection(const rtssi_paths *paths, uint32_t step)
{
    return step >= paths->count || paths->steps[step].is_leaf ||
           paths->steps[step].label.is_collection;
}

/* A collection or a cell is numbered for its field, so that two in one record have two rows. */
static void push_fields(rtssi_ghc_marker *m, rtssi_ghc_pointers fields, uint32_t record)
{
    for (uint64_t i = fields.count; i-- > 0;) {
        rtssi_ghc_object field;
        rtssi_ghc_traits traits = {0};
        if (i > 0 && i < UINT8_MAX &&
            rtssi_ghc_resolve(m->copy, fields.words[i], &field) == GHC_FOUND && field.block &&
            !field.is_marked)
            traits = rtssi_ghc_traits_of(m->ledger, field.info);
        uint32_t from = record;
        if (traits.role == GHC_COLLECTION || traits.role == GHC_LIST || traits.role == GHC_CELL ||
            traits.role == GHC_BOX) {
            traits.label.number = (uint8_t)(i + 1);
            traits.label.is_silent = false;
            from = rtssi_paths_step(&m->ledger->paths, record, traits.label, false);
        }
        rtssi_ghc_push(m, (rtssi_ghc_pointers){fields.words + i, 1, false}, from);
    }
}

void rtssi_ghc_claim(rtssi_ghc_marker *m, rtssi_ghc_object *object, uint64_t size, uint32_t from)
{
    const rtssi_ghc_info *info = rtssi_ghc_info_of(m->copy, object);
    if (info->is_ready_made) {
        rtssi_ghc_memory memory = rtssi_ghc_memory_of(m->copy);
        info = rtssi_ghc_info_with_subject(&memory, info, object->words);
        object->info = (uint32_t)(info - memory.infos->items);
    }
    uint32_t account = mark_and_charge(m, object, size, from);
    rtssi_ghc_pointers pointers = rtssi_ghc_pointers_of(&m->finder, object, size);
    if (object->family == GHC_CONSTR) {
        rtssi_ghc_role role = rtssi_ghc_traits_of(m->ledger, object->info).role;
        if (rtssi_ghc_is_slice(role) && claim_buffer(m, object, role, account))
            pointers = but_the_first(pointers);
        else if (role == GHC_LIST && pointers.count == 2 && wants_value(m, account))
            show_string(m, object, account);
        if (role == GHC_PLAIN && !is_within_collection(&m->ledger->paths, account)) {
            push_fields(m, pointers, account);
            return;
        }
    } else if (object->family == GHC_ARR_WORDS) {
        use_bytes(m, object, UINT64_MAX);
    } else if (object->family == GHC_WEAK && size > GHC_WEAK_LINK) {
        rtssi_ghc_add_address(m, &m->weak_pointers, object->address, 0);
    } else if (object->family == GHC_STACK || object->family == GHC_AP_STACK ||
               object->family == GHC_CONTINUATION) {
        m->budget -= (int64_t)size;
    }
    rtssi_ghc_push(m, pointers, account);
}

static uint32_t label_of(rtssi_ghc_marker *m, const rtssi_ghc_object *thread)
{
    rtssi_ghc_object label;
    uint64_t pointer = rtssi_ghc_decode_tso(m->copy->heap->layout, thread->words).label;
    if (!m->ledger->wants_paths || rtssi_ghc_object_at(m->copy, pointer, &label) != GHC_FOUND ||
        label.family != GHC_ARR_WORDS)
        return 0;
    char text[RTSSI_GHC_MAX_LABEL + 1] = "";
    uint64_t length = RTSSI_MIN(label.words[1], 8 * (label.readable - GHC_BYTES_PAYLOAD));
    memcpy(text, label.words + GHC_BYTES_PAYLOAD, (size_t)RTSSI_MIN(length, RTSSI_GHC_MAX_LABEL));
    return rtssi_texts_add(&m->ledger->paths.texts, text);
}

void rtssi_ghc_follow(rtssi_ghc_marker *m, uint64_t pointer, uint32_t from, bool is_guess)
{
    rtssi_ghc_object object;
    rtssi_ghc_finding finding = rtssi_ghc_resolve(m->copy, pointer, &object);
    if (finding == GHC_FOUND && object.is_marked) {
        meet_again(m, &object);
        return;
    }
    uint64_t size = finding == GHC_FOUND ? rtssi_ghc_size_of(m, &object) : 0;
    if (size == 0) {
        m->wild_pointers += finding != GHC_ELSEWHERE && !is_guess;
    } else if (!object.block) {
        rtssi_ghc_set_mark(&object, 0);
        rtssi_ghc_add_address(m, object.family == GHC_IND_STATIC ? &m->cafs : &m->statics,
                              object.address, 0);
    } else if (object.family == GHC_TSO) {
        rtssi_ghc_set_mark(&object, 0);
        rtssi_ghc_add_address(m, &m->threads, object.address, label_of(m, &object));
    } else if (m->defers_functions && (object.family == GHC_FUN || object.family == GHC_PAP)) {
        rtssi_ghc_add_address(m, &m->deferred, object.address, from);
    } else {
        rtssi_ghc_claim(m, &object, size, from);
    }
}

void rtssi_ghc_follow_all(rtssi_ghc_marker *m)
{
    while (m->run_count > 0 && rtssi_ghc_can_go_on(m)) {
        run *top = &m->runs[m->run_count - 1];
        run taken = *top;
        top->next++;
        top->count--;
        m->run_count -= top->count == 0;
        rtssi_ghc_follow(m, *taken.next, taken.from, taken.are_guesses);
    }
}

void rtssi_ghc_follow_deferred(rtssi_ghc_marker *m)
{
    m->defers_functions = false;
    for (size_t i = 0; i < m->deferred.count && rtssi_ghc_can_go_on(m); i++) {
        rtssi_ghc_follow(m, m->deferred.items[i].address, m->deferred.items[i].number, false);
        rtssi_ghc_follow_all(m);
    }
    m->deferred.count = 0;
}

void rtssi_ghc_find_cafs(rtssi_ghc_marker *m)
{
    uint32_t from = m->static_root;
    while (m->statics.count + m->finder.static_count > 0 && rtssi_ghc_can_go_on(m)) {
        rtssi_ghc_object object;
        if (m->finder.static_count > 0) {
            rtssi_ghc_follow(m, m->finder.statics[--m->finder.static_count], from, true);
        } else if (rtssi_ghc_object_at(m->copy, m->statics.items[--m->statics.count].address,
                                       &object) == GHC_FOUND) {
            uint64_t size = rtssi_ghc_size_of(m, &object);
            if (size > 0)
                rtssi_ghc_push(m, rtssi_ghc_pointers_of(&m->finder, &object, size), from);
        }
        rtssi_ghc_follow_all(m);
    }
}

void rtssi_ghc_push_registers(rtssi_ghc_marker *m, uint64_t thread, uint32_t from)
{
    const rtssi_ghc_running *running = &m->snapshot->running;
    for (size_t i = 0; i < running->count; i++) {
        const rtssi_registers *registers = &running->threads[i].registers;
        if (running->threads[i].tso == thread)
            rtssi_ghc_push(m, (rtssi_ghc_pointers){registers->words, registers->count, true}, from);
    }
}

static void wait_for_key(rtssi_ghc_marker *m, uint64_t weak, uint64_t key)
{
    uint32_t place = (uint32_t)m->waiting.count;
    uint32_t first = rtssi_index_find(&m->waiting_by_key, key);
    rtssi_ghc_add_address(m, &m->waiting, weak,
                          first == RTSSI_NO_PLACE ? first : m->waiting.items[first].number);
    if (m->lacks_memory)
        return;
    if (first == RTSSI_NO_PLACE)
        m->lacks_memory = !rtssi_index_add(&m->waiting_by_key, key, place);
    else
        m->waiting.items[first].number = place;
}

void rtssi_ghc_follow_weak_values(rtssi_ghc_marker *m, uint32_t from)
{
    for (; m->weak_pointers.count > 0 && rtssi_ghc_can_go_on(m); m->budget--) {
        rtssi_ghc_object weak;
        rtssi_ghc_object key;
        if (rtssi_ghc_object_at(m->copy, m->weak_pointers.items[--m->weak_pointers.count].address,
                                &weak) != GHC_FOUND)
            continue;
        if (rtssi_ghc_resolve(m->copy, weak.words[GHC_WEAK_KEY], &key) == GHC_FOUND && key.block &&
            !key.is_marked) {
            wait_for_key(m, weak.address, key.address);
            continue;
        }
        rtssi_ghc_push(m, (rtssi_ghc_pointers){weak.words + GHC_WEAK_VALUE, 2, false}, from);
        rtssi_ghc_follow_all(m);
    }
}
