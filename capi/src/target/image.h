/* SPDX-License-Identifier: BSD-3-Clause */
/* An ELF file as a process has loaded it. Only program headers are used, so it may be stripped. */
#ifndef RTSSI_IMAGE_H
#define RTSSI_IMAGE_H

#include "target/target.h"

#define RTSSI_MAX_SEGMENTS 16
#define RTSSI_MAX_PROGRAM_HEADERS 64

/* The addresses from `start` up to `end`. */
typedef struct rtssi_span {
    uint64_t start, end;
} rtssi_span;

typedef struct rtssi_segment {
    uint64_t start, end; /* Of the part that comes from the file, as addresses in the process. */
    uint64_t offset;
    bool executable;
} rtssi_segment;

typedef struct rtssi_image {
    rtssi_target *target;
    /* The file is preferred, since reading code out of a process adds to its resident memory. */
    int file;        /* -1 to read from the target. */
    uint64_t base;   /* Where the start of the file is mapped. */
    uint64_t budget; /* The bytes that searches may still read. */

    uint16_t machine;
    bool is_32_bit;
    uint64_t bias; /* What to add to an address in the file. */
    rtssi_segment read_only[RTSSI_MAX_SEGMENTS];
    size_t read_only_count;
    uint64_t data_start; /* Of the variables that have a first value, which end at the next. */
    uint64_t bss_start, bss_end;
    rtssi_segment data; /* The largest writable one. */
} rtssi_image;

typedef enum rtssi_image_result {
    RTSSI_IMAGE_OK,
    RTSSI_IMAGE_UNREADABLE, /* errno says why. */
    RTSSI_IMAGE_DAMAGED,
    RTSSI_IMAGE_TOO_MANY_HEADERS,
} rtssi_image_result;

/* Close the image afterwards, whatever the result. */
rtssi_image_result rtssi_image_open(rtssi_image *image, rtssi_target *target,
                                    const rtssi_module *module, uint64_t budget);
void rtssi_image_close(rtssi_image *image);

/* The part of opening that reads the headers, for an image whose first four members are set. */
rtssi_image_result rtssi_image_load(rtssi_image *image);

/* The read-only segment that holds an address, or NULL. */
const rtssi_segment *rtssi_image_segment_at(const rtssi_image *image, uint64_t address);

/* The pointer that the linker or loader has stored at an address in the image's data, or 0. */
uint64_t rtssi_image_linked_pointer(const rtssi_image *image, uint64_t address);

/* Read as much of a range as the read-only segment at its start holds. Returns how much. */
size_t rtssi_image_read(const rtssi_image *image, uint64_t address, void *into, size_t length);

/* Read a range of `data` as the linker left it. Only a program at a fixed address has that whole.
 */
bool rtssi_image_read_data(const rtssi_image *image, uint64_t address, void *into, size_t length);

/* A string of the read-only segments, cut to fit; "" if there is none. */
const char *rtssi_image_string(const rtssi_image *image, uint64_t address, char *text,
                               size_t capacity);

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

#endif
