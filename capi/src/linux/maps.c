/* SPDX-License-Identifier: BSD-3-Clause */
#include "linux/maps.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "linux/files.h"
#include "linux/procfs.h"

/* The words of a line of /proc/PID/maps. */
enum {
    MAPS_PERMISSIONS = 1,
    MAPS_OFFSET = 2,
    MAPS_INODE = 4,
    MAPS_PATH = 5,
};

static bool parse_line(char *line, rtssi_mapping *mapping)
{
    line[strcspn(line, "\n")] = '\0';
    rtssi_drop_deleted_mark(line);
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
    rtssi_mapping file_start = {0};
    while (getline(&line, &capacity, maps) > 0) {
        if (!parse_line(line, &mapping))
            continue;
        if (mapping.offset == 0 && mapping.path[0] == '/')
            file_start = mapping;
        mapping.base =
            mapping.executable && mapping.inode == file_start.inode ? file_start.start : 0;
        if (mapping.base)
            file_start = (rtssi_mapping){0};
        if (visit(&mapping, context))
            break;
    }
    free(line);
    (void)fclose(maps);
    return RTSS_OK;
}

bool rtssi_mapping_is_program(const rtssi_process *process, const rtssi_mapping *mapping)
{
    rtssi_proc_path program = rtssi_process_path(process, "exe");
    return rtssi_link_matches(process->directory, program.text, mapping->path);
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
