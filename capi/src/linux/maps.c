/* SPDX-License-Identifier: BSD-3-Clause */
#include "linux/maps.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "linux/procfs.h"

/* The words of a line of /proc/PID/maps. */
enum {
    MAPS_PERMISSIONS = 1,
    MAPS_OFFSET = 2,
    MAPS_INODE = 4,
    MAPS_PATH = 5,
};

static void drop_deleted_mark(char *path)
{
    static const char mark[] = " (deleted)";
    size_t length = strlen(path);
    if (length >= sizeof mark && strcmp(path + length - (sizeof mark - 1), mark) == 0)
        path[length - (sizeof mark - 1)] = '\0';
}

static bool parse_line(char *line, rtssi_mapping *mapping)
{
    line[strcspn(line, "\n")] = '\0';
    drop_deleted_mark(line);
    mapping->path = rtssi_skip_words(line, MAPS_PATH);
    if (!mapping->path)
        return false;
    const char *slash = strrchr(mapping->path, '/');
    mapping->file_name = slash ? slash + 1 : mapping->path;
    mapping->executable = rtssi_skip_words(line, MAPS_PERMISSIONS)[2] == 'x';
    return rtssi_parse_number(line, 16, &mapping->start) &&
           rtssi_parse_number(rtssi_skip_words(line, MAPS_OFFSET), 16, &mapping->offset) &&
           rtssi_parse_number(rtssi_skip_words(line, MAPS_INODE), 10, &mapping->inode);
}

rtss_status rtssi_maps_visit(const rtssi_process *process,
                             bool (*visit)(const rtssi_mapping *mapping, void *context),
                             void *context, rtss_error *error)
{
    rtssi_proc_path path = rtssi_process_path(process, "maps");
    int fd = openat(process->directory, path.text, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return rtssi_process_fail(process, errno, "read the maps", error);
    FILE *maps = fdopen(fd, "r");
    if (!maps) {
        close(fd);
        return RTSSI_FAIL_MEMORY(error);
    }

    char *line = NULL;
    size_t capacity = 0;
    rtssi_mapping mapping;
    while (getline(&line, &capacity, maps) > 0)
        if (parse_line(line, &mapping) && visit(&mapping, context))
            break;
    free(line);
    (void)fclose(maps);
    return RTSS_OK;
}

bool rtssi_mapping_is_program(const rtssi_process *process, const rtssi_mapping *mapping)
{
    char target[PATH_MAX] = "";
    rtssi_proc_path path = rtssi_process_path(process, "exe");
    if (readlinkat(process->directory, path.text, target, sizeof target - 1) < 0)
        return false;
    drop_deleted_mark(target);
    return strcmp(target, mapping->path) == 0;
}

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
        cause = errno;
    }
    close(handle);
    errno = cause;
    return fd;
}

int rtssi_mapping_open(const rtssi_process *process, const rtssi_mapping *mapping)
{
    if (rtssi_mapping_is_program(process, mapping)) {
        rtssi_proc_path program = rtssi_process_path(process, "exe");
        return rtssi_open_regular(process->directory, program.text);
    }

    char path[sizeof(rtssi_proc_path) + PATH_MAX];
    rtssi_proc_path root = rtssi_process_path(process, "root");
    (void)snprintf(path, sizeof path, "%s%s", root.text, mapping->path);
    int fd = rtssi_open_regular(process->directory, path);
    /* The device is not compared: on overlayfs and btrfs, maps and stat(2) give different ones. */
    struct stat file;
    if (fd < 0 || (fstat(fd, &file) == 0 && file.st_ino == mapping->inode))
        return fd;
    close(fd);
    errno = ENOENT;
    return -1;
}
