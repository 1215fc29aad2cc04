/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The best name that can be had for an address of code. What is learnt of each program and library
 * is kept for as long as the source is open, so that later tables are quick.
 */
#ifndef RTSSI_GHC_CODE_NAMES_H
#define RTSSI_GHC_CODE_NAMES_H

#include <rtsstats/table.h>

#include "runtimes/ghc/code/functions.h"
#include "runtimes/ghc/program.h"

/* Why some names are poorer than they could be. */
typedef struct rtssi_ghc_shortfalls {
    bool is_hidden, is_stripped, is_guess, is_compressed;
} rtssi_ghc_shortfalls;

/* Start it as zeros. */
typedef struct rtssi_ghc_names {
    const rtssi_ghc_program *program;
    struct rtssi_ghc_binary *binaries; /* A list. */
    rtssi_ghc_shortfalls shortfalls;   /* Of this table's names, for its note. */
    bool lacked_room;
} rtssi_ghc_names;

/* Call this for each table, during a search. It refuses a file of symbols of another build. */
rtss_status rtssi_ghc_names_begin(rtssi_ghc_names *names, const rtssi_ghc_program *program,
                                  const char *symbols, rtss_error *error);

/* Say what would give better names than those since the beginning. */
void rtssi_ghc_names_note(const rtssi_ghc_names *names, rtss_table *table);

void rtssi_ghc_names_release(rtssi_ghc_names *names);

/* A text that is not known is "". */
typedef struct rtssi_ghc_place {
    enum {
        GHC_IN_HASKELL,
        GHC_IN_RUNTIME, /* In a stripped program, all code after the last Haskell module. */
        GHC_IN_C,
    } language;
    /* The address in its file, for a debugger: "0x4087f0", or "libHSbase+0x1a0". */
    char address[96];
    char function[2 * RTSSI_GHC_MAX_NAME]; /* The top-level one, as in "Main.book"; or that of C. */
    char user[2 * RTSSI_GHC_MAX_NAME]; /* For a function that is not exported, one that uses it. */
    char module[RTSSI_GHC_MAX_NAME], package[RTSSI_GHC_MAX_NAME];
    bool is_guess;                         /* Of those two. */
    char location[3 * RTSSI_GHC_MAX_NAME]; /* As in the column of that name. */
    char line[RTSSI_GHC_MAX_NAME];         /* As in "Shop.hs:22". */
} rtssi_ghc_place;

/* For the info pointer of a closure or a frame, or for any instruction. */
void rtssi_ghc_place_of(rtssi_ghc_names *names, uint64_t address, rtssi_ghc_place *place);

/*
 * For people: "Main.book (Shop.hs:22)", or with no function "Main (0x4087f0, used by Main.book)",
 * or "Main? (0x4087f0)" for a guess. Without `has_detail` the part in brackets is left out.
 */
#define RTSSI_GHC_MAX_PLACE 1400
const char *rtssi_ghc_place_label(const rtssi_ghc_place *place, bool has_detail,
                                  char text[RTSSI_GHC_MAX_PLACE]);

#endif
