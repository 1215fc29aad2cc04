/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/polyml/find.h"

#include <inttypes.h>
#include <stdio.h>

#include "target/image.h"
#include "target/live.h"

#define SHARED_RUNTIME "libpolyml.so"
#define PROGRAM "poly"
#define FILE_PREFIX "poly-stats-"
/* PolyML.rtsVersion's name for the interpreter, which is in every build and ends in the version. */
#define VERSION_PREFIX "Portable-"
#define VERSION_BUDGET (64 * RTSSI_MIB)

static void find_version(rtssi_target *target, const rtssi_module *module,
                         rtssi_polyml_found *found)
{
    rtssi_image image;
    uint64_t address = UINT64_MAX;
    char text[sizeof found->version] = "";
    if (rtssi_image_open(&image, target, module, VERSION_BUDGET) == RTSSI_IMAGE_OK &&
        rtssi_image_find_bytes(&image, VERSION_PREFIX, strlen(VERSION_PREFIX), &address))
        rtssi_image_read(&image, address + strlen(VERSION_PREFIX), text, sizeof text - 1);
    if (text[strspn(text, "0123456789.")] == '\0')
        memcpy(found->version, text, sizeof text);
    rtssi_image_close(&image);
}

/* The name must have the process's own pid, since it may also be reading another's file. */
static const char *find_mapped_file(const rtssi_target *target)
{
    const rtssi_map *map = rtssi_target_map(target);
    char wanted[40] = "";
    for (size_t i = 0; i < map->region_count; i++) {
        const char *name = rtssi_file_name(map->regions[i].path);
        if (strncmp(name, FILE_PREFIX, strlen(FILE_PREFIX)) != 0)
            continue;
        if (!wanted[0])
            (void)snprintf(wanted, sizeof wanted, FILE_PREFIX "%" PRIu64,
                           rtssi_target_inner_pid(target));
        if (strcmp(name, wanted) == 0)
            return map->regions[i].path;
    }
    return NULL;
}

static bool keep_file(int fd, void *context)
{
    ((rtssi_polyml_found *)context)->file = fd;
    return true;
}

/* No path is ever opened: one could lead to a dead namesake's file, or out of a container. */
rtss_status rtssi_polyml_find(rtssi_target *target, rtssi_polyml_found *found, rtss_error *error)
{
    *found = (rtssi_polyml_found){.file = -1};
    const rtssi_map *map = rtssi_target_map(target);
    for (size_t i = 0; i < map->module_count; i++) {
        const rtssi_module *module = &map->modules[i];
        bool is_library = strncmp(module->file_name, SHARED_RUNTIME, strlen(SHARED_RUNTIME)) == 0;
        found->is_there |= is_library || strcmp(module->file_name, PROGRAM) == 0;
        if (is_library)
            find_version(target, module, found);
    }
    const char *path = find_mapped_file(target);
    if (!path)
        return RTSS_OK;
    RTSSI_STEP(target, "Poly/ML's statistics are in %s", path);
    found->is_there = true;
    /* The program is many times the library's size, so it is searched only if there is no library.
     */
    const rtssi_module *program = rtssi_map_program(map);
    if (!found->version[0] && program)
        find_version(target, program, found);
    return rtssi_target_visit_open_files(target, path, keep_file, found, error);
}
