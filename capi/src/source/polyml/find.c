/* SPDX-License-Identifier: BSD-3-Clause */
#include "source/polyml/find.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "linux/files.h"
#include "linux/maps.h"
#include "source/image.h"

#define SHARED_RUNTIME "libpolyml.so"
#define PROGRAM "poly"
/* PolyML.rtsVersion's name for the interpreter, which is in every build and ends in the version. */
#define VERSION_PREFIX "Portable-"
#define VERSION_BUDGET (64 * RTSSI_MIB)

struct search {
    rtssi_process *process;
    rtssi_polyml_runtime *runtime;
    char file_name[40];
    char path[PATH_MAX]; /* Of the file that is mapped, or "". */
};

static void find_version(rtssi_process *process, const rtssi_mapping *mapping,
                         rtssi_polyml_runtime *runtime)
{
    rtssi_image image = {.process = process,
                         .file = rtssi_mapping_open(process, mapping),
                         .base = mapping->base,
                         .budget = VERSION_BUDGET};
    uint64_t address = UINT64_MAX;
    char text[sizeof runtime->version] = "";
    if (rtssi_image_load(&image) == RTSSI_IMAGE_OK &&
        rtssi_image_find_bytes(&image, VERSION_PREFIX, strlen(VERSION_PREFIX), &address))
        rtssi_image_read(&image, address + strlen(VERSION_PREFIX), text, sizeof text - 1);
    if (text[strspn(text, "0123456789.")] == '\0')
        memcpy(runtime->version, text, sizeof text);
    if (image.file >= 0)
        close(image.file);
}

static bool visit(const rtssi_mapping *mapping, void *context)
{
    struct search *search = context;
    if (strcmp(mapping->file_name, search->file_name) == 0)
        (void)snprintf(search->path, sizeof search->path, "%s", mapping->path);
    if (!mapping->base)
        return false;
    bool is_library = strncmp(mapping->file_name, SHARED_RUNTIME, strlen(SHARED_RUNTIME)) == 0;
    search->runtime->is_there |= is_library || strcmp(mapping->file_name, PROGRAM) == 0;
    if (is_library)
        find_version(search->process, mapping, search->runtime);
    return false;
}

/* The program is many times the library's size, so it is searched only if there is no library. */
static bool visit_program(const rtssi_mapping *mapping, void *context)
{
    struct search *search = context;
    if (!mapping->base || !rtssi_mapping_is_program(search->process, mapping))
        return false;
    find_version(search->process, mapping, search->runtime);
    return true;
}

static bool keep_file(int fd, void *context)
{
    ((rtssi_polyml_runtime *)context)->file = fd;
    return true;
}

/*
 * No path is ever opened: one could lead to a dead namesake's file, or out of a container. The
 * name must have the process's own pid, since it may also be reading another's file.
 */
rtss_status rtssi_polyml_find(rtssi_process *process, rtssi_polyml_runtime *runtime,
                              rtss_error *error)
{
    *runtime = (rtssi_polyml_runtime){.file = -1};
    struct search search = {.process = process, .runtime = runtime};
    (void)snprintf(search.file_name, sizeof search.file_name, "poly-stats-%" PRIu64,
                   rtssi_process_inner_pid(process));
    rtss_status status = rtssi_maps_visit(process, visit, &search, error);
    if (status != RTSS_OK || !search.path[0])
        return status;
    runtime->is_there = true;
    if (!runtime->version[0])
        rtssi_maps_visit(process, visit_program, &search, NULL);
    return rtssi_visit_open_files(process, search.path, keep_file, runtime, error);
}
