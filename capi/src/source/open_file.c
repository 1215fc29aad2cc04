/* SPDX-License-Identifier: BSD-3-Clause */
/* Choosing the runtime whose statistics a saved file holds. */
#include <fcntl.h>
#include <unistd.h>

#include "linux/files.h"
#include "source/open.h"

#define MAX_MAGIC 16

static const rtssi_runtime *runtime_of_file(const char *head)
{
    const rtssi_runtime *fallback = NULL;
    for (const rtssi_runtime *const *each = rtssi_runtimes; *each; each++) {
        const char *magic = (*each)->file_magic;
        if (magic && strncmp(head, magic, strlen(magic)) == 0)
            return *each;
        if (!magic && (*each)->file_reader)
            fallback = *each;
    }
    return fallback;
}

static rtss_status open_file(rtss_source *source, rtssi_request *request, const void *path,
                             rtss_error *error)
{
    if (!path)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "the path is NULL: pass one");
    const rtssi_runtime *runtime = rtssi_runtime_of(request->options.runtime);
    if (runtime && !runtime->file_reader)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "the %s runtime keeps no statistics in a file: read it by pid",
                          rtss_code_word("runtime", runtime->code));
    source->subject = RTSSI_SAVED_FILE;
    rtssi_opening opening = {.request = request, .path = path};
    opening.file = rtssi_open_regular(AT_FDCWD, path);
    if (opening.file < 0)
        return rtssi_refuse_path(path, error);

    char head[MAX_MAGIC + 1] = "";
    rtss_status status =
        pread(opening.file, head, MAX_MAGIC, 0) < 0 ? rtssi_refuse_path(path, error) : RTSS_OK;
    runtime = runtime ? runtime : runtime_of_file(head);
    if (status == RTSS_OK)
        status = rtssi_open_reader(source, runtime, runtime->file_reader, opening, error);
    close(opening.file);
    return status;
}

rtss_status rtss_open_file(const char *path, const rtss_options *options, rtss_source **source,
                           rtss_error *error)
{
    return rtssi_open(open_file, path, RTSSI_FOR_CALLER, options, source, error);
}
