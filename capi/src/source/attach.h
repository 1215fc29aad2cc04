/* SPDX-License-Identifier: BSD-3-Clause */
/* Searching another process, which may be starting, ending or about to run another program. */
#ifndef RTSSI_ATTACH_H
#define RTSSI_ATTACH_H

#include "source/request.h"

/* One search. It may be called again, and must then first drop what it found before. */
typedef rtss_status rtssi_attempt(rtssi_target *target, const rtssi_request *request, void *context,
                                  rtss_error *error);

/*
 * Open a process and search it, as often as the request's purpose calls for. RTSSI_NOT_HERE if
 * nothing was found. `*target` is for the caller to close, after a failure too.
 */
rtss_status rtssi_attach(int64_t pid, rtssi_request *request, rtssi_attempt *attempt, void *context,
                         rtssi_target **target, rtss_error *error);

#endif
