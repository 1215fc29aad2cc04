/* SPDX-License-Identifier: BSD-3-Clause */
/* Finding Poly/ML, and the statistics file that it has open, in another process. */
#ifndef RTSSI_POLYML_FIND_H
#define RTSSI_POLYML_FIND_H

#include "linux/process.h"

typedef struct rtssi_polyml_runtime {
    bool is_there;
    char version[16]; /* "" if not known. */
    int file;         /* -1 if it exports none. For the caller to close, after a failure too. */
} rtssi_polyml_runtime;

rtss_status rtssi_polyml_find(rtssi_process *process, rtssi_polyml_runtime *runtime,
                              rtss_error *error);

#endif
