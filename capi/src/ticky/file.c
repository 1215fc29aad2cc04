/* SPDX-License-Identifier: BSD-3-Clause */
/* Files and descriptors. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ticky/model.h"

#define MAGIC_SIZE (sizeof RTSSI_EVENTLOG_MAGIC - 1)
#define FIRST_CAPACITY ((size_t)65536)

static rtss_status refuse(const char *path, rtss_error *error)
{
    rtss_status status = errno == EACCES ? RTSS_ERR_PERMISSION : RTSS_ERR_SYSTEM;
    return RTSSI_FAIL_OS(error, status, errno,
                         "cannot read %.200s: %s; check the path and its permissions", path,
                         strerror(errno));
}

static rtss_status refuse_size(const char *path, rtss_error *error)
{
    return RTSSI_FAIL(error, RTSS_ERR_BAD_DATA,
                      "%.200s goes on past 1 GiB, the limit for a report: check the path", path);
}

/* 0 for a pipe, whose size shows only as it is read. */
static uint64_t size_of(FILE *stream)
{
    struct stat file;
    return fstat(fileno(stream), &file) == 0 && S_ISREG(file.st_mode) ? (uint64_t)file.st_size : 0;
}

/* `start` is what has been read of the stream so far. */
static rtss_status read_report(rtss_ticky *ticky, FILE *stream, const char *start, size_t length,
                               const char *path, rtss_error *error)
{
    uint64_t size = size_of(stream);
    if (size > RTSSI_TICKY_MAX_TEXT)
        return refuse_size(path, error);
    /* The first piece is small, so that a file of another kind is refused before it is loaded. */
    for (size_t capacity = FIRST_CAPACITY;;) {
        char *grown = rtssi_ticky_has_room(capacity) ? realloc(ticky->file, capacity + 2) : NULL;
        if (!grown)
            return RTSSI_FAIL(error, RTSS_ERR_SYSTEM,
                              "out of memory for %zu MiB of %.200s: a report is held whole, up to "
                              "the limit of 1 GiB; run this where more memory is free",
                              capacity >> 20, path);
        if (!ticky->file)
            memcpy(grown, start, length);
        ticky->file = grown;
        size_t got = fread(grown + length, 1, capacity + 1 - length, stream);
        length += got;
        const char *nul = memchr(grown, '\0', length);
        if (nul)
            return RTSSI_FAIL(
                error, RTSS_ERR_BAD_DATA,
                "%.200s has a NUL at byte %td, so it is neither a ticky report nor an "
                "eventlog: if it is UTF-16, save it as UTF-8",
                path, nul - grown);
        if (length > RTSSI_TICKY_MAX_TEXT)
            return refuse_size(path, error);
        if (length <= capacity)
            break;
        capacity = (size_t)(size > capacity ? size : RTSSI_MIN(2 * capacity, RTSSI_TICKY_MAX_TEXT));
    }
    ticky->file[length] = '\0';
    return ferror(stream) ? RTSS_ERR_SYSTEM
                          : rtssi_ticky_parse_report(ticky, ticky->file, path, error);
}

rtss_status rtss_ticky_read_file(const char *path, rtss_ticky **ticky, rtss_error *error)
{
    if (!path || !ticky)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "the path or the result's place is NULL: pass both");
    *ticky = NULL;
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return refuse(path, error);
    rtss_ticky *read = rtssi_ticky_new();
    if (!read) {
        (void)fclose(stream);
        return RTSSI_FAIL_MEMORY(error);
    }

    char start[MAGIC_SIZE];
    size_t length = fread(start, 1, sizeof start, stream);
    rtss_status status = length == MAGIC_SIZE && memcmp(start, RTSSI_EVENTLOG_MAGIC, length) == 0
                             ? rtssi_ticky_parse_eventlog(read, stream, path, error)
                             : read_report(read, stream, start, length, path, error);
    if (ferror(stream))
        status = refuse(path, error);
    (void)fclose(stream);
    return rtssi_ticky_finish(read, status, ticky, error);
}

FILE *rtssi_ticky_open_output(int fd)
{
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    FILE *stream = copy < 0 ? NULL : fdopen(copy, "w");
    if (copy >= 0 && !stream)
        close(copy);
    return stream;
}

rtss_status rtssi_ticky_close_output(FILE *stream, rtss_error *error)
{
    bool failed = !stream || ferror(stream);
    if ((stream && fclose(stream) != 0) || failed)
        return RTSSI_FAIL_OS(error, RTSS_ERR_SYSTEM, errno, "cannot write the counters: %s",
                             strerror(errno));
    return RTSS_OK;
}
