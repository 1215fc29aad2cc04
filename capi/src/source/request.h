/* SPDX-License-Identifier: BSD-3-Clause */
/* What a caller wants from a search of a target. */
#ifndef RTSSI_REQUEST_H
#define RTSSI_REQUEST_H

#include "target/target.h"

/* From a search: the runtime is there but still starting, so no other may be taken in its place. */
#define RTSSI_NOT_YET (-1)

/* Why a process is opened. Only the first waits for a runtime that is starting. */
typedef enum rtssi_purpose {
    RTSSI_FOR_CALLER,
    RTSSI_FOR_WATCHING,   /* The caller will try again. */
    RTSSI_FOR_LISTING,    /* No sample is taken. */
    RTSSI_FOR_LAST_STATE, /* It is held at its exit, so a destroyed recorder counts too. */
} rtssi_purpose;

typedef struct rtssi_request {
    rtssi_purpose purpose;
    rtss_options options;
    bool last_try; /* If false, a runtime that is still starting may answer RTSSI_NOT_YET. */
} rtssi_request;

static inline rtssi_log rtssi_request_log(const rtssi_request *request)
{
    return (rtssi_log){.function = request->options.log, .context = request->options.log_context};
}

#endif
