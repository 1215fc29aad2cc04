/* SPDX-License-Identifier: BSD-3-Clause */
/* Text that is built in a caller's buffer. */
#ifndef RTSSI_TEXT_H
#define RTSSI_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#include "core/util.h"

/* Enough for anything that the formats make of one sample. */
#define RTSSI_TEXT_CAPACITY 65536

/* As with snprintf(3), `length` counts on past the capacity, and the text always ends in NUL. */
typedef struct rtssi_text {
    char *data;
    size_t capacity, length;
} rtssi_text;

#define RTSSI_TEXT(buffer) ((rtssi_text){(buffer), sizeof(buffer), 0})

RTSSI_PRINTF(2) void rtssi_text_add(rtssi_text *text, const char *format, ...);

/* A quoted JSON string, or null for NULL. */
void rtssi_text_add_json(rtssi_text *text, const char *string);
/* A target's text, made harmless for a terminal; and the same as a quoted cell of CSV. */
void rtssi_text_add_plain(rtssi_text *text, const char *string);
void rtssi_text_add_csv(rtssi_text *text, const char *string);

/* Whether a spreadsheet would run a cell with this text, unless an apostrophe is put before it. */
bool rtssi_looks_like_formula(const char *string);

#endif
