/* SPDX-License-Identifier: BSD-3-Clause */
/* A program's file, for the names of its code: entries, modules, symbols and the info table map. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtimes/ghc/code/names.h"
#include "target/back_end.h"

#define BASE 0x400000

static int file;

static size_t gather(rtssi_target *target, const rtssi_range *ranges, size_t count)
{
    (void)target, (void)ranges, (void)count;
    return 0;
}

static int open_module(const rtssi_target *target, const rtssi_module *module)
{
    (void)target, (void)module;
    return dup(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    file = memfd_create("program", 0);
    if (file < 0 || write(file, data, size) != (ssize_t)size)
        abort();
    static const rtssi_back_end back_end = {.open_module = open_module, .gather = gather};
    rtssi_module module = {BASE, BASE, BASE + size, 1, "/no/program", NULL, true};
    module.file_name = rtssi_file_name(module.path);
    rtssi_target target = {.back_end = &back_end, .map = {.modules = &module, .module_count = 1}};
    static rtssi_ghc_program program;
    program.target = &target;
    program.release = size % 2 ? RTSSI_GHC_RELEASE(9, 10, 1) : RTSSI_GHC_RELEASE(9, 6, 6);
    program.stats_address = BASE + 0x10000;
    rtssi_ghc_names names = {.program = &program};
    bool has_function = false;
    for (uint64_t address = BASE; address < BASE + RTSSI_MIN(size, 1024); address += 8) {
        rtssi_ghc_place place;
        char label[RTSSI_GHC_MAX_PLACE];
        rtssi_ghc_place_of(&names, address, &place);
        has_function |= strcmp(rtssi_ghc_place_label(&place, true, label), "A.B.f (B.hs:3)") == 0;
    }
    rtssi_ghc_names_release(&names);
    close(file);
    /* For the test that the seed has names, without which little would be fuzzed. */
    if (!has_function && size > 0 && getenv("MUST_HAVE_NAMES"))
        abort();
    return 0;
}
