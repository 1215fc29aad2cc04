/* SPDX-License-Identifier: BSD-3-Clause */
#include "target/live_map.h"

#include <fcntl.h>
#include <stdlib.h>

#include "linux/files.h"

/* The words of a line of /proc/PID/maps. */
enum {
    MAPS_PERMISSIONS = 1,
    MAPS_OFFSET = 2,
    MAPS_INODE = 4,
    MAPS_PATH = 5,
};

static bool parse_line(char *line, rtssi_region *region)
{
    rtssi_drop_deleted_mark(line);
    const char *permissions = rtssi_skip_words(line, MAPS_PERMISSIONS);
    const char *offset = rtssi_skip_words(permissions, MAPS_OFFSET - MAPS_PERMISSIONS);
    const char *inode = rtssi_skip_words(offset, MAPS_INODE - MAPS_OFFSET);
    const char *dash = strchr(line, '-');
    region->path = rtssi_skip_words(inode, MAPS_PATH - MAPS_INODE);
    if (!region->path || !dash)
        return false;
    region->readable = permissions[0] == 'r';
    region->writable = permissions[1] == 'w';
    region->executable = permissions[2] == 'x';
    return rtssi_parse_number(line, 16, &region->start) &&
           rtssi_parse_number(dash + 1, 16, &region->end) &&
           rtssi_parse_number(offset, 16, &region->offset) &&
           rtssi_parse_number(inode, 10, &region->inode);
}

static void name_program(const rtssi_process *process, rtssi_map *map)
{
    rtssi_proc_path link = rtssi_process_path(process, "exe");
    rtssi_link program;
    if (!rtssi_read_link(process->directory, link.text, &program))
        return;
    for (size_t i = 0; i < map->region_count && !map->program_path; i++)
        if (rtssi_link_matches(&program, map->regions[i].path))
            map->program_path = map->regions[i].path;
}

rtss_status rtssi_load_live_map(const rtssi_process *process, rtssi_map *map, rtss_error *error)
{
    rtssi_proc_path path = rtssi_process_path(process, "maps");
    size_t length;
    map->text = rtssi_read_whole(process->directory, path.text, &length);
    /* They are empty once the thread has ended, as it does first in an exec by another one. */
    if (!map->text || length == 0)
        return rtssi_process_fail(process, map->text ? ESRCH : errno, "read the maps", error);
    size_t lines = 1;
    for (const char *c = map->text; (c = strchr(c, '\n')); c++)
        lines++;
    map->regions = calloc(lines, sizeof *map->regions);
    if (!map->regions)
        return RTSSI_FAIL_MEMORY(error);

    for (char *line = map->text, *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        map->region_count += parse_line(line, &map->regions[map->region_count]);
    }
    name_program(process, map);
    return RTSS_OK;
}
