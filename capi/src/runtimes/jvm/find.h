/* SPDX-License-Identifier: BSD-3-Clause */
/* Finding a JVM, and the block of counters in it. */
#ifndef RTSSI_JVM_FIND_H
#define RTSSI_JVM_FIND_H

#include "source/request.h"

typedef struct rtssi_jvm_block {
    uint64_t address;
    size_t size;
    int file; /* The same bytes in a file, which takes no leave to trace the process; or -1. */
} rtssi_jvm_block;

/* It may also return RTSSI_NOT_HERE and RTSSI_NOT_YET. `block->file` is always set. */
rtss_status rtssi_jvm_find(rtssi_target *target, const rtssi_request *request,
                           rtssi_jvm_block *block, rtss_error *error);

/* Whether the program is one of the JDK's launchers, such as java. */
bool rtssi_jvm_is_in_program(rtssi_target *target);

#endif
