/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/jvm/find.h"

#include <inttypes.h>
#include <stdio.h>

#include "runtimes/jvm/counters.h"
#include "target/live.h"
#include "target/symbols.h"

#define RUNTIME_LIBRARY "libjvm.so"
#define LAUNCHER_LIBRARY "libjli.so"
#define FOLDER_PREFIX "/hsperfdata_"

static const rtssi_module *find_library(const rtssi_map *map)
{
    for (size_t i = 0; i < map->module_count; i++)
        if (strcmp(map->modules[i].file_name, RUNTIME_LIBRARY) == 0)
            return &map->modules[i];
    return NULL;
}

/* The file has the process's own pid for a name. A tool such as jstat maps other JVMs' files too.
 */
static bool find_shared_file(const rtssi_target *target, rtssi_jvm_block *block)
{
    if (!rtssi_target_identity(target)->is_running)
        return false;
    char name[24];
    (void)snprintf(name, sizeof name, "%" PRIu64, rtssi_target_inner_pid(target));
    const rtssi_map *map = rtssi_target_map(target);
    for (const rtssi_region *r = map->regions; r < map->regions + map->region_count; r++) {
        if (!r->writable || !strstr(r->path, FOLDER_PREFIX) ||
            strcmp(rtssi_file_name(r->path), name) != 0)
            continue;
        RTSSI_STEP(target, "the JVM's counters are in %s", r->path);
        const rtssi_module mapped = {.base = r->start, .inode = r->inode, .path = r->path};
        *block = (rtssi_jvm_block){.address = r->start,
                                   .size = (size_t)RTSSI_MIN(r->end - r->start, RTSSI_JVM_MAX_SIZE),
                                   .file = rtssi_target_open_module(target, &mapped)};
        return true;
    }
    return false;
}

/*
 * With -XX:+PerfDisableSharedMem there is no file, but the block is still in memory. HotSpot
 * exports a table of its own variables for debuggers, and these symbols describe that table.
 */
enum {
    TABLE,
    STRIDE,
    TYPE_NAME,
    FIELD_NAME,
    ADDRESS,
    TABLE_SYMBOLS,
};
static const char *const table_symbols[TABLE_SYMBOLS] = {
    [TABLE] = "gHotSpotVMStructs",
    [STRIDE] = "gHotSpotVMStructEntryArrayStride",
    [TYPE_NAME] = "gHotSpotVMStructEntryTypeNameOffset",
    [FIELD_NAME] = "gHotSpotVMStructEntryFieldNameOffset",
    [ADDRESS] = "gHotSpotVMStructEntryAddressOffset",
};
#define MAX_TABLE_ENTRIES 8192 /* It has about 800. */

static void note_symbol(rtssi_symbols *symbols, const rtssi_symbol *symbol, void *context)
{
    uint64_t *addresses = context;
    for (size_t i = 0; symbol->is_variable && i < TABLE_SYMBOLS; i++)
        if (strcmp(rtssi_symbol_name(symbols, symbol), table_symbols[i]) == 0)
            addresses[i] = symbol->address;
}

static bool find_table_symbols(rtssi_target *target, const rtssi_module *library,
                               uint64_t addresses[TABLE_SYMBOLS])
{
    rtssi_image image;
    rtssi_symbols symbols;
    if (rtssi_image_open(&image, target, library, 0) == RTSSI_IMAGE_OK && !image.is_32_bit &&
        rtssi_symbols_open_exported(&symbols, &image))
        rtssi_symbols_visit(&symbols, note_symbol, addresses);
    rtssi_image_close(&image);
    return addresses[TABLE] != 0;
}

static bool is_text_at(rtssi_target *target, uint64_t address, const char *wanted)
{
    char text[16];
    return rtssi_target_read_string(target, address, text, sizeof text) &&
           strcmp(text, wanted) == 0;
}

/* Read PerfMemory::_start and PerfMemory::_capacity. `table` has the values of the symbols. */
static void search_table(rtssi_target *target, const uint64_t table[TABLE_SYMBOLS],
                         rtssi_jvm_block *block)
{
    for (size_t i = 0; i < MAX_TABLE_ENTRIES && !(block->address && block->size); i++) {
        uint64_t entry = table[TABLE] + i * table[STRIDE];
        uint64_t type = rtssi_target_follow(target, entry + table[TYPE_NAME]);
        if (type == 0)
            return;
        if (!is_text_at(target, type, "PerfMemory"))
            continue;
        uint64_t field = rtssi_target_follow(target, entry + table[FIELD_NAME]);
        uint64_t value =
            rtssi_target_follow(target, rtssi_target_follow(target, entry + table[ADDRESS]));
        if (is_text_at(target, field, "_start"))
            block->address = value;
        else if (is_text_at(target, field, "_capacity"))
            block->size = (size_t)RTSSI_MIN(value, RTSSI_JVM_MAX_SIZE);
    }
}

static rtss_status find_in_memory(rtssi_target *target, const rtssi_module *library,
                                  rtssi_jvm_block *block, rtss_error *error)
{
    uint64_t addresses[TABLE_SYMBOLS] = {0};
    if (!find_table_symbols(target, library, addresses))
        return RTSSI_FAIL(
            error, RTSS_ERR_NO_STATS,
            "process %d (%s) has a JVM with no hsperfdata file, and it is not a 64-bit "
            "HotSpot whose " RUNTIME_LIBRARY " can be opened: use that JVM's own tools",
            RTSSI_PID_AND_NAME(target));
    uint64_t table[TABLE_SYMBOLS];
    for (size_t i = 0; i < TABLE_SYMBOLS; i++)
        if (!rtssi_target_peek(target, addresses[i], &table[i], sizeof table[i]))
            return errno == EFAULT ? RTSS_OK /* The library is still being loaded. */
                                   : rtssi_target_fail(target, errno, "read the memory", error);
    search_table(target, table, block);
    RTSSI_STEP(target, "the JVM has no hsperfdata file, and %zu bytes of counters at 0x%" PRIx64,
               block->size, block->address);
    return RTSS_OK;
}

rtss_status rtssi_jvm_find(rtssi_target *target, const rtssi_request *request,
                           rtssi_jvm_block *block, rtss_error *error)
{
    *block = (rtssi_jvm_block){.file = -1};
    const rtssi_module *library = find_library(rtssi_target_map(target));
    if (!library)
        return RTSSI_NOT_HERE;
    rtss_status status =
        find_shared_file(target, block) ? RTSS_OK : find_in_memory(target, library, block, error);
    if (status != RTSS_OK || (block->address && block->size >= RTSSI_JVM_HEADER_SIZE))
        return status;
    if (!request->last_try)
        return RTSSI_NOT_YET;
    return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                      "process %d (%s) is a JVM but has no counters now: start it without "
                      "-XX:-UsePerfData, or if it is only just starting, try again",
                      RTSSI_PID_AND_NAME(target));
}

static bool is_launcher_library(const char *name)
{
    return strcmp(name, LAUNCHER_LIBRARY) == 0;
}

bool rtssi_jvm_is_in_program(rtssi_target *target)
{
    const rtssi_module *program = rtssi_map_program(rtssi_target_map(target));
    if (!program)
        return false;
    rtssi_image image;
    bool is_launcher = rtssi_image_open(&image, target, program, 0) == RTSSI_IMAGE_OK &&
                       !image.is_32_bit && rtssi_image_needs(&image, is_launcher_library);
    rtssi_image_close(&image);
    return is_launcher;
}
