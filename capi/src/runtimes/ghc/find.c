/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/find.h"

#include <inttypes.h>
#include <stdio.h>

#include "runtimes/ghc/layout.h"
#include "target/processor.h"
#include "target/symbols.h"

#define SEARCH_LIMIT_GIB 2
#define SHARED_RUNTIME "libHSrts"

/* Where to look, in order. Other modules cost time, so they need the heap as a sign. */
enum place {
    SHARED_LIBRARY,
    PROGRAM,
    OTHER_MODULES,
};

struct search {
    rtssi_target *target;
    rtssi_ghc_anchors *anchors;
    rtss_error *error;
    bool insist, has_heap;
    enum place place;
    uint64_t budget;
};

bool rtssi_ghc_is_shared_runtime(const char *file_name)
{
    return strncmp(file_name, SHARED_RUNTIME, strlen(SHARED_RUNTIME)) == 0 &&
           strstr(file_name, ".so");
}

/* Such as libHSrts_thr-ghc9.0.2.so or libHSrts-1.0.2_thr-ghc9.6.4.so. */
static void identify_by_name(const char *name, rtssi_ghc_anchors *anchors)
{
    const char *suffix = strstr(name, "-ghc");
    const char *version = suffix ? suffix + strlen("-ghc") : "";
    size_t length = strspn(version, "0123456789.");
    if (length > 0 && version[length - 1] == '.')
        length--;
    (void)snprintf(anchors->version, sizeof anchors->version, "%.*s", (int)length, version);
    if (rtssi_ghc_parse_release(anchors->version) == 0)
        anchors->version[0] = '\0';
    const char *way = name + strcspn(name, "_");
    (void)snprintf(anchors->way, sizeof anchors->way, "rts%.*s", (int)strcspn(way, "-."), way);
}

static rtss_status search_image(struct search *search, rtssi_image *image, const char *name)
{
    if (rtssi_ghc_find_anchors(image, search->anchors))
        return RTSS_OK;
    if (search->place == SHARED_LIBRARY) {
        identify_by_name(name, search->anchors);
        return RTSS_OK;
    }
    bool can_decode = rtssi_processor_of(image) != NULL;
    if (!can_decode)
        RTSSI_STEP(search->target, "its processor, ELF machine %u, has no decoder", image->machine);
    if (search->place == PROGRAM && (search->insist || (!can_decode && search->has_heap)))
        return RTSS_OK;
    if (image->budget == 0)
        return RTSSI_FAIL(search->error, RTSS_ERR_NO_STATS,
                          "no GHC runtime is in the last %d GiB of the code of process %d (%s), "
                          "which is the limit: link the runtime dynamically",
                          SEARCH_LIMIT_GIB, RTSSI_PID_AND_NAME(search->target));
    return RTSSI_NOT_HERE;
}

static rtss_status refuse_image(struct search *search, rtssi_image_result result)
{
    const char *what = search->place == SHARED_LIBRARY ? "GHC runtime" : "program";
    if (result == RTSSI_IMAGE_UNREADABLE)
        return rtssi_target_fail(search->target, errno, "read the code", search->error);
    if (search->place == OTHER_MODULES)
        return RTSSI_NOT_HERE;
    if (result == RTSSI_IMAGE_DAMAGED)
        return RTSSI_FAIL(search->error, RTSS_ERR_BAD_DATA,
                          "the %s of process %d (%s) has damaged ELF headers: reinstall it", what,
                          RTSSI_PID_AND_NAME(search->target));
    return RTSSI_FAIL(search->error, RTSS_ERR_BAD_DATA,
                      "the %s of process %d (%s) has more than %d ELF program headers, which is "
                      "the limit: if it is not damaged, link it with fewer",
                      what, RTSSI_PID_AND_NAME(search->target), RTSSI_MAX_PROGRAM_HEADERS);
}

/* Most 32-bit programs have nothing to do with GHC, so only one with its label is refused. */
static rtss_status refuse_32_bits(struct search *search, rtssi_image *image, bool is_target)
{
    if (search->place != SHARED_LIBRARY && !search->insist && !rtssi_ghc_has_label(image))
        return RTSSI_NOT_HERE;
    return RTSSI_FAIL(search->error, RTSS_ERR_NO_STATS,
                      "%s is a 32-bit program: GHC's statistics can be read only from a 64-bit "
                      "program, by a 64-bit rtsstats",
                      is_target ? rtssi_target_identity(search->target)->name : "this reader");
}

static rtss_status search_module(struct search *search, const rtssi_module *module)
{
    RTSSI_STEP(search->target, "searching %s at 0x%" PRIx64 " for GHC's runtime",
               module->path[0] ? module->path : "anonymous code", module->base);
    rtssi_image image;
    rtssi_image_result result = rtssi_image_open(&image, search->target, module, search->budget);
    rtss_status status;
    if (result != RTSSI_IMAGE_OK)
        status = refuse_image(search, result);
    else if (image.is_32_bit || sizeof(void *) < 8)
        status = refuse_32_bits(search, &image, image.is_32_bit);
    else
        status = search_image(search, &image, module->file_name);
    search->budget = image.budget;
    rtssi_image_close(&image);
    return status;
}

static enum place place_of(const rtssi_module *module)
{
    if (rtssi_ghc_is_shared_runtime(module->file_name))
        return SHARED_LIBRARY;
    return module->is_program ? PROGRAM : OTHER_MODULES;
}

static rtss_status search_place(struct search *search, enum place place)
{
    const rtssi_map *map = rtssi_target_map(search->target);
    search->place = place;
    rtss_status status = RTSSI_NOT_HERE;
    for (size_t i = 0; i < map->module_count && status == RTSSI_NOT_HERE; i++)
        if (place_of(&map->modules[i]) == place)
            status = search_module(search, &map->modules[i]);
    return status;
}

/* A program with a runtime linked in may load a plugin that brings a second, unused one. */
static void prefer_the_programs(const struct search *found)
{
    rtssi_ghc_anchors own = {0};
    struct search search = {.target = found->target, .anchors = &own, .budget = found->budget};
    if (search_place(&search, PROGRAM) == RTSS_OK && own.gc_allocated_bytes)
        *found->anchors = own;
}

static void log_anchors(const rtssi_target *target, const rtssi_ghc_anchors *anchors)
{
    RTSSI_STEP(target, "its code shows the version '%s' and the way '%s'", anchors->version,
               anchors->way);
    RTSSI_STEP(target,
               "its code shows stats.gc.allocated_bytes at 0x%" PRIx64
               " and stats_mutex at 0x%" PRIx64 " (0 means not found)",
               anchors->gc_allocated_bytes, anchors->lock);
}

rtss_status rtssi_ghc_find(rtssi_target *target, bool insist, rtssi_ghc_anchors *anchors,
                           rtss_error *error)
{
    const rtssi_region *heap =
        rtssi_map_region_at(rtssi_target_map(target), RTSSI_GHC_HEAP_ADDRESS);
    struct search search = {.target = target,
                            .anchors = anchors,
                            .error = error,
                            .has_heap = heap && heap->start == RTSSI_GHC_HEAP_ADDRESS,
                            .budget = RTSSI_MIB * 1024 * SEARCH_LIMIT_GIB};
    rtss_status status = search_place(&search, SHARED_LIBRARY);
    if (status == RTSS_OK)
        prefer_the_programs(&search);
    if (status == RTSSI_NOT_HERE)
        status = search_place(&search, PROGRAM);
    if (status == RTSSI_NOT_HERE && search.has_heap)
        status = search_place(&search, OTHER_MODULES);
    search.insist = insist;
    if (status == RTSSI_NOT_HERE && insist)
        status = search_place(&search, PROGRAM);
    if (status == RTSS_OK)
        log_anchors(target, anchors);
    return status;
}

static bool needs_shared_runtime(rtssi_target *target, const rtssi_module *module)
{
    rtssi_image image;
    bool needs_it = rtssi_image_open(&image, target, module, 0) == RTSSI_IMAGE_OK &&
                    !image.is_32_bit && rtssi_image_needs(&image, rtssi_ghc_is_shared_runtime);
    rtssi_image_close(&image);
    return needs_it;
}

bool rtssi_ghc_is_in_program(rtssi_target *target)
{
    const rtssi_map *map = rtssi_target_map(target);
    for (size_t i = 0; i < map->module_count; i++)
        if (map->modules[i].is_program && needs_shared_runtime(target, &map->modules[i]))
            return true;
    rtssi_ghc_anchors anchors = {0};
    return rtssi_ghc_find(target, false, &anchors, NULL) == RTSS_OK;
}
