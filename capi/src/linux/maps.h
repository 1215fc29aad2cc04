/* SPDX-License-Identifier: BSD-3-Clause */
/* What a process has mapped, and the files behind that. */
#ifndef RTSSI_MAPS_H
#define RTSSI_MAPS_H

#include "linux/process.h"

typedef struct rtssi_mapping {
    uint64_t start, offset, inode;
    bool executable;
    /* In the first code of a loaded file, where that file starts; else 0. Linkers map no code. */
    uint64_t base;
    const char *path;      /* As the target names it, without " (deleted)"; "" if there is none. */
    const char *file_name; /* The last part of `path`. */
} rtssi_mapping;

/* Call `visit` for each mapping in order of address, until it returns true. */
rtss_status rtssi_maps_visit(const rtssi_process *process,
                             bool (*visit)(const rtssi_mapping *mapping, void *context),
                             void *context, rtss_error *error);

/* Whether a mapping is of the process's executable. */
bool rtssi_mapping_is_program(const rtssi_process *process, const rtssi_mapping *mapping);

/* The very file that is mapped, open for reading, or -1 with errno set. */
int rtssi_mapping_open(const rtssi_process *process, const rtssi_mapping *mapping);

#endif
