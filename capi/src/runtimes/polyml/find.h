/* SPDX-License-Identifier: BSD-3-Clause */
/* Finding Poly/ML, and the statistics file that it has open, in another process. */
#ifndef RTSSI_POLYML_FIND_H
#define RTSSI_POLYML_FIND_H

#include "target/target.h"

typedef struct rtssi_polyml_found {
    bool is_there;
    char version[16]; /* "" if not known. */
    int file;         /* -1 if it exports none. For the caller to close, after a failure too. */
} rtssi_polyml_found;

rtss_status rtssi_polyml_find(rtssi_target *target, rtssi_polyml_found *found, rtss_error *error);

#endif
