/* SPDX-License-Identifier: BSD-3-Clause */
#include "format/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util.h"

static bool is_open_for_writing(int descriptor)
{
    int flags = fcntl(descriptor, F_GETFL);
    return flags >= 0 && (flags & O_ACCMODE) != O_RDONLY;
}

int rtssi_destination_descriptor(const char *path)
{
    /* The first stands for names such as /dev/fd/3. */
    const char *folder = strstr(path, "/fd/");
    int candidates[] = {folder ? (int)strtol(folder + strlen("/fd/"), NULL, 10) : -1, STDOUT_FILENO,
                        STDERR_FILENO};
    struct stat named;
    struct stat held;
    for (size_t i = 0; i < RTSSI_COUNT(candidates) && stat(path, &named) == 0; i++)
        if (is_open_for_writing(candidates[i]) && fstat(candidates[i], &held) == 0 &&
            named.st_dev == held.st_dev && named.st_ino == held.st_ino)
            return candidates[i];
    return -1;
}

bool rtssi_destination_is_writable(const char *path)
{
    if (rtssi_destination_descriptor(path) >= 0)
        return true;
    struct stat file;
    if (stat(path, &file) == 0) {
        errno = EISDIR;
        return !S_ISDIR(file.st_mode) && access(path, W_OK) == 0;
    }
    if (errno != ENOENT || path[0] == '\0' || path[strlen(path) - 1] == '/')
        return false;
    char copy[PATH_MAX];
    (void)snprintf(copy, sizeof copy, "%s", path);
    return access(dirname(copy), W_OK | X_OK) == 0;
}
