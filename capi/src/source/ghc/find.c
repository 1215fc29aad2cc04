/* SPDX-License-Identifier: BSD-3-Clause */
/* Which of a process's files holds GHC's runtime, and which layout that has. */
#include "source/ghc/find.h"

#include <elf.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "linux/maps.h"
#include "source/source.h"

#define SEARCH_LIMIT_GIB 2
#define SHARED_RUNTIME "libHSrts"
/* A 64-bit runtime reserves its heap here when it starts. */
#define HEAP_ADDRESS UINT64_C(0x4200000000)

/* Where to look, in order. Other files cost time, so they need the heap as a sign. */
enum place {
    SHARED_LIBRARY,
    PROGRAM,
    OTHER_FILES,
};

struct search {
    rtssi_process *process;
    rtssi_ghc_runtime *runtime;
    rtss_error *error;
    bool insist, saw_heap;
    enum place place;
    uint64_t budget;
    rtss_status status;
};

/* Such as libHSrts_thr-ghc9.0.2.so or libHSrts-1.0.2_thr-ghc9.6.4.so. */
static void identify_by_name(const char *name, rtssi_ghc_runtime *runtime)
{
    const char *version = strstr(name, "-ghc");
    version = version ? version + strlen("-ghc") : "";
    size_t length = strspn(version, "0123456789.");
    if (length > 0 && version[length - 1] == '.')
        length--;
    (void)snprintf(runtime->version, sizeof runtime->version, "%.*s", (int)length, version);
    if (rtssi_ghc_parse_release(runtime->version) == 0)
        runtime->version[0] = '\0';
    runtime->threaded = strstr(name, "_thr") != NULL;
}

static rtss_status search_image(struct search *search, rtssi_image *image, const char *name)
{
    const rtssi_process *process = search->process;
    *search->runtime =
        (rtssi_ghc_runtime){.bss_start = image->bss_start, .bss_end = image->bss_end};
    if (image->machine == EM_X86_64 && rtssi_ghc_search_x86_64(image, search->runtime))
        return RTSS_OK;
    if (search->place == SHARED_LIBRARY) {
        identify_by_name(name, search->runtime);
        return RTSS_OK;
    }
    if (search->place == PROGRAM &&
        (search->insist || (image->machine != EM_X86_64 && search->saw_heap)))
        return RTSS_OK;
    if (image->budget == 0)
        return RTSSI_FAIL(search->error, RTSS_ERR_NO_STATS,
                          "no GHC runtime is in the last %d GiB of the code of process %d (%s), "
                          "which is the limit: link the runtime dynamically",
                          SEARCH_LIMIT_GIB, process->pid, process->name);
    return RTSSI_NOT_HERE;
}

static rtss_status search_loaded(struct search *search, rtssi_image *image, const char *name)
{
    const rtssi_process *process = search->process;
    rtssi_image_result result = rtssi_image_load(image);
    if (result == RTSSI_IMAGE_OK && sizeof(void *) == 8)
        return search_image(search, image, name);
    if (search->place == OTHER_FILES)
        return RTSSI_NOT_HERE;
    if (result == RTSSI_IMAGE_UNREADABLE)
        return rtssi_process_fail(process, errno, "read the code", search->error);
    if (result == RTSSI_IMAGE_DAMAGED)
        return RTSSI_FAIL(search->error, RTSS_ERR_BAD_DATA,
                          "the %s of process %d (%s) has damaged ELF headers: reinstall it",
                          search->place == PROGRAM ? "program" : "GHC runtime", process->pid,
                          process->name);
    return RTSSI_FAIL(search->error, RTSS_ERR_NO_STATS,
                      "%s is a 32-bit program: GHC's statistics can be read only from a 64-bit "
                      "program, by a 64-bit rtsstats",
                      result == RTSSI_IMAGE_32_BIT ? process->name : "this reader");
}

bool rtssi_ghc_is_shared_runtime(const char *file_name)
{
    return strncmp(file_name, SHARED_RUNTIME, strlen(SHARED_RUNTIME)) == 0 &&
           strstr(file_name, ".so");
}

static enum place place_of(const rtssi_process *process, const rtssi_mapping *mapping)
{
    if (rtssi_ghc_is_shared_runtime(mapping->file_name))
        return SHARED_LIBRARY;
    return rtssi_mapping_is_program(process, mapping) ? PROGRAM : OTHER_FILES;
}

static bool visit(const rtssi_mapping *mapping, void *context)
{
    struct search *search = context;
    search->saw_heap |= mapping->start == HEAP_ADDRESS;
    if (!mapping->base || place_of(search->process, mapping) != search->place)
        return false;

    rtssi_image image = {.process = search->process,
                         .file = rtssi_mapping_open(search->process, mapping),
                         .base = mapping->base,
                         .budget = search->budget};
    search->status = search_loaded(search, &image, mapping->file_name);
    search->budget = image.budget;
    if (image.file >= 0)
        close(image.file);
    return search->status != RTSSI_NOT_HERE || search->place == PROGRAM;
}

/* A program with a runtime linked in may load a plugin that brings a second, unused one. */
static void prefer_the_programs(const struct search *found)
{
    rtssi_ghc_runtime own = {0};
    struct search search = {.process = found->process,
                            .runtime = &own,
                            .place = PROGRAM,
                            .budget = found->budget,
                            .status = RTSSI_NOT_HERE};
    rtssi_maps_visit(found->process, visit, &search, NULL);
    if (own.gc_allocated_bytes)
        *found->runtime = own;
}

rtss_status rtssi_ghc_find(rtssi_process *process, bool insist, rtssi_ghc_runtime *runtime,
                           rtss_error *error)
{
    struct search search = {.process = process,
                            .runtime = runtime,
                            .error = error,
                            .insist = insist,
                            .budget = RTSSI_MIB * 1024 * SEARCH_LIMIT_GIB,
                            .status = RTSSI_NOT_HERE};
    for (search.place = SHARED_LIBRARY; search.place <= OTHER_FILES; search.place++) {
        if (search.status != RTSSI_NOT_HERE || (search.place == OTHER_FILES && !search.saw_heap))
            break;
        rtss_status status = rtssi_maps_visit(process, visit, &search, error);
        if (status != RTSS_OK)
            return status;
        if (search.place == SHARED_LIBRARY && search.status == RTSS_OK)
            prefer_the_programs(&search);
    }
    return search.status;
}

rtss_status rtssi_ghc_choose_layout(const rtssi_process *process, const char *version,
                                    const char *override, const rtssi_ghc_layout **layout,
                                    const rtssi_ghc_flags_layout **flags_layout, rtss_error *error)
{
    uint64_t release = rtssi_ghc_parse_release(version);
    if (rtssi_ghc_is_too_old(release))
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "process %d (%s) was built with GHC %s, which keeps no RTSStats: "
                          "rebuild it with GHC %s",
                          process->pid, process->name, version, rtssi_ghc_releases);
    const rtssi_ghc_layout *known = rtssi_ghc_layout_of(release);
    *layout = override ? rtssi_ghc_layout_named(override) : known;
    if (known && *layout != known)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "process %d (%s) was built with GHC %s, whose layout is %s and not %s: "
                          "leave out --ghc-layout",
                          process->pid, process->name, version, known->name, (*layout)->name);
    if (!*layout)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "process %d (%s) was built with GHC %s, and this rtsstats knows %s: "
                          "upgrade it, or choose a layout with --ghc-layout (%s)",
                          process->pid, process->name, release ? version : "of an unknown version",
                          rtssi_ghc_releases, rtssi_ghc_layout_names);
    *flags_layout = rtssi_ghc_flags_layout_of(release ? release : (*layout)->first);
    return RTSS_OK;
}
