/* SPDX-License-Identifier: BSD-3-Clause */
/* Recognising a Go program, and finding all that is read from it. */
#ifndef RTSSI_GO_FIND_H
#define RTSSI_GO_FIND_H

#include "runtimes/go/variables.h"
#include "source/request.h"

typedef struct rtssi_go_program {
    rtssi_target *target;
    char version[32]; /* Such as "1.22.3". */
    const rtssi_go_layout *layout;
    rtssi_go_variables at; /* The collector's are all there. */
} rtssi_go_program;

/* It may also return RTSSI_NOT_HERE and RTSSI_NOT_YET. */
rtss_status rtssi_go_find(rtssi_target *target, const rtssi_request *request,
                          rtssi_go_program *program, rtss_error *error);

bool rtssi_go_is_in_program(rtssi_target *target);

#endif
