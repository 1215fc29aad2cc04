/* SPDX-License-Identifier: BSD-3-Clause */
/* The symbol table of an image's file. It is read piece by piece, so it may have any size. */
#ifndef RTSSI_SYMBOLS_H
#define RTSSI_SYMBOLS_H

#include "target/image.h"

#define RTSSI_MAX_SYMBOL_NAME 1024

typedef struct rtssi_symbol {
    uint64_t address, size;
    uint32_t name_offset;
    bool is_variable;
} rtssi_symbol;

typedef struct rtssi_symbols {
    const rtssi_image *image;
    uint64_t offset, count;             /* Of the table in the file. */
    uint64_t names_offset, names_size;  /* Of its strings. */
    uint64_t window_start, window_size; /* The strings that were read last. */
    char window[4 * RTSSI_MAX_SYMBOL_NAME + 1];
} rtssi_symbols;

/* Choose the full table, or else that of exported symbols. False if the file has neither. */
bool rtssi_symbols_open(rtssi_symbols *symbols, const rtssi_image *image);
/* Choose only the exported symbols, which are far fewer. */
bool rtssi_symbols_open_exported(rtssi_symbols *symbols, const rtssi_image *image);

/* Call `visit` for each symbol that the file defines, in no particular order. */
typedef void rtssi_symbol_visitor(rtssi_symbols *symbols, const rtssi_symbol *symbol,
                                  void *context);
void rtssi_symbols_visit(rtssi_symbols *symbols, rtssi_symbol_visitor *visit, void *context);

/* A name may be cut after RTSSI_MAX_SYMBOL_NAME bytes. It lasts until the next call. */
const char *rtssi_symbol_name(rtssi_symbols *symbols, const rtssi_symbol *symbol);

/* Where the section with this name is loaded. False if the file has none. */
bool rtssi_image_section(const rtssi_image *image, const char *name, rtssi_span *span);

/* Copy the start of that section from the file, and return how much of it there was. */
size_t rtssi_image_read_section(const rtssi_image *image, const char *name, void *into,
                                size_t capacity);

/* Whether the file asks the loader for a library whose name `is_wanted` accepts. */
bool rtssi_image_needs(const rtssi_image *image, bool (*is_wanted)(const char *library));

#endif
