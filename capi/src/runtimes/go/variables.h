/* SPDX-License-Identifier: BSD-3-Clause */
/* Finding the runtime's variables with no symbols, from the code that uses them. */
#ifndef RTSSI_GO_VARIABLES_H
#define RTSSI_GO_VARIABLES_H

#include "runtimes/go/functions.h"

/* Their addresses. Each is 0 unless the code shows it beyond doubt. */
typedef struct rtssi_go_variables {
    uint64_t memstats, controller, work;
    uint64_t sched, allglen, allp;
} rtssi_go_variables;

rtssi_go_variables rtssi_go_find_variables(const rtssi_go_functions *functions,
                                           const rtssi_go_layout *layout);

#endif
