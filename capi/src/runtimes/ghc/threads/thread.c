/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/threads/thread.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/array.h"
#include "runtimes/ghc/code/frames.h"
#include "runtimes/ghc/code/subjects.h"
#include "table/table.h"

#define MAX_CHUNK_WORDS (UINT64_C(1) << 24)
/* The handler that shows a wait for a manager is among this many frames from the top. */
#define TOP_FRAMES 2
#define TOP_WORDS 16
/* Handlers further out than this are only named, and a stop reads no more steps than that. */
#define MAX_EXAMINED_HANDLERS 256
#define MAX_RUNNING_STEPS 10000
#define MAX_TRANSACTION_CHUNKS 1024
#define TVARS_SHOWN 3
#define TRIES_OF_A_CHUNK 1000
/* The frame of a blocked putMVar has its return address, the MVar and the value. */
#define PUT_FRAME_WORDS 3

typedef rtssi_ghc_thread_reader reader;

const char *rtssi_ghc_state_of(rtssi_ghc_wait wait)
{
    switch (wait) {
    case GHC_IS_RUNNING:
    case GHC_IS_RUNNABLE:
        return "runnable";
    case GHC_WAITS_TO_TAKE:
    case GHC_WAITS_TO_READ:
    case GHC_WAITS_TO_PUT:
        return "mvar";
    case GHC_WAITS_IN_STM:
        return "stm";
    case GHC_WAITS_FOR_TIMER:
        return "delay";
    case GHC_WAITS_FOR_IO:
        return "io";
    case GHC_WAITS_IN_C:
        return "foreign";
    default:
        return "other";
    }
}

reader *rtssi_ghc_thread_reader_new(rtssi_ghc_heap *heap, bool wants_frames)
{
    reader *r = calloc(1, sizeof *r);
    if (!r)
        return NULL;
    r->view.heap = heap;
    r->managers.view = &r->view;
    r->wants_frames = wants_frames;
    r->labels =
        (rtssi_ghc_labels){.names = heap->names,
                           .texts = &r->texts,
                           .shows_runtime = heap->options->flags & RTSS_TABLE_RUNTIME_FRAMES};
    return r;
}

void rtssi_ghc_thread_reader_free(reader *r)
{
    if (!r)
        return;
    rtssi_index_release(&r->view.filled);
    rtssi_ghc_managers_release(&r->managers);
    rtssi_ghc_labels_release(&r->labels);
    rtssi_texts_release(&r->texts);
    free(r->claims);
    free(r->words);
    free(r->steps);
    free(r);
}

/* Naming the steps. */

/* One call of a function can leave several frames. Only one that comes again is another call. */
static void add_frame(reader *r, uint32_t label, uint64_t code)
{
    bool is_new_call = label != r->last_label;
    r->same_label_count = is_new_call ? 0 : r->same_label_count;
    for (size_t i = 0; i < r->same_label_count; i++) {
        if (r->same_label[i] == code) {
            is_new_call = true;
            r->same_label_count = 0;
        }
    }
    if (r->same_label_count < RTSSI_COUNT(r->same_label))
        r->same_label[r->same_label_count++] = code;
    r->last_label = label;
    if (is_new_call)
        rtssi_frames_add(&r->frames, label);
}

static void add_pending_handler(reader *r)
{
    if (r->handler.full)
        add_frame(r, r->handler.full, r->handler_code);
    r->handler = (rtssi_ghc_label){0, 0};
}

/* A handler names the code that installed it, which the frame after it often does as well. */
static void name_steps(reader *r, const rtssi_ghc_stack_step *steps, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        rtssi_ghc_label label = rtssi_ghc_label_of(&r->labels, steps[i].code);
        if (!label.full)
            continue;
        if (!steps[i].is_handler && label.brief == r->handler.brief)
            r->handler.full = 0;
        add_pending_handler(r);
        r->handler = steps[i].is_handler ? label : r->handler;
        r->handler_code = steps[i].code;
        if (!steps[i].is_handler)
            add_frame(r, label.full, steps[i].code);
    }
}

static void start_frames(reader *r)
{
    rtssi_frames_clear(&r->frames);
    r->last_label = 0;
    r->handler = (rtssi_ghc_label){0, 0};
}

/* The outermost handler is that of forkIO, or of main's wrapper. */
static uint32_t finish_frames(reader *r)
{
    if (r->labels.shows_runtime)
        add_pending_handler(r);
    return rtssi_frames_finish(&r->frames, &r->texts);
}

uint32_t rtssi_ghc_name_steps(reader *r, uint64_t instruction, const rtssi_ghc_stack_step *steps,
                              size_t count)
{
    start_frames(r);
    rtssi_ghc_place place;
    char text[RTSSI_GHC_MAX_PLACE];
    if (instruction) { /* This one is shown whatever code it is in. */
        rtssi_ghc_place_of(r->labels.names, instruction, &place);
        add_frame(r, rtssi_texts_add(&r->texts, rtssi_ghc_place_label(&place, true, text)),
                  instruction);
    }
    name_steps(r, steps, count);
    return finish_frames(r);
}

/* Walking a chunk of a stack. */

typedef struct chunk {
    uint64_t address, pointer;
    uint64_t count; /* Of its words that are in use. */
} chunk;

/* What the walk of one stack has found so far. */
typedef struct walk {
    rtssi_ghc_thread *thread; /* NULL if only the steps are wanted. */
    uint64_t mvar;            /* The one that it is blocked on, or 0. */
    size_t frames, handlers;
    uint64_t link; /* The address of the pointer to the next chunk; 0 after the last. */
} walk;

static void add_step(reader *r, uint64_t code, bool is_handler)
{
    if (RTSSI_RESERVE(r->steps, r->step_capacity, r->step_count + 1))
        r->steps[r->step_count++] = (rtssi_ghc_stack_step){code, is_handler};
    else
        r->texts.lacks_memory = true;
}

/* The code of a function, or of what a partial application applies; 0 if there is none. */
static uint64_t code_of(reader *r, const rtssi_ghc_viewed *closure)
{
    rtssi_ghc_memory memory = rtssi_ghc_view_memory(&r->view);
    const rtssi_ghc_info *info = rtssi_ghc_info_at(memory.infos, closure->info.address);
    if (info->is_ready_made)
        info = rtssi_ghc_info_with_subject(&memory, info, closure->words);
    info = info->subject == RTSSI_NO_PLACE ? info : &memory.infos->items[info->subject];
    return info->family >= GHC_FUN && info->family <= GHC_THUNK_STATIC ? info->address : 0;
}

/* withMVar and its like keep the MVar in both places that put it back: the handler and the next
 * frame. */
static void add_claims(reader *r, uint32_t id, const rtssi_ghc_viewed *handler,
                       const uint64_t *next, uint64_t next_size)
{
    for (size_t i = 0; i < handler->pointers; i++) {
        uint64_t pointer = handler->words[handler->first + i];
        rtssi_ghc_viewed object;
        bool is_in_next = false;
        for (uint64_t j = 1; j < next_size; j++)
            is_in_next |= next[j] == pointer;
        if (!is_in_next || !rtssi_ghc_view_object(&r->view, pointer, &object) ||
            object.info.family != GHC_MVAR)
            continue;
        if (RTSSI_RESERVE(r->claims, r->claim_capacity, r->claim_count + 1))
            r->claims[r->claim_count++] =
                (rtssi_ghc_claim){rtssi_ghc_view_key(&r->view, object.address), id};
        else
            r->texts.lacks_memory = true;
    }
}

static void examine_handler(reader *r, walk *w, const rtssi_ghc_viewed *handler,
                            const uint64_t *next, const uint64_t *end)
{
    rtssi_ghc_thread *t = w->thread;
    int descriptor;
    if (t->wait == GHC_WAITS_TO_TAKE && w->frames < TOP_FRAMES && r->view.heap->program->threaded) {
        if (rtssi_ghc_awaits_descriptor(&r->managers, handler, &descriptor)) {
            t->wait = GHC_WAITS_FOR_IO;
            t->object = (uint64_t)RTSSI_MAX(descriptor + INT64_C(1), 0);
            return;
        }
        if (rtssi_ghc_awaits_timer(&r->managers, handler, w->mvar, &t->due_ns)) {
            t->wait = GHC_WAITS_FOR_TIMER;
            t->object = 0;
            return;
        }
    }
    if (!r->wants_frames)
        return;
    int64_t due_ns = rtssi_ghc_timeout_of(&r->managers, handler, t->address);
    if (due_ns > 0 && (t->due_ns > 0 ? due_ns < t->due_ns : t->wait != GHC_WAITS_FOR_TIMER))
        t->due_ns = due_ns;
    rtssi_ghc_memory memory = rtssi_ghc_view_memory(&r->view);
    add_claims(r, t->id, handler, next, next < end ? rtssi_ghc_frame_size(&memory, next, end) : 0);
}

static void take_frame(reader *r, walk *w, const chunk *c, const uint64_t *at, unsigned type,
                       uint64_t size)
{
    if (w->frames == 0 && w->thread && w->thread->wait == GHC_WAITS_TO_TAKE &&
        size == PUT_FRAME_WORDS)
        w->thread->wait = GHC_WAITS_TO_PUT;
    w->link = 0;
    if (type == GHC_UNDERFLOW_FRAME)
        w->link = c->pointer + 8 * (uint64_t)(at - r->words + GHC_UNDERFLOW_NEXT);
    else
        add_step(r, *at, false);
}

/* The frames must end exactly with the chunk, in one that stops the thread or leads to the next. */
static bool walk_frames(reader *r, walk *w, const chunk *c, const uint64_t *at)
{
    rtssi_ghc_memory memory = rtssi_ghc_view_memory(&r->view);
    const uint64_t *end = r->words + c->count;
    unsigned type = GHC_INVALID;
    rtssi_ghc_viewed closure;
    uint64_t last_pointer = 0;
    uint64_t last_code = 0;
    for (uint64_t size; at < end; at += size, w->frames++) {
        if (!r->wants_frames && w->frames == TOP_FRAMES)
            return true;
        if ((size = rtssi_ghc_frame_size(&memory, at, end)) == 0)
            return !r->wants_frames;
        type = rtssi_ghc_info_at(memory.infos, *at)->type;
        take_frame(r, w, c, at, type, size);
        if (type != GHC_CATCH_FRAME && type != GHC_RET_FUN)
            continue;
        /* A function that was about to be entered is in its frame, and a handler is last in its. */
        uint64_t pointer = at[type == GHC_RET_FUN ? GHC_RET_FUN_PAYLOAD - 1 : size - 1];
        if (pointer != last_pointer) {
            bool is_there = rtssi_ghc_view_object(&r->view, pointer, &closure);
            last_pointer = pointer;
            last_code = is_there ? code_of(r, &closure) : 0;
            if (is_there && type == GHC_CATCH_FRAME && w->thread &&
                w->handlers++ < MAX_EXAMINED_HANDLERS)
                examine_handler(r, w, &closure, at + size, end);
        }
        if (last_code)
            add_step(r, last_code, type == GHC_CATCH_FRAME);
    }
    return type == GHC_STOP_FRAME || type == GHC_UNDERFLOW_FRAME || !r->wants_frames;
}

/* Copy a chunk from its own stack pointer on, or from the one that is given. */
static bool copy_chunk(reader *r, uint64_t address, uint64_t pointer, chunk *c)
{
    rtssi_ghc_heap *heap = r->view.heap;
    rtssi_ghc_memory memory = rtssi_ghc_view_memory(&r->view);
    uint64_t header[GHC_STACK_HEADER];
    const rtssi_ghc_info *info = memory.read(memory.context, address, header, GHC_STACK_HEADER)
                                     ? rtssi_ghc_info_at(&heap->infos, header[0])
                                     : NULL;
    if (!info || info->type != GHC_STACK)
        return false;
    uint64_t size = GHC_STACK_HEADER + (uint64_t)(uint32_t)header[GHC_STACK_SIZE];
    *c = (chunk){address, pointer ? pointer : header[GHC_STACK_POINTER], 0};
    uint64_t offset = (c->pointer - address) / 8;
    if (offset < GHC_STACK_HEADER || offset >= size || size - offset > MAX_CHUNK_WORDS)
        return false;
    c->count = r->wants_frames ? size - offset : RTSSI_MIN(size - offset, TOP_WORDS);
    r->texts.lacks_memory |= !RTSSI_RESERVE(r->words, r->word_capacity, 2 * (size_t)c->count);
    return !r->texts.lacks_memory &&
           memory.read(memory.context, c->pointer, r->words, (size_t)c->count);
}

/*
 * A torn stack may well parse, so read it again, and then the thread. Also see whether a capability
 * runs the thread, as then its stack pointer is out of date.
 */
static rtss_status confirm(reader *r, const chunk *c, const uint64_t *tso, rtssi_ghc_thread *thread)
{
    rtssi_ghc_heap *heap = r->view.heap;
    const rtssi_ghc_tso decoded =
        tso ? rtssi_ghc_decode_tso(heap->layout, tso) : (rtssi_ghc_tso){0};
    uint64_t again[RTSSI_GHC_MAX_TSO_WORDS];
    uint64_t pointer = 0;
    uint64_t current[2] = {0, 0};
    rtssi_range ranges[5] = {0};
    size_t count = 0;
    bool may_run = tso && decoded.why_blocked == GHC_NOT_BLOCKED;
    if (may_run)
        ranges[count++] = (rtssi_range){decoded.capability + GHC_CAP_CURRENT_TSO, &current[0], 8};
    if (c->count > 0) {
        ranges[count++] = (rtssi_range){c->address + UINT64_C(8) * GHC_STACK_POINTER, &pointer, 8};
        ranges[count++] = (rtssi_range){c->pointer, r->words + c->count, (size_t)(8 * c->count)};
    }
    if (tso)
        ranges[count++] = (rtssi_range){thread->address, again, heap->layout->tso_size};
    if (may_run)
        ranges[count++] = (rtssi_range){decoded.capability + GHC_CAP_CURRENT_TSO, &current[1], 8};
    bool is_read = rtssi_target_gather(heap->target, ranges, count) == count;
    if (is_read && may_run && (current[0] == thread->address || current[1] == thread->address)) {
        thread->wait = GHC_IS_RUNNING;
        return RTSS_OK;
    }
    if (is_read && c->count > 0 && pointer == c->pointer &&
        memcmp(r->words, r->words + c->count, (size_t)(8 * c->count)) == 0 &&
        (!tso || memcmp(tso, again, heap->layout->tso_size) == 0))
        return RTSS_OK;
    if (tso)
        rtssi_cache_forget(&heap->cache, thread->address, heap->layout->tso_size);
    rtssi_cache_forget(&heap->cache, c->address, 0);
    rtssi_cache_forget(&heap->cache, c->pointer, (size_t)(8 * c->count));
    return RTSSI_GHC_CHANGED;
}

/* What a thread waits for. These objects change, so they are read from the target. */

static uint64_t word_of(const reader *r, uint64_t object, size_t index)
{
    return rtssi_target_follow(r->view.heap->target, GHC_UNTAGGED(object) + 8 * index);
}

static unsigned type_of(reader *r, uint64_t object)
{
    const rtssi_ghc_info *info = rtssi_ghc_info_at(&r->view.heap->infos, word_of(r, object, 0));
    return info ? info->type : GHC_INVALID;
}

static uint32_t id_of(reader *r, uint64_t tso)
{
    return type_of(r, tso) == GHC_TSO ? (uint32_t)word_of(r, tso, r->view.heap->layout->tso_id / 8)
                                      : 0;
}

static void read_tvars(reader *r, uint64_t transaction, rtssi_ghc_thread *t)
{
    char text[32 * TVARS_SHOWN + 32] = "";
    size_t length = 0;
    uint64_t total = 0;
    size_t stride = r->view.heap->program->threaded ? 4 : 3;
    uint64_t at = word_of(r, transaction, GHC_TREC_CURRENT_CHUNK);
    for (int i = 0; i < MAX_TRANSACTION_CHUNKS && type_of(r, at) == GHC_TREC_CHUNK; i++) {
        uint64_t words[GHC_TREC_HEADER + 4 * GHC_TREC_ENTRIES];
        if (!rtssi_target_peek(r->view.heap->target, at, words,
                               8 * (GHC_TREC_HEADER + stride * GHC_TREC_ENTRIES)))
            break;
        for (size_t entry = 0; entry < RTSSI_MIN(words[GHC_TREC_COUNT], GHC_TREC_ENTRIES);
             entry++, total++) {
            uint64_t tvar = GHC_UNTAGGED(words[GHC_TREC_HEADER + stride * entry]);
            t->object = t->object * 31 + rtssi_ghc_view_key(&r->view, tvar);
            if (total < TVARS_SHOWN)
                length += (size_t)snprintf(text + length, sizeof text - length, "%s0x%" PRIx64,
                                           total ? ", " : "", tvar);
        }
        at = words[GHC_TREC_PREVIOUS];
    }
    if (total > TVARS_SHOWN)
        (void)snprintf(text + length, sizeof text - length, " and %" PRIu64 " more",
                       total - TVARS_SHOWN);
    t->tvars = rtssi_texts_add(&r->texts, text);
}

static void read_wait(reader *r, const rtssi_ghc_tso *tso, rtssi_ghc_thread *t)
{
    uint64_t thunk;
    uint64_t owner;
    switch (tso->why_blocked) {
    case GHC_NOT_BLOCKED:
    case GHC_MIGRATING:
        t->wait = GHC_IS_RUNNABLE;
        break;
    case GHC_ON_MVAR:
    case GHC_ON_MVAR_READ:
        t->wait = tso->why_blocked == GHC_ON_MVAR ? GHC_WAITS_TO_TAKE : GHC_WAITS_TO_READ;
        t->object = rtssi_ghc_view_key(&r->view, GHC_UNTAGGED(tso->blocked_on));
        break;
    case GHC_ON_STM:
        t->wait = GHC_WAITS_IN_STM;
        if (r->wants_frames)
            read_tvars(r, tso->transaction, t);
        break;
    case GHC_ON_BLACKHOLE:
        t->wait = GHC_WAITS_FOR_THUNK;
        thunk = GHC_UNTAGGED(word_of(r, tso->blocked_on, GHC_MESSAGE_BLACKHOLE));
        owner = word_of(r, thunk, GHC_INDIRECTEE);
        t->object = rtssi_ghc_view_key(&r->view, thunk);
        t->holder =
            id_of(r, type_of(r, owner) == GHC_BLOCKING_QUEUE ? word_of(r, owner, GHC_QUEUE_OWNER)
                                                             : owner);
        break;
    case GHC_ON_THROW_TO:
        t->wait = GHC_WAITS_TO_THROW;
        t->object = t->holder = id_of(r, word_of(r, tso->blocked_on, GHC_MESSAGE_TARGET));
        break;
    case GHC_ON_DELAY:
        t->wait = GHC_WAITS_FOR_TIMER;
        t->due_ns = (int64_t)RTSSI_MIN(tso->block_info, INT64_MAX);
        break;
    case GHC_ON_READ:
    case GHC_ON_WRITE:
        t->wait = GHC_WAITS_FOR_IO;
        t->object = (tso->block_info & INT32_MAX) + 1;
        break;
    default:
        t->wait = rtssi_ghc_is_in_foreign_call(tso) ? GHC_WAITS_IN_C : GHC_WAITS_OTHERWISE;
    }
}

static uint32_t read_label(reader *r, uint64_t pointer)
{
    rtssi_ghc_viewed bytes;
    char label[RTSSI_GHC_MAX_LABEL + 1];
    if (!pointer || !rtssi_ghc_view_object(&r->view, pointer, &bytes) ||
        bytes.info.family != GHC_ARR_WORDS)
        return 0;
    size_t length = (size_t)RTSSI_MIN(bytes.words[1], RTSSI_GHC_MAX_LABEL);
    label[length] = '\0';
    return rtssi_target_peek(r->view.heap->target, bytes.address + UINT64_C(8) * GHC_BYTES_PAYLOAD,
                             label, length)
               ? rtssi_texts_add(&r->texts, label)
               : 0;
}

/* One whole thread. */

/* The older chunks of a deep stack stay where they are, so each is read between two GCs of its own.
 */
static rtss_status read_older_chunk(reader *r, walk *w, bool checks, rtss_error *error)
{
    const walk before = *w;
    const size_t claims = r->claim_count;
    rtss_status status = RTSS_ERR_ABSENT;
    for (int tries = 0; status == RTSS_ERR_ABSENT && tries < (checks ? TRIES_OF_A_CHUNK : 1);
         tries++) {
        chunk c = {0};
        *w = before;
        r->claim_count = claims;
        r->step_count = 0;
        status = rtssi_ghc_view_open(&r->view, error);
        if (status != RTSS_OK) {
            rtssi_nap(20 * RTSSI_US);
            continue;
        }
        uint64_t address = word_of(r, before.link, 0);
        rtssi_cache_forget(&r->view.heap->cache, address, (size_t)8 * GHC_STACK_HEADER);
        bool is_whole = copy_chunk(r, address, 0, &c) && confirm(r, &c, NULL, NULL) == RTSS_OK &&
                        walk_frames(r, w, &c, r->words);
        status = checks ? rtssi_ghc_view_check(&r->view, error) : RTSS_OK;
        status = status == RTSS_OK && !is_whole ? RTSSI_GHC_CHANGED : status;
    }
    return status;
}

rtss_status rtssi_ghc_read_thread(reader *r, uint64_t address, const uint64_t *words, bool checks,
                                  rtssi_ghc_thread *thread, rtss_error *error)
{
    rtssi_ghc_heap *heap = r->view.heap;
    rtssi_ghc_tso tso = rtssi_ghc_decode_tso(heap->layout, words);
    *thread = (rtssi_ghc_thread){.address = address,
                                 .stack_bytes = tso.stack_bytes,
                                 .allocation = tso.allocation,
                                 .id = tso.id,
                                 .label = read_label(r, tso.label)};
    read_wait(r, &tso, thread);
    chunk c = {0};
    if (!copy_chunk(r, tso.stack, 0, &c))
        c.count = 0;
    walk w = {.thread = thread, .mvar = GHC_UNTAGGED(tso.blocked_on)};
    r->step_count = 0;
    rtss_status status = confirm(r, &c, words, thread);
    if (status == RTSS_OK && thread->wait != GHC_IS_RUNNING && !walk_frames(r, &w, &c, r->words))
        status = RTSSI_GHC_CHANGED;
    rtss_status view_status = !r->view.is_open ? RTSS_ERR_ABSENT
                              : checks         ? rtssi_ghc_view_check(&r->view, error)
                                               : RTSS_OK;
    status = view_status == RTSS_OK ? status : view_status;
    if (status != RTSS_OK || !r->wants_frames)
        return status;

    start_frames(r);
    name_steps(r, r->steps, r->step_count);
    /* No frame is under a word long, which ends a chain of chunks that goes round. */
    while (status == RTSS_OK && w.link) {
        status = w.frames <= RTSSI_MIN(tso.stack_bytes, heap->end - heap->start) / 8 &&
                         !rtssi_is_cancelled(heap->options)
                     ? read_older_chunk(r, &w, checks, error)
                     : RTSSI_GHC_CHANGED;
        if (status == RTSS_OK)
            name_steps(r, r->steps, r->step_count);
    }
    thread->frames = status == RTSS_OK ? finish_frames(r) : 0;
    return status;
}

rtss_status rtssi_ghc_read_running_stack(reader *r, uint64_t stack, uint64_t stack_pointer,
                                         rtss_error *error)
{
    rtssi_ghc_memory memory = rtssi_ghc_view_memory(&r->view);
    rtss_status status = rtssi_ghc_view_open(&r->view, error);
    size_t most = r->step_count + MAX_RUNNING_STEPS;
    walk w = {0};
    chunk c;
    for (bool is_top = true;
         status == RTSS_OK && r->step_count < most && w.frames < MAX_RUNNING_STEPS && stack;
         is_top = false) {
        if (!copy_chunk(r, stack, is_top ? stack_pointer : 0, &c) ||
            !walk_frames(r, &w, &c,
                         is_top ? rtssi_ghc_first_frame(&memory, r->words, r->words + c.count)
                                : r->words))
            return RTSS_ERR_ABSENT;
        stack = w.link ? word_of(r, w.link, 0) : 0;
    }
    return status;
}
