/* SPDX-License-Identifier: BSD-3-Clause */
/* Telling the caller what a search is doing, through the callback in its options. */
#ifndef RTSSI_LOG_H
#define RTSSI_LOG_H

#include <stdbool.h>

#include "core/error.h"

typedef struct rtssi_log {
    rtss_log_function *function; /* NULL if nobody listens. */
    void *context;
    bool omits_steps;
} rtssi_log;

/* `level` is an RTSS_LOG_ code. The line is made safe to print. */
RTSSI_PRINTF(3) void rtssi_log_line(const rtssi_log *log, uint32_t level, const char *format, ...);

#endif
