/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/go/find.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "target/symbols.h"

/* The runtime's own variables take more than twice this. */
#define LEAST_BSS_SIZE (UINT64_C(64) * 1024)

/* The section that holds the version, as Go's package debug/buildinfo describes it. */
#define BUILD_INFO ".go.buildinfo"
enum {
    INFO_FLAGS = 15,
    INFO_HAS_TEXT = 2,         /* A flag. */
    INFO_VERSION_POINTER = 16, /* Without that flag, before 1.18: the address of a string. */
    INFO_VERSION_LENGTH = 32,  /* With it: a length, and then the text. */
    INFO_SIZE = 64,
};

/* This rules out most small programs with no system call. */
static bool has_large_bss(const rtssi_map *map, const rtssi_module *program)
{
    for (size_t i = 1; i < map->region_count; i++) {
        const rtssi_region *data = &map->regions[i - 1];
        const rtssi_region *bss = &map->regions[i];
        if (data->writable && data->end == bss->start && bss->end - bss->start >= LEAST_BSS_SIZE &&
            strcmp(data->path, program->path) == 0)
            return true;
    }
    return false;
}

/* If this is true, close the image afterwards. */
static bool open_program(rtssi_target *target, rtssi_image *image, rtssi_span *build_info)
{
    const rtssi_map *map = rtssi_target_map(target);
    const rtssi_module *program = rtssi_map_program(map);
    if (!program || !has_large_bss(map, program))
        return false;
    if (rtssi_image_open(image, target, program, 0) == RTSSI_IMAGE_OK && !image->is_32_bit &&
        rtssi_image_section(image, BUILD_INFO, build_info))
        return true;
    rtssi_image_close(image);
    return false;
}

bool rtssi_go_is_in_program(rtssi_target *target)
{
    rtssi_image image;
    rtssi_span build_info;
    if (!open_program(target, &image, &build_info))
        return false;
    rtssi_image_close(&image);
    return true;
}

/* The text is such as "go1.22.3", "go1.21.0 X:boringcrypto" or "devel go1.28-0123abc". */
static rtss_status read_version(rtssi_go_program *program, uint64_t build_info, rtss_error *error)
{
    rtssi_target *target = program->target;
    char info[INFO_SIZE + 1] = "";
    if (!rtssi_target_peek(target, build_info, info, INFO_SIZE))
        return rtssi_target_fail(target, errno, "read the memory", error);
    char *text = info + INFO_VERSION_LENGTH + 1;
    uint64_t length = (unsigned char)info[INFO_VERSION_LENGTH];
    size_t room = INFO_SIZE - INFO_VERSION_LENGTH - 1;
    if (!(info[INFO_FLAGS] & INFO_HAS_TEXT)) {
        uint64_t string = rtssi_load64(info + INFO_VERSION_POINTER);
        length = rtssi_target_follow(target, string + sizeof string);
        if (!rtssi_target_peek(target, rtssi_target_follow(target, string), text, room))
            length = 0;
    }
    text[RTSSI_MIN(length, room)] = '\0';
    if (strncmp(text, "go", strlen("go")) == 0)
        text += strlen("go");
    (void)snprintf(program->version, sizeof program->version, "%.*s",
                   (int)strspn(text, "0123456789.abcdefghijklmnopqrstuvwxyz"), text);
    RTSSI_STEP(target, "it was built with Go '%s'", program->version);
    return RTSS_OK;
}

static rtss_status choose_layout(rtssi_go_program *program, const rtssi_image *image,
                                 rtss_error *error)
{
    program->layout = rtssi_go_layout_of(program->version);
    if (!program->layout)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "process %d (%s) was built with Go %s, and this rtsstats knows %s: "
                          "rebuild it with one of those, or for a newer Go upgrade rtsstats",
                          RTSSI_PID_AND_NAME(program->target),
                          program->version[0] ? program->version : "of an unknown version",
                          rtssi_go_releases);
    if (!rtssi_processor_of(image) || sizeof(void *) < sizeof(uint64_t))
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "process %d (%s) is a Go program, which only a 64-bit rtsstats on x86-64 "
                          "or aarch64 can read: use its own runtime/metrics",
                          RTSSI_PID_AND_NAME(program->target));
    return RTSS_OK;
}

static rtss_status locate(rtssi_go_program *program, const rtssi_image *image, bool last_try,
                          rtss_error *error)
{
    rtssi_go_functions *functions = malloc(sizeof *functions);
    if (!functions)
        return RTSSI_FAIL_MEMORY(error);
    bool has_table = rtssi_go_functions_load(functions, image, program->layout);
    if (has_table)
        program->at = rtssi_go_find_variables(functions, program->layout);
    free(functions);
    if (!has_table && !last_try)
        return RTSSI_NOT_YET;

    const rtssi_go_variables *at = &program->at;
    RTSSI_STEP(program->target, "its table of functions was %sfound", has_table ? "" : "not ");
    RTSSI_STEP(program->target,
               "its code shows memstats at 0x%" PRIx64 ", gcController at 0x%" PRIx64
               " and work at 0x%" PRIx64 " (0 means not found)",
               at->memstats, at->controller, at->work);
    RTSSI_STEP(program->target,
               "its code shows sched at 0x%" PRIx64 ", allglen at 0x%" PRIx64
               " and allp at 0x%" PRIx64,
               at->sched, at->allglen, at->allp);
    if (at->memstats && at->controller && at->work)
        return RTSS_OK;
    return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                      "the collector was not found in process %d (%s), of Go %s: if it is an "
                      "ordinary build, use --verbose and report that output",
                      RTSSI_PID_AND_NAME(program->target), program->version);
}

rtss_status rtssi_go_find(rtssi_target *target, const rtssi_request *request,
                          rtssi_go_program *program, rtss_error *error)
{
    rtssi_image image;
    rtssi_span build_info;
    if (!open_program(target, &image, &build_info))
        return RTSSI_NOT_HERE;
    *program = (rtssi_go_program){.target = target};
    rtss_status status = read_version(program, build_info.start, error);
    if (status == RTSS_OK)
        status = choose_layout(program, &image, error);
    if (status == RTSS_OK)
        status = locate(program, &image, request->last_try, error);
    rtssi_image_close(&image);
    return status;
}
