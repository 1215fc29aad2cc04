/* SPDX-License-Identifier: BSD-3-Clause */
/* An ELF file as a process has loaded it. Only program headers are used, so it may be stripped. */
#ifndef RTSSI_IMAGE_H
#define RTSSI_IMAGE_H

#include "linux/memory.h"

#define RTSSI_MAX_SEGMENTS 16

typedef struct rtssi_segment {
    uint64_t start, end; /* Of the part that comes from the file, as addresses in the process. */
    uint64_t offset;
    bool executable;
} rtssi_segment;

typedef struct rtssi_image {
    /*
     * The caller sets these four. The file is preferred, because reading code out of a process
     * adds those pages to its resident memory.
     */
    rtssi_process *process;
    int file;        /* -1 to read from the process. */
    uint64_t base;   /* Where the start of the file is mapped. */
    uint64_t budget; /* The bytes that searches may still read. */

    uint16_t machine;
    uint64_t bias; /* What to add to an address in the file. */
    rtssi_segment read_only[RTSSI_MAX_SEGMENTS];
    size_t read_only_count;
    uint64_t bss_start, bss_end;
} rtssi_image;

typedef enum rtssi_image_result {
    RTSSI_IMAGE_OK,
    RTSSI_IMAGE_UNREADABLE, /* errno says why. */
    RTSSI_IMAGE_32_BIT,
    RTSSI_IMAGE_DAMAGED,
} rtssi_image_result;

rtssi_image_result rtssi_image_load(rtssi_image *image);

/* Read as much of a range as the read-only segment at its start holds. Returns how much. */
size_t rtssi_image_read(const rtssi_image *image, uint64_t address, void *into, size_t length);

/* A stretch of an image. A match starts before `starts`, and may run on to `length`. */
typedef struct rtssi_chunk {
    const unsigned char *bytes;
    size_t starts, length;
    uint64_t address;
} rtssi_chunk;

#define RTSSI_MAX_MATCH_LENGTH 64

/* The last match in a chunk, or NULL. */
typedef const unsigned char *rtssi_matcher(const rtssi_chunk *chunk, const void *wanted);

/*
 * Move `*address` back to the nearest match below it; start it at UINT64_MAX. Searches run
 * backwards because a runtime is linked last, behind what may be hundreds of megabytes.
 */
bool rtssi_image_find_code(rtssi_image *image, rtssi_matcher *match, const void *wanted,
                           uint64_t *address);
bool rtssi_image_find_bytes(rtssi_image *image, const void *bytes, size_t size, uint64_t *address);

/* Call `visit` for each variable in the file's symbol table, if it has one. */
typedef void rtssi_symbol_visitor(const char *name, uint64_t address, void *context);
void rtssi_image_visit_objects(const rtssi_image *image, rtssi_symbol_visitor *visit,
                               void *context);

#endif
