/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/strings.h"

#include <stdio.h>

#define SHOWN 40 /* In bytes or characters. Each takes at most 6 when it is escaped. */

/* Each layout has its buffer first and its length last. Before that are an address, an offset or
 * both. */
bool rtssi_ghc_read_slice(const rtssi_ghc_copy *copy, const rtssi_ghc_object *object,
                          rtssi_ghc_role role, rtssi_ghc_slice *slice)
{
    const rtssi_ghc_info *info = rtssi_ghc_info_of(copy, object);
    uint64_t pointers = rtssi_ghc_pointer_count(info);
    uint64_t last = info->words - UINT64_C(1);
    if (pointers == 0 || info->words == 0 || last < pointers + 2 || last > pointers + 3)
        return false;
    const uint64_t *w = object->words;
    uint64_t pointer = w[1];
    if (role == GHC_BYTE_SLICE) {
        rtssi_ghc_object *wrapper = &slice->wrapper;
        if (rtssi_ghc_resolve(copy, pointer, wrapper) != GHC_FOUND || !wrapper->block ||
            wrapper->family != GHC_CONSTR ||
            rtssi_ghc_pointer_count(rtssi_ghc_info_of(copy, wrapper)) == 0)
            return false;
        pointer = wrapper->words[1];
    }
    if (rtssi_ghc_object_at(copy, pointer, &slice->buffer) != GHC_FOUND || !slice->buffer.block ||
        slice->buffer.family != GHC_ARR_WORDS)
        return false;
    uint64_t unit = role == GHC_UTF16_SLICE ? 2 : 1;
    slice->role = role;
    slice->length = unit * w[last];
    slice->offset = unit * (w[pointers + 1] + (last == pointers + 3 ? w[pointers + 2] : 0));
    if (role == GHC_BYTE_SLICE)
        slice->offset -= slice->buffer.address + sizeof(rtssi_ghc_stub);
    return true;
}

static bool quote(const uint16_t *units, size_t count, bool are_bytes, bool is_cut, char *text)
{
    size_t length = 0;
    text[length++] = '"';
    for (size_t i = 0; i < count; i++) {
        unsigned unit = units[i];
        char *at = text + length;
        size_t room = RTSSI_GHC_MAX_VALUE - length;
        if (unit == '"' || unit == '\\')
            length += (size_t)snprintf(at, room, "\\%c", (int)unit);
        else if (unit >= ' ' && unit <= '~')
            text[length++] = (char)unit;
        else
            length += (size_t)snprintf(at, room, are_bytes ? "\\x%02x" : "\\u%04x", unit);
    }
    (void)snprintf(text + length, RTSSI_GHC_MAX_VALUE - length, "\"%s", is_cut ? "..." : "");
    return count > 0;
}

/* The payload of a large array was not copied, but such an array never moves. */
static bool read_payload(const rtssi_ghc_copy *copy, const rtssi_ghc_slice *slice, void *into,
                         size_t length)
{
    const rtssi_ghc_object *buffer = &slice->buffer;
    if (buffer->block->flags & GHC_IS_STUB)
        return rtssi_target_peek(copy->heap->target,
                                 buffer->address + sizeof(rtssi_ghc_stub) + slice->offset, into,
                                 length);
    uint64_t room = 8 * (buffer->readable - GHC_BYTES_PAYLOAD);
    if (slice->offset > room || length > room - slice->offset)
        return false;
    memcpy(into, (const char *)(buffer->words + GHC_BYTES_PAYLOAD) + slice->offset, length);
    return true;
}

bool rtssi_ghc_quote_slice(const rtssi_ghc_copy *copy, const rtssi_ghc_slice *slice,
                           char text[RTSSI_GHC_MAX_VALUE])
{
    bool are_bytes = slice->role != GHC_UTF16_SLICE;
    uint64_t whole = are_bytes ? slice->length : slice->length / 2;
    size_t count = (size_t)RTSSI_MIN(whole, SHOWN);
    uint16_t units[SHOWN];
    unsigned char bytes[SHOWN];
    if (!(are_bytes ? read_payload(copy, slice, bytes, count)
                    : read_payload(copy, slice, units, 2 * count)))
        return false;
    for (size_t i = 0; are_bytes && i < count; i++)
        units[i] = bytes[i];
    return quote(units, count, are_bytes, whole > count, text);
}

bool rtssi_ghc_quote_list(const rtssi_ghc_copy *copy, const rtssi_ghc_object *cell,
                          const rtssi_ghc_object *first, char text[RTSSI_GHC_MAX_VALUE])
{
    const uint16_t replacement = 0xfffd;
    uint16_t units[SHOWN];
    size_t count = 0;
    rtssi_ghc_object at = *cell;
    rtssi_ghc_object item;
    while (count < SHOWN && at.info == cell->info && at.readable > 2 &&
           rtssi_ghc_resolve(copy, at.words[1], &item) == GHC_FOUND && item.info == first->info) {
        uint32_t point = (uint32_t)item.words[1];
        units[count++] = point <= UINT16_MAX ? (uint16_t)point : replacement;
        if (rtssi_ghc_resolve(copy, at.words[2], &at) != GHC_FOUND)
            return quote(units, count, false, false, text);
    }
    return quote(units, count, false, at.info == cell->info || at.family != GHC_CONSTR, text);
}
