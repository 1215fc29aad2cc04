/* SPDX-License-Identifier: BSD-3-Clause */
/* What the headers and notes of an ELF core file say. */
#ifndef RTSSI_CORE_FILE_H
#define RTSSI_CORE_FILE_H

#include <elf.h>

#include "target/target.h"

/* A stretch of a file that the process had mapped. */
typedef struct rtssi_core_mapping {
    uint64_t start, end, offset;
    const char *path;
} rtssi_core_mapping;

typedef struct rtssi_core_file {
    const char *path; /* The caller's, for messages while it is opened. */
    int fd;
    rtssi_identity identity;
    uint64_t entry; /* Where the program starts; 0 if that is not known. */
    Elf64_Phdr
        *loads; /* The memory that it describes. This and the next are in order of address. */
    size_t load_count;
    rtssi_core_mapping *mappings;
    size_t mapping_count;
    rtssi_stopped_thread *threads;
    size_t thread_count, thread_capacity;
    char *notes; /* What the paths point into. */
} rtssi_core_file;

/* Close it in either case. */
rtss_status rtssi_core_file_open(rtssi_core_file *core, const char *path, rtss_error *error);
void rtssi_core_file_close(rtssi_core_file *core);

#endif
