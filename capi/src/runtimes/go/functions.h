/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Go's own table of functions. The runtime needs it to walk stacks, so a stripped program has it
 * too.
 */
#ifndef RTSSI_GO_FUNCTIONS_H
#define RTSSI_GO_FUNCTIONS_H

#include "runtimes/go/layout.h"
#include "target/processor.h"

/* The start of each part of the table. The runtime's functions come before the program's. */
typedef struct rtssi_go_functions {
    const rtssi_image *image;
    uint64_t text;
    rtssi_span bss, noptrbss; /* The variables that start as 0, with pointers and without. */

    size_t count, names_size, records_size;
    struct {
        uint32_t entry, record; /* Offsets from `text`, and in the slice of records. */
    } index[8192];
    char names[256 * 1024];
    unsigned char records[512 * 1024]; /* From the first function's on. */
} rtssi_go_functions;

/* False if the table is not found, as before the loader has relocated the program. */
bool rtssi_go_functions_load(rtssi_go_functions *functions, const rtssi_image *image,
                             const rtssi_go_layout *layout);

/* The variables that a function uses. None if there is no such function. */
void rtssi_go_accesses_of(const rtssi_go_functions *functions, const char *name,
                          rtssi_references *found);

#endif
