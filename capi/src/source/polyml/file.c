/* SPDX-License-Identifier: BSD-3-Clause */
/* The source for a saved statistics file. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "linux/files.h"
#include "source/open.h"
#include "source/polyml/decode.h"

static rtss_status file_read(void *state, rtss_stats *stats, rtss_error *error)
{
    (void)error;
    *stats = *(const rtss_stats *)state;
    return RTSS_OK;
}

static rtss_status refuse_path(const char *path, rtss_error *error)
{
    if (errno == EINVAL)
        return RTSSI_FAIL(error, RTSS_ERR_BAD_DATA,
                          "%.200s cannot be read at byte 0, as it is not a regular file: copy the "
                          "statistics into one",
                          path);
    rtss_status status = errno == EACCES || errno == EPERM ? RTSS_ERR_PERMISSION : RTSS_ERR_SYSTEM;
    return RTSSI_FAIL_OS(error, status, errno,
                         "cannot read %.200s: %s; check the path and its permissions", path,
                         strerror(errno));
}

static rtss_status decode_file(const char *path, unsigned char *bytes, rtss_stats *stats,
                               rtss_error *error)
{
    int fd = rtssi_open_regular(AT_FDCWD, path);
    if (fd < 0)
        return refuse_path(path, error);
    ssize_t length = pread(fd, bytes, RTSSI_POLYML_MAX_SIZE + 1, 0);
    rtss_status status = length < 0 ? refuse_path(path, error) : RTSS_OK;
    close(fd);
    if (status != RTSS_OK)
        return status;
    rtssi_polyml_fault fault = rtssi_polyml_decode(bytes, (size_t)length, stats);
    if (fault.what)
        return RTSSI_FAIL(error, RTSS_ERR_BAD_DATA,
                          "%.200s cannot be read at byte %zu, as %s: give a whole copy of a "
                          "poly-stats-PID file",
                          path, fault.offset, fault.what);
    return RTSS_OK;
}

static const rtssi_reader file_reader = {
    .runtime = RTSS_RUNTIME_POLYML,
    .read = file_read,
    .close = free,
};

static rtss_status attach(rtss_source *source, rtssi_request *request, rtss_error *error)
{
    if (!request->path)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "the path is NULL: pass one");
    if (request->options.runtime != 0 && request->options.runtime != RTSS_RUNTIME_POLYML)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "only Poly/ML keeps its statistics in a file: read others by pid");
    source->reader = &file_reader;
    source->subject = RTSSI_SAVED_FILE;
    source->os_fields = false;
    source->state = malloc(sizeof(rtss_stats));
    unsigned char *bytes = malloc(RTSSI_POLYML_MAX_SIZE + 1);
    rtss_status status = source->state && bytes
                             ? decode_file(request->path, bytes, source->state, error)
                             : RTSSI_FAIL_MEMORY(error);
    free(bytes);
    return status;
}

rtss_status rtss_open_file(const char *path, const rtss_options *options, rtss_source **source,
                           rtss_error *error)
{
    return rtssi_open(attach, (rtssi_request){.path = path}, options, source, error);
}
