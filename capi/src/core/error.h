/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef RTSSI_ERROR_H
#define RTSSI_ERROR_H

#include <rtsstats/rtsstats.h>

#include "core/util.h"

/* Fill the caller's error, if there is one. Control characters become '?'. */
RTSSI_PRINTF(3)
void rtssi_set_error(rtss_error *error, rtss_status status, const char *format, ...);

/* The same, with the status as its value. A macro, so that analysers see what is returned. */
#define RTSSI_FAIL(error, status, ...) (rtssi_set_error(error, status, __VA_ARGS__), (status))

#define RTSSI_FAIL_MEMORY(error) RTSSI_FAIL(error, RTSS_ERR_SYSTEM, "out of memory")

#endif
