/* SPDX-License-Identifier: BSD-3-Clause */
/* The reader of a saved statistics file. */
#include <stdlib.h>
#include <unistd.h>

#include "runtimes/polyml/decode.h"
#include "runtimes/polyml/readers.h"

static rtss_status file_read(void *state, rtss_stats *stats, rtss_error *error)
{
    (void)error;
    *stats = *(const rtss_stats *)state;
    return RTSS_OK;
}

static rtss_status decode_file(const rtssi_opening *opening, unsigned char *bytes,
                               rtss_error *error)
{
    ssize_t length = pread(opening->file, bytes, RTSSI_POLYML_MAX_SIZE + 1, 0);
    if (length < 0)
        return RTSSI_FAIL_OS(error, RTSS_ERR_SYSTEM, errno, "cannot read %.200s: %s", opening->path,
                             strerror(errno));
    rtssi_polyml_fault fault = rtssi_polyml_decode(bytes, (size_t)length, opening->state);
    if (fault.what)
        return RTSSI_FAIL(error, RTSS_ERR_BAD_DATA,
                          "%.200s cannot be read at byte %zu, as %s: give a whole copy of a "
                          "poly-stats-PID file",
                          opening->path, fault.offset, fault.what);
    return RTSS_OK;
}

static rtss_status file_open(rtssi_opening *opening, rtss_error *error)
{
    opening->state = malloc(sizeof(rtss_stats));
    unsigned char *bytes = malloc(RTSSI_POLYML_MAX_SIZE + 1);
    rtss_status status =
        opening->state && bytes ? decode_file(opening, bytes, error) : RTSSI_FAIL_MEMORY(error);
    free(bytes);
    return status;
}

const rtssi_reader rtssi_polyml_file_reader = {
    .open = file_open,
    .read = file_read,
    .close = free,
};
