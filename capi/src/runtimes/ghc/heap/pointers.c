/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/pointers.h"

#include "core/array.h"
#include "runtimes/ghc/code/frames.h"
#include "runtimes/ghc/threads/tso.h"

#define MAX_LARGE_BITMAP_WORDS 1024

/* Running code stores words below its stack pointer before it moves that. */
#define WORDS_BELOW_POINTER 8

static void add_static(rtssi_ghc_pointer_finder *f, uint64_t pointer)
{
    if (RTSSI_RESERVE(f->statics, f->static_capacity, f->static_count + 1))
        f->statics[f->static_count++] = pointer;
    else
        f->lacks_memory = true;
}

static bool has_bit(const uint64_t *bits, uint64_t index)
{
    return bits[index / 64] >> index % 64 & 1;
}

/* GHC's StgLargeBitmap. Returns its length in bits, or 0. */
static uint64_t read_large_bitmap(rtssi_target *target, uint64_t address, uint64_t *bits)
{
    uint64_t length = rtssi_target_follow(target, address);
    bool is_read = length <= UINT64_C(64) * MAX_LARGE_BITMAP_WORDS &&
                   rtssi_target_peek(target, address + 8, bits, (size_t)(length + 63) / 64 * 8);
    return is_read ? length : 0;
}

/* Before GHC 8.6, a bitmap picks entries of a table. If it is all ones, a larger one is elsewhere.
 */
static void add_srt_table(rtssi_ghc_pointer_finder *f, uint64_t table, int32_t bitmap)
{
    rtssi_target *target = f->copy->heap->target;
    uint64_t bits[MAX_LARGE_BITMAP_WORDS];
    uint64_t length = 32;
    bits[0] = (uint32_t)bitmap;
    if (bitmap == -1) {
        length = read_large_bitmap(target, table + 8, bits);
        table = rtssi_target_follow(target, table);
    }
    for (uint64_t i = 0; i < length; i++)
        if (has_bit(bits, i))
            add_static(f, rtssi_target_follow(target, table + 8 * i));
}

/* The SRT, or static reference table, of a function, a thunk or a frame. */
static void add_srt(rtssi_ghc_pointer_finder *f, rtssi_ghc_info *info)
{
    if (info->srt == 0 || info->srt_is_visited)
        return;
    info->srt_is_visited = true;
    bool is_function = info->family == GHC_FUN || info->type == GHC_FUN_STATIC;
    uint64_t outside = rtssi_ghc_info_offset(info, info->extra[is_function]);
    if (f->copy->heap->layout->has_srt_tables)
        add_srt_table(f, outside, info->srt);
    else /* Only on x86-64 is the field itself the offset. Elsewhere it is a flag. */
        add_static(f, info->srt == 1 ? outside : rtssi_ghc_info_offset(info, (uint32_t)info->srt));
}

/* For the words after a frame's first: set where one is no pointer. NULL if that is not known. */
static const uint64_t *bitmap_of(const rtssi_ghc_copy *copy, const rtssi_ghc_info *frame,
                                 uint64_t *storage)
{
    storage[0] = frame->layout >> GHC_SMALL_BITMAP_SHIFT;
    if (frame->type == GHC_RET_BIG)
        return read_large_bitmap(copy->heap->target, rtssi_ghc_info_offset(frame, frame->layout),
                                 storage) +
                           1 ==
                       frame->frame_words
                   ? storage
                   : NULL;
    return frame->frame_words ? storage : NULL;
}

static void list_frame(rtssi_ghc_pointer_finder *f, rtssi_ghc_frame frame)
{
    if (RTSSI_RESERVE(f->frames, f->frame_capacity, f->frame_count + 1))
        f->frames[f->frame_count++] = frame;
    else
        f->lacks_memory = true;
}

static void list_whole_frame(rtssi_ghc_pointer_finder *f, rtssi_ghc_frame frame, unsigned type)
{
    rtssi_ghc_pointers own = frame.pointers;
    rtssi_ghc_object handler;
    if (type == GHC_UNDERFLOW_FRAME && own.count == 1) {
        f->next_chunk = own.words[0];
        return;
    }
    if (type == GHC_CATCH_FRAME && own.count > 0 &&
        rtssi_ghc_resolve(f->copy, own.words[own.count - 1], &handler) == GHC_FOUND)
        frame.code = rtssi_ghc_info_of(f->copy, &handler)->address;
    list_frame(f, frame);
}

/* Move the pointers of the frames from `at` to `end` down to `to`, and return where they end. */
static uint64_t *gather_frames(rtssi_ghc_pointer_finder *f, uint64_t *to, const uint64_t *at,
                               const uint64_t *end)
{
    rtssi_ghc_memory memory = rtssi_ghc_memory_of(f->copy);
    uint64_t storage[MAX_LARGE_BITMAP_WORDS];
    for (uint64_t size; at < end; at += size) {
        size = rtssi_ghc_frame_size(&memory, at, end);
        if (size == 0) {
            f->broken_stacks++;
            break;
        }
        rtssi_ghc_info *frame = rtssi_ghc_info_at(memory.infos, *at);
        add_srt(f, frame);
        const uint64_t *bits = bitmap_of(f->copy, frame, storage);
        rtssi_ghc_frame listed = {*at, size, {to, 0, false}};
        unsigned type = frame->type;
        for (uint64_t i = 1; i < size; i++) {
            rtssi_ghc_object object;
            if (bits ? !has_bit(bits, i - 1)
                     : rtssi_ghc_object_at(f->copy, at[i], &object) == GHC_FOUND)
                *to++ = at[i];
        }
        listed.pointers.count = (uint64_t)(to - listed.pointers.words);
        if (f->lists_frames)
            list_whole_frame(f, listed, type);
    }
    return to;
}

/* The top of a running thread's stack is half built, so there we take every word for a pointer. */
static rtssi_ghc_pointers gather_running_stack(rtssi_ghc_pointer_finder *f, uint64_t *bottom,
                                               uint64_t *top, uint64_t *end)
{
    rtssi_ghc_memory memory = rtssi_ghc_memory_of(f->copy);
    uint64_t *framed = top + (rtssi_ghc_first_frame(&memory, top, end) - top);
    if (framed < end) /* Even its first frame may be in the making. */
        framed += rtssi_ghc_frame_size(&memory, framed, end);
    uint64_t *first = top - RTSSI_MIN(top - bottom, WORDS_BELOW_POINTER);
    for (const uint64_t *at = first; at < framed; at++) {
        rtssi_ghc_info *info = rtssi_ghc_info_at(&f->copy->heap->infos, *at);
        if (info && rtssi_ghc_is_frame(info->type))
            add_srt(f, info);
    }
    size_t listed = f->frame_count;
    if (f->lists_frames)
        list_frame(f, (rtssi_ghc_frame){.pointers = {first, (uint64_t)(framed - first), false}});
    uint64_t count = (uint64_t)(gather_frames(f, framed, framed, end) - first);
    while (listed < f->frame_count)
        f->frames[listed++].pointers.are_guesses = true;
    return (rtssi_ghc_pointers){first, count, true};
}

static rtssi_ghc_pointers gather_stack(rtssi_ghc_pointer_finder *f, const rtssi_ghc_object *stack,
                                       uint64_t size)
{
    uint64_t pointer = stack->words[GHC_STACK_POINTER];
    bool is_running = false;
    for (size_t i = 0; i < f->running->count; i++) {
        const rtssi_ghc_running_thread *thread = &f->running->threads[i];
        is_running |= thread->stack == stack->address;
        if (thread->stack == stack->address && thread->stack_pointer)
            pointer = thread->stack_pointer;
    }
    uint64_t offset = (pointer - stack->address) / 8;
    if (offset < GHC_STACK_HEADER || offset > size) {
        f->broken_stacks++;
        return (rtssi_ghc_pointers){0};
    }
    uint64_t *top = stack->words + offset;
    uint64_t *end = stack->words + size;
    if (is_running)
        return gather_running_stack(f, stack->words + GHC_STACK_HEADER, top, end);
    return (rtssi_ghc_pointers){top, (uint64_t)(gather_frames(f, top, top, end) - top), false};
}

/* A computation that was interrupted, or a continuation: `leading` pointers, and then frames. */
static rtssi_ghc_pointers gather_saved_frames(rtssi_ghc_pointer_finder *f, uint64_t *words,
                                              uint64_t size, uint64_t header, uint64_t leading)
{
    uint64_t *frames = words + header;
    uint64_t count = (uint64_t)(gather_frames(f, frames, frames, words + size) - frames);
    return (rtssi_ghc_pointers){frames - leading, leading + count, false};
}

static rtssi_ghc_pointers gather_thread(const rtssi_ghc_heap *heap, uint64_t *words)
{
    rtssi_ghc_tso tso = rtssi_ghc_decode_tso(heap->layout, words);
    const uint64_t pointers[] = {tso.label,      tso.stack,           tso.transaction,
                                 tso.exceptions, tso.blocking_queues, tso.blocked_on};
    memcpy(words + 1, pointers, sizeof pointers);
    /* What it waits for is not always an object. */
    return (rtssi_ghc_pointers){words + 1, RTSSI_COUNT(pointers), true};
}

static rtssi_ghc_pointers counted(const uint64_t *words, uint64_t count)
{
    return (rtssi_ghc_pointers){words, count, false};
}

static rtssi_ghc_pointers guessed(const uint64_t *words, uint64_t count)
{
    return (rtssi_ghc_pointers){words, count, true};
}

/* The chunk before it, a count, and the entries. Each opens with a TVar and two of its values. */
static rtssi_ghc_pointers gather_transaction(uint64_t *words, uint64_t size)
{
    uint64_t entries = RTSSI_MIN(words[GHC_TREC_COUNT], GHC_TREC_ENTRIES);
    uint64_t stride = (size - GHC_TREC_HEADER) / GHC_TREC_ENTRIES;
    for (uint64_t i = 0; i < entries; i++)
        memmove(words + 2 + 3 * i, words + GHC_TREC_HEADER + stride * i, 3 * sizeof *words);
    return counted(words + 1, 1 + 3 * entries);
}

rtssi_ghc_pointers rtssi_ghc_pointers_of(rtssi_ghc_pointer_finder *finder,
                                         const rtssi_ghc_object *object, uint64_t size)
{
    rtssi_ghc_info *info = rtssi_ghc_info_of(finder->copy, object);
    uint64_t *w = object->words;
    switch (object->family) {
    case GHC_FUN:
    case GHC_FUN_STATIC:
        add_srt(finder, info);
        return counted(w + 1, RTSSI_MIN(rtssi_ghc_pointer_count(info), size - 1));
    case GHC_THUNK:
        add_srt(finder, info);
        return counted(w + GHC_THUNK_PAYLOAD, rtssi_ghc_pointer_count(info));
    case GHC_THUNK_STATIC:
        add_srt(finder, info);
        return counted(w, 0);
    case GHC_THUNK_SELECTOR:
        return counted(w + GHC_SELECTEE, 1);
    case GHC_IND:
    case GHC_IND_STATIC:
    case GHC_BLACKHOLE:
        return counted(w + GHC_INDIRECTEE, 1);
    case GHC_BCO:
        return counted(w + 1, 3);
    case GHC_PAP: /* A function and its arguments. */
        return guessed(w + GHC_PAP_FUNCTION, size - GHC_PAP_FUNCTION);
    case GHC_AP:
        return guessed(w + GHC_AP_FUNCTION, size - GHC_AP_FUNCTION);
    case GHC_AP_STACK:
        return gather_saved_frames(finder, w, size, GHC_AP_STACK_PAYLOAD, 1);
    case GHC_CONTINUATION:
        return gather_saved_frames(finder, w, size, GHC_CONTINUATION_STACK, 0);
    case GHC_MUT_ARR_PTRS:
        return counted(w + GHC_ARRAY_PAYLOAD, w[1]);
    case GHC_SMALL_MUT_ARR_PTRS:
        return counted(w + GHC_SMALL_ARRAY_PAYLOAD, size - GHC_SMALL_ARRAY_PAYLOAD);
    case GHC_TSO:
        return gather_thread(finder->copy->heap, w);
    case GHC_STACK:
        return gather_stack(finder, object, size);
    case GHC_TREC_CHUNK:
        return gather_transaction(w, size);
    case GHC_WHITEHOLE: /* It is locked, and most likely an MVar. */
        return guessed(w + 1, size - 1);
    case GHC_ARR_WORDS:
    case GHC_COMPACT_NFDATA:
        return counted(w, 0);
    default:
        return counted(w + 1, RTSSI_MIN(rtssi_ghc_pointer_count(info), size - 1));
    }
}
