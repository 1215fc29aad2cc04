/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef RTSSI_ERROR_H
#define RTSSI_ERROR_H

#include <errno.h>

#include <rtsstats/rtsstats.h>

#include "core/util.h"

/* Fill the caller's error, if there is one. What is not printable becomes '?'. */
RTSSI_PRINTF(4)
void rtssi_set_error(rtss_error *error, rtss_status status, int os_error, const char *format, ...);

/* The same, with the status as its value. Macros, so that analysers see what is returned. */
#define RTSSI_FAIL_OS(error, status, os_error, ...)                                                \
    (rtssi_set_error(error, status, os_error, __VA_ARGS__), (status))
#define RTSSI_FAIL(error, status, ...) RTSSI_FAIL_OS(error, status, 0, __VA_ARGS__)
#define RTSSI_FAIL_MEMORY(error) RTSSI_FAIL_OS(error, RTSS_ERR_SYSTEM, ENOMEM, "out of memory")
/* Pass on an error of our own, whose size may differ from the caller's. */
#define RTSSI_FAIL_AS(error, status, cause)                                                        \
    RTSSI_FAIL_OS(error, status, (cause)->os_error, "%s", (cause)->message)

#endif
