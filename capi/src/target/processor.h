/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * What a processor's machine code says about addresses. These are not disassemblers: they know the
 * few instructions that matter and may report too much, so believe only what several agree on.
 */
#ifndef RTSSI_PROCESSOR_H
#define RTSSI_PROCESSOR_H

#include "target/image.h"

/* One instruction's use of a fixed address. */
typedef struct rtssi_reference {
    enum {
        RTSSI_TAKES_ADDRESS, /* It puts the address in a register. */
        RTSSI_LOADS_WORD,    /* It loads the 64 bits that are there. */
        RTSSI_ACCESSES,      /* It reads or writes there, or takes the address. */
    } action;
    uint64_t address;
    bool is_first_argument; /* The address is passed first to the next call. */
} rtssi_reference;

/* The longest stretch of code that is decoded at once, and the most references that it gives. */
#define RTSSI_MAX_CODE 8192
#define RTSSI_MAX_REFERENCES 512

/* In the order of the code. */
typedef struct rtssi_references {
    rtssi_reference items[RTSSI_MAX_REFERENCES];
    size_t count;
} rtssi_references;

/* A stretch of code to decode. Only the instructions from `first` on are reported. */
typedef struct rtssi_code {
    const rtssi_image *image;
    const unsigned char *bytes;
    size_t first, length;
    uint64_t address;
} rtssi_code;

typedef void rtssi_decoder(const rtssi_code *code, rtssi_references *found);

/* Takes the place of an operand in the code, and the address that it may stand for. */
typedef void rtssi_operand_visitor(uint64_t site, uint64_t address, void *context);

typedef struct rtssi_processor {
    const char *name;
    uint16_t machine; /* ELF's code for it. */
    /* How many bytes of earlier code may have built an address that an instruction uses. */
    size_t lead_in;
    /* Finds code that takes the address that `wanted`, a uint64_t, holds. */
    rtssi_matcher *match_use;
    rtssi_decoder *decode;
    /* Lists every access whose address is given in full at that place, as Go's compiler does. */
    rtssi_decoder *list_accesses;
    /* Optional: visit whatever could be an address within `wanted`, in an instruction of any kind.
     */
    void (*visit_operands)(const rtssi_code *code, rtssi_span wanted, rtssi_operand_visitor *visit,
                           void *context);
} rtssi_processor;

/* NULL if there is no decoder for the image's processor. */
const rtssi_processor *rtssi_processor_of(const rtssi_image *image);

/* Move `*site` back to the nearest code below it that takes `address`. Start it at UINT64_MAX. */
bool rtssi_find_use(rtssi_image *image, uint64_t address, uint64_t *site);

/* What the code from `start` to `end` refers to. Nothing if there is no decoder. */
void rtssi_find_references(const rtssi_image *image, uint64_t start, uint64_t end,
                           rtssi_references *found);

/* The same with `list_accesses`, for the image's variables that start as 0. */
void rtssi_find_accesses(const rtssi_image *image, uint64_t start, uint64_t end,
                         rtssi_references *found);

/* For the decoders. */
static inline void rtssi_add_reference(rtssi_references *found, rtssi_reference reference)
{
    if (found->count < RTSSI_MAX_REFERENCES)
        found->items[found->count++] = reference;
}

static inline void rtssi_add_access(const rtssi_code *code, rtssi_references *found,
                                    uint64_t address)
{
    if (address >= code->image->bss_start && address < code->image->bss_end)
        rtssi_add_reference(found, (rtssi_reference){.action = RTSSI_ACCESSES, .address = address});
}

#endif
