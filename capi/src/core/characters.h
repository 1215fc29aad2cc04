/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The one rule for text that comes from a target. The functions are inline because the formats,
 * which the Python package links, cannot call the library's private functions.
 */
#ifndef RTSSI_CHARACTERS_H
#define RTSSI_CHARACTERS_H

#include <stdbool.h>

#include "core/util.h"

#define RTSSI_REPLACEMENT_CHARACTER 0xFFFDU

typedef struct rtssi_character {
    uint32_t code;     /* RTSSI_REPLACEMENT_CHARACTER for a byte that is not valid UTF-8. */
    size_t length;     /* In bytes; at least 1. */
    bool is_printable; /* It is valid, and cannot move the cursor, end a line or reorder text. */
} rtssi_character;

static inline bool rtssi_is_control(uint32_t code)
{
    static const uint32_t ranges[][2] = {
        {0x0000, 0x001F}, /* C0 */
        {0x007F, 0x009F}, /* DEL and C1 */
        {0x061C, 0x061C}, /* The Arabic letter mark */
        {0x200E, 0x200F}, /* The left-to-right and right-to-left marks */
        {0x2028, 0x202E}, /* Line and paragraph separators; bidirectional embeddings, overrides */
        {0x2066, 0x2069}, /* Bidirectional isolates */
    };
    for (size_t i = 0; i < RTSSI_COUNT(ranges) && code >= ranges[i][0]; i++)
        if (code <= ranges[i][1])
            return true;
    return false;
}

/* The character that `text` starts with. Nothing after a NUL is read. */
static inline rtssi_character rtssi_first_character(const char *text)
{
    static const uint32_t lowest_of_length[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const rtssi_character invalid = {RTSSI_REPLACEMENT_CHARACTER, 1, false};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return (rtssi_character){bytes[0], 1, !rtssi_is_control(bytes[0])};
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return invalid;

    size_t length = 2U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return invalid;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code < lowest_of_length[length] || code > 0x10FFFF || is_surrogate)
        return invalid;
    return (rtssi_character){code, length, !rtssi_is_control(code)};
}

/* Replace each character that is not printable with '?'. */
static inline void rtssi_make_printable(char *text)
{
    char *end = text;
    while (*text) {
        rtssi_character next = rtssi_first_character(text);
        size_t length = next.is_printable ? next.length : 1;
        memmove(end, next.is_printable ? text : "?", length);
        end += length;
        text += next.length;
    }
    *end = '\0';
}

#endif
