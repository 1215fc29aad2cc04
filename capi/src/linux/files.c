/* SPDX-License-Identifier: BSD-3-Clause */
#include "linux/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "linux/procfs.h"

int rtssi_open_regular(int directory, const char *path)
{
    int handle = openat(directory, path, O_PATH | O_CLOEXEC);
    if (handle < 0)
        return -1;
    struct stat file;
    int fd = -1;
    int cause = EINVAL;
    if (fstat(handle, &file) == 0 && S_ISREG(file.st_mode)) {
        char link[48];
        (void)snprintf(link, sizeof link, "/proc/thread-self/fd/%d", handle);
        fd = open(link, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (fd < 0 && errno == ENOENT) /* There is no /proc, and so no process to race with. */
            fd = openat(directory, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
        cause = errno;
    }
    close(handle);
    errno = cause;
    return fd;
}

rtss_status rtssi_refuse_path(const char *path, rtss_error *error)
{
    if (errno == EINVAL)
        return RTSSI_FAIL(error, RTSS_ERR_BAD_DATA,
                          "%.200s cannot be read at byte 0, as it is not a regular file: copy the "
                          "data into one",
                          path);
    rtss_status status = errno == EACCES || errno == EPERM ? RTSS_ERR_PERMISSION : RTSS_ERR_SYSTEM;
    return RTSSI_FAIL_OS(error, status, errno,
                         "cannot read %.200s: %s; check the path and its permissions", path,
                         strerror(errno));
}

void rtssi_drop_deleted_mark(char *path)
{
    static const char mark[] = " (deleted)";
    size_t length = strlen(path);
    if (length >= sizeof mark && strcmp(path + length - (sizeof mark - 1), mark) == 0)
        path[length - (sizeof mark - 1)] = '\0';
}

bool rtssi_read_link(int directory, const char *name, rtssi_link *link)
{
    ssize_t length = readlinkat(directory, name, link->text, sizeof link->text - 1);
    if (length < 0)
        return false;
    link->text[length] = '\0';
    rtssi_drop_deleted_mark(link->text);
    return true;
}

bool rtssi_link_matches(const rtssi_link *link, const char *path)
{
    for (const char *c = link->text; *c; c++) {
        size_t width = *c == '\n' ? strlen("\\012") : 1;
        if (strncmp(path, *c == '\n' ? "\\012" : c, width) != 0)
            return false;
        path += width;
    }
    return *path == '\0';
}

struct search {
    const char *path;
    bool (*take)(int fd, void *context);
    void *context;
    int descriptors;
    int cause;
};

static bool try_descriptor(int number, void *context)
{
    struct search *search = context;
    char name[16];
    (void)snprintf(name, sizeof name, "%d", number);
    rtssi_link link;
    if (!rtssi_read_link(search->descriptors, name, &link) ||
        !rtssi_link_matches(&link, search->path))
        return false;
    int fd = rtssi_open_regular(search->descriptors, name);
    if (fd < 0) {
        if (errno != ENOENT && errno != EINVAL)
            search->cause = errno;
        return false;
    }
    bool kept = search->take(fd, search->context);
    if (!kept)
        close(fd);
    return kept;
}

rtss_status rtssi_visit_open_files(const rtssi_process *process, const char *path,
                                   bool (*take)(int fd, void *context), void *context,
                                   rtss_error *error)
{
    struct search search = {.path = path, .take = take, .context = context};
    rtssi_proc_path list = rtssi_process_path(process, "fd");
    search.descriptors = openat(process->directory, list.text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (search.descriptors < 0)
        return rtssi_process_fail(process, errno, "list the descriptors", error);
    bool kept = rtssi_any_numbered_entry(search.descriptors, try_descriptor, &search);
    close(search.descriptors);
    if (!kept && search.cause != 0)
        return rtssi_process_fail(process, search.cause, "open a file", error);
    return RTSS_OK;
}
