/* SPDX-License-Identifier: BSD-3-Clause */
/* The symbols of a program's code, and what they say in Haskell's terms. */
#ifndef RTSSI_GHC_CODE_FUNCTIONS_H
#define RTSSI_GHC_CODE_FUNCTIONS_H

#include "target/symbols.h"

#define RTSSI_GHC_MAX_NAME 256

typedef struct rtssi_ghc_function {
    uint32_t offset; /* Into `code`. */
    uint32_t size, name_offset;
} rtssi_ghc_function;

typedef struct rtssi_ghc_functions {
    rtssi_image file; /* The image, with the descriptor of the file that has the symbols. */
    rtssi_symbols symbols;
    rtssi_span code;
    rtssi_ghc_function *items; /* In order. */
    size_t count, capacity;
    bool lacks_memory;
} rtssi_ghc_functions;

/* `file` must stay open, and `functions` in its place. Release them whatever the result. */
bool rtssi_ghc_read_functions(rtssi_ghc_functions *functions, const rtssi_image *image, int file,
                              rtssi_span code);
void rtssi_ghc_functions_release(rtssi_ghc_functions *functions);

typedef struct rtssi_ghc_symbol {
    enum {
        GHC_NO_SYMBOL,
        GHC_HASKELL_SYMBOL,
        GHC_RUNTIME_SYMBOL, /* One of the runtime's ready-made procedures, such as stg_ap_2_upd. */
        GHC_C_SYMBOL,
    } kind;
    uint64_t address;
    char package[RTSSI_GHC_MAX_NAME], module[RTSSI_GHC_MAX_NAME], name[RTSSI_GHC_MAX_NAME];
} rtssi_ghc_symbol;

/* The symbol that starts at an address, or whose size covers it. */
void rtssi_ghc_symbol_at(rtssi_ghc_functions *functions, uint64_t address,
                         rtssi_ghc_symbol *symbol);

/* The nearest Haskell symbol after an address, or else at or before it. */
void rtssi_ghc_symbol_near(rtssi_ghc_functions *functions, uint64_t address, bool is_after,
                           rtssi_ghc_symbol *symbol);

#endif
