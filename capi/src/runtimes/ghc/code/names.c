/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/code/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtimes/ghc/code/info_map.h"
#include "runtimes/ghc/code/modules.h"
#include "table/table.h"
#include "target/debug_file.h"

#define COPY(into, ...) (void)snprintf(into, sizeof(into), __VA_ARGS__)
/* The code of a constructor is only a few instructions. */
#define CONSTRUCTOR_SIZE 16
/* What we keep of a binary is under this share of its code. */
#define CODE_PER_BYTE_KEPT 8
/* Between the last Haskell module and the runtime's procedures lies all of the runtime's C code. */
#define LONGEST_PROCEDURE (16 * 1024)
/* A symbol that is further on than this is of no help in guessing a module. */
#define MODULE_REACH RTSSI_MIB
/* With fewer symbols than one for this many entries, a file counts as stripped. */
#define ENTRIES_PER_SYMBOL 50
#define MAX_HOPS 6
#define FIXED_NEED (2 * RTSSI_MIB)

/* A program or a library. */
typedef struct rtssi_ghc_binary {
    struct rtssi_ghc_binary *next;
    uint64_t base, inode;
    rtssi_image image;
    int debug_file; /* -1 if there is none. */
    bool is_open, is_indexed, has_runtime;
    uint64_t haskell_end;
    rtssi_ghc_data data;
    rtssi_ghc_entries entries;
    rtssi_ghc_modules modules;
    rtssi_ghc_functions functions;
    rtssi_ghc_info_map map;
} binary;

static void drop_index(binary *b)
{
    rtssi_ghc_entries_release(&b->entries);
    rtssi_ghc_modules_release(&b->modules);
    rtssi_ghc_functions_release(&b->functions);
    rtssi_ghc_info_map_release(&b->map);
    b->is_indexed = false;
}

static void close_binary(binary *b)
{
    rtssi_image_close(&b->image);
    if (b->debug_file >= 0)
        close(b->debug_file);
}

/* NULL if memory ran out. */
static binary *binary_of(rtssi_ghc_names *names, const rtssi_module *module)
{
    binary *b = names->binaries;
    while (b && (b->base != module->base || b->inode != module->inode))
        b = b->next;
    if (b || !(b = malloc(sizeof *b)))
        return b;
    *b = (binary){
        .next = names->binaries, .base = module->base, .inode = module->inode, .debug_file = -1};
    b->is_open = rtssi_image_open(&b->image, names->program->target, module, 0) == RTSSI_IMAGE_OK &&
                 !b->image.is_32_bit;
    b->has_runtime = b->is_open && names->program->stats_address >= b->image.bss_start &&
                     names->program->stats_address < b->image.bss_end;
    names->binaries = b;
    return b;
}

/* The runtime is linked last. Its own constructors and its selectors are the first sign of it. */
static uint64_t find_haskell_end(const binary *b)
{
    const rtssi_ghc_entries *entries = &b->entries;
    const rtssi_ghc_anchor_list *anchors = &b->modules.anchors;
    size_t entry = anchors->count > 0 ? anchors->items[anchors->count - 1].entry + 1 : 0;
    size_t end = entry;
    for (; entry < entries->count && !rtssi_ghc_is_constructor(entries, entry) &&
           entries->types[entry] != GHC_THUNK_SELECTOR;
         entry++)
        if (entry == 0 || entries->offsets[entry] - entries->offsets[entry - 1] < LONGEST_PROCEDURE)
            end = entry + 1;
        else
            break;
    if (!b->has_runtime)
        return entries->code.end;
    return end > 0 ? rtssi_ghc_entry_address(entries, end - 1) + CONSTRUCTOR_SIZE
                   : entries->code.start;
}

static bool build_index(binary *b, const rtssi_ghc_program *program, const rtssi_module *module)
{
    const rtssi_ghc_heap_layout *layout = rtssi_ghc_heap_layout_of(program->release);
    b->data = (rtssi_ghc_data){&b->image, b->has_runtime && b->image.bias == 0};
    b->modules = (rtssi_ghc_modules){.entries = &b->entries};
    if (!rtssi_ghc_find_entries(&b->entries, &b->image, layout, rtssi_ghc_anchor_constructor,
                                &b->modules))
        return false;
    b->haskell_end = find_haskell_end(b);
    b->map = (rtssi_ghc_info_map){.data = &b->data, .layout = layout, .code = b->entries.code};
    if (b->entries.count > 0)
        rtssi_ghc_anchor_data(&b->modules, &b->data, b->haskell_end);
    if (b->debug_file < 0)
        b->debug_file = rtssi_find_debug_file(&b->image, module);
    return (b->entries.count == 0 || rtssi_ghc_read_info_map(&b->map)) &&
           !b->modules.lacks_memory &&
           rtssi_ghc_read_functions(&b->functions, &b->image,
                                    b->debug_file >= 0 ? b->debug_file : b->image.file,
                                    b->entries.code);
}

static void index_if_room(rtssi_ghc_names *names, binary *b, const rtssi_module *module)
{
    if (b->is_indexed || !b->is_open || names->lacked_room)
        return;
    uint64_t need = (module->code_end - module->code_start) / CODE_PER_BYTE_KEPT + FIXED_NEED;
    b->is_indexed = rtssi_target_has_room(need) && build_index(b, names->program, module);
    names->lacked_room = !b->is_indexed;
    if (!b->is_indexed)
        drop_index(b);
}

rtss_status rtssi_ghc_names_begin(rtssi_ghc_names *names, const rtssi_ghc_program *program,
                                  const char *symbols, rtss_error *error)
{
    *names = (rtssi_ghc_names){.program = program, .binaries = names->binaries};
    const rtssi_map *map = rtssi_target_map(program->target);
    for (size_t i = 0; symbols && i < map->module_count; i++) {
        binary *b = binary_of(names, &map->modules[i]);
        int file = -1;
        rtss_status status = !b           ? RTSSI_FAIL_MEMORY(error)
                             : b->is_open ? rtssi_open_debug_file(&b->image, symbols, &file, error)
                                          : RTSSI_NOT_HERE;
        if (status == RTSS_OK && b->debug_file >= 0) {
            close(file);
        } else if (status == RTSS_OK) {
            b->debug_file = file;
            drop_index(b);
        }
        if (status != RTSSI_NOT_HERE)
            return status;
    }
    if (!symbols)
        return RTSS_OK;
    return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                      "%.100s is not of the build that process %d (%s) runs: give the file that "
                      "its program was stripped from, or that one's debug file",
                      symbols, RTSSI_PID_AND_NAME(program->target));
}

void rtssi_ghc_names_release(rtssi_ghc_names *names)
{
    while (names->binaries) {
        binary *b = names->binaries;
        names->binaries = b->next;
        drop_index(b);
        close_binary(b);
        free(b);
    }
}

void rtssi_ghc_names_note(const rtssi_ghc_names *names, rtss_table *table)
{
    if (names->lacked_room)
        rtssi_table_note(
            table, "Memory is too short here to name all code, so some has only its address.");
    if (names->shortfalls.is_guess)
        rtssi_table_note(table, "A module with ? after it is a guess.");
    if (names->shortfalls.is_stripped)
        rtssi_table_note(
            table,
            "For the names of functions, give an unstripped copy of the program to --symbols.");
    if (names->shortfalls.is_hidden)
        rtssi_table_note(table, "A function that its module does not export has no name, unless it "
                                "is built with -fexpose-internal-symbols (GHC 9.2 or later).");
    if (names->shortfalls.is_compressed)
        rtssi_table_note(table,
                         "Some of the info table map is compressed, and gives no source lines.");
}

/* From warp-3.3.21-4Tp8aJ to warp-3.3.21. */
static void set_package(rtssi_ghc_place *place, const char *unit, size_t length)
{
    for (size_t i = 0; i + 1 < length; i++) {
        size_t version = unit[i] == '-' ? strspn(unit + i + 1, "0123456789.") : 0;
        if (version > 0 && unit[i + 1 + version] == '-')
            length = RTSSI_MIN(length, i + 1 + version);
    }
    COPY(place->package, "%.*s", (int)length, unit);
}

static void set_module(rtssi_ghc_place *place, const rtssi_ghc_symbol *symbol, bool is_guess)
{
    const char *package = symbol->package[0] ? symbol->package : "main";
    set_package(place, package, strlen(package));
    COPY(place->module, "%s", symbol->module);
    place->is_guess = is_guess;
}

/* A local closure lies before the top-level binding that it is part of. */
static size_t parent_of(const rtssi_ghc_entries *entries, size_t entry)
{
    while (entry < entries->count && !rtssi_ghc_is_top_level(entries, entry) &&
           !rtssi_ghc_is_constructor(entries, entry))
        entry++;
    return entry < entries->count && rtssi_ghc_is_top_level(entries, entry) ? entry
                                                                            : RTSSI_NO_ENTRY;
}

/* A binding with no symbol lies before those that use it, so it is likelier to be of the module
 * after. */
static void name_module(binary *b, size_t entry, rtssi_ghc_place *place)
{
    uint64_t address = rtssi_ghc_entry_address(&b->entries, entry);
    rtssi_ghc_origin origin = rtssi_ghc_origin_of(&b->modules, entry);
    rtssi_ghc_symbol before;
    rtssi_ghc_symbol after;
    rtssi_ghc_symbol_near(&b->functions, address, false, &before);
    rtssi_ghc_symbol_near(&b->functions, address, true, &after);
    if (before.kind && after.kind && strcmp(before.module, after.module) == 0 &&
        strcmp(before.package, after.package) == 0) {
        set_module(place, &after, false);
    } else if (after.kind && (!origin.module || origin.is_guess) &&
               after.address - address < MODULE_REACH) {
        set_module(place, &after, true);
    } else if (origin.module) {
        set_package(place, origin.package, origin.package_length);
        COPY(place->module, "%s", origin.module);
        place->is_guess = origin.is_guess;
    }
}

/* With -fexpose-internal-symbols, a binding that is not exported has a symbol on its info table. */
static void find_internal_symbol(binary *b, size_t entry, rtssi_ghc_symbol *symbol)
{
    bool is_function = b->entries.types[entry] == GHC_FUN_STATIC;
    uint64_t table = rtssi_ghc_entry_address(&b->entries, entry) -
                     (is_function ? GHC_INFO_DESCRIPTION : GHC_INFO_LAYOUT);
    rtssi_ghc_symbol_at(&b->functions, table, symbol);
    /* The table is longer if the function's arguments are of no common pattern. */
    if (is_function && (symbol->kind == GHC_NO_SYMBOL || symbol->address != table)) {
        table = rtssi_ghc_entry_address(&b->entries, entry) - GHC_INFO_SLOW_ENTRY;
        rtssi_ghc_symbol_at(&b->functions, table, symbol);
    }
    if (symbol->address != table)
        symbol->kind = GHC_NO_SYMBOL;
}

/* GHC lifts loops and other local functions to the top level, where they have no symbol. */
static void name_user(binary *b, size_t entry, rtssi_ghc_place *place)
{
    rtssi_ghc_symbol symbol = {.kind = GHC_NO_SYMBOL};
    for (int hops = 0; hops < MAX_HOPS && entry != RTSSI_NO_ENTRY && symbol.kind == GHC_NO_SYMBOL;
         hops++) {
        entry = parent_of(&b->entries, rtssi_ghc_user_of(&b->modules, entry));
        if (entry != RTSSI_NO_ENTRY)
            rtssi_ghc_symbol_at(&b->functions, rtssi_ghc_entry_address(&b->entries, entry),
                                &symbol);
        if (symbol.kind != GHC_NO_SYMBOL &&
            symbol.address != rtssi_ghc_entry_address(&b->entries, entry))
            symbol.kind = GHC_NO_SYMBOL;
    }
    if (symbol.kind == GHC_HASKELL_SYMBOL && strcmp(symbol.module, place->module) == 0)
        COPY(place->user, "%s.%s", symbol.module, symbol.name);
}

static void add_source(const binary *b, uint64_t address, size_t entry, rtssi_ghc_place *place)
{
    rtssi_ghc_source source;
    if (!rtssi_ghc_source_of(&b->map, address, &source) &&
        !rtssi_ghc_source_of(&b->map, rtssi_ghc_entry_address(&b->entries, entry), &source))
        return;
    if (strcmp(place->module, source.module) != 0)
        place->package[0] = '\0';
    COPY(place->module, "%s", source.module);
    place->is_guess = false;
    if (!source.file[0])
        return;
    COPY(place->location, "%s:%s%s%s", source.file, source.span, source.binding[0] ? " in " : "",
         source.binding);
    const char *line = source.span + (source.span[0] == '(');
    COPY(place->line, "%.200s:%.*s", rtssi_file_name(source.file), (int)strspn(line, "0123456789"),
         line);
    /* The line may be of code that was inlined from another module. */
    const char *own = strrchr(source.module, '.') ? strrchr(source.module, '.') + 1 : source.module;
    bool is_own = strcmp(own, "Main") == 0 ? !strstr(source.file, "libraries/")
                                           : strncmp(place->line, own, strlen(own)) == 0 &&
                                                 place->line[strlen(own)] == '.';
    if (!place->function[0] && source.binding[0] && is_own)
        COPY(place->function, "%s.%s", source.module, source.binding);
}

static void name_haskell(rtssi_ghc_names *names, binary *b, uint64_t address, size_t entry,
                         rtssi_ghc_place *place)
{
    size_t parent = parent_of(&b->entries, entry);
    rtssi_ghc_symbol symbol = {.kind = GHC_NO_SYMBOL};
    if (parent != RTSSI_NO_ENTRY)
        rtssi_ghc_symbol_at(&b->functions, rtssi_ghc_entry_address(&b->entries, parent), &symbol);
    bool is_exported = symbol.kind == GHC_HASKELL_SYMBOL &&
                       symbol.address == rtssi_ghc_entry_address(&b->entries, parent);
    if (!is_exported && parent != RTSSI_NO_ENTRY)
        find_internal_symbol(b, parent, &symbol);
    if (symbol.kind == GHC_HASKELL_SYMBOL) {
        set_module(place, &symbol, false);
        COPY(place->function, "%s.%s", symbol.module, symbol.name);
    } else {
        name_module(b, parent != RTSSI_NO_ENTRY ? parent : entry, place);
    }
    add_source(b, address, entry, place);
    bool has_symbols = b->functions.count >= b->entries.count / ENTRIES_PER_SYMBOL;
    if (!is_exported && !place->line[0] && has_symbols)
        name_user(b, parent, place);
    /* Nobody builds GHC's own libraries anew for this. */
    names->shortfalls.is_hidden |=
        !place->function[0] && has_symbols && strncmp(place->module, "GHC.", 4) != 0;
    names->shortfalls.is_stripped |= !place->function[0] && !has_symbols;
    names->shortfalls.is_guess |= place->is_guess;
    names->shortfalls.is_compressed |= b->map.compressed_modules > 0;
}

/* A library is named by its package, without the version and hash that follow. */
static void set_address(rtssi_ghc_place *place, const rtssi_module *module, uint64_t address)
{
    const char *library = module && !module->is_program ? module->file_name : "";
    size_t length = strcspn(library, ".");
    while (length > 0 && library[length - 1] != '-')
        length--;
    length = RTSSI_MIN(length > 0 ? length - 1 : strcspn(library, "."), 64);
    COPY(place->address, "%.*s%s0x%" PRIx64, (int)length, library, length ? "+" : "", address);
}

void rtssi_ghc_place_of(rtssi_ghc_names *names, uint64_t address, rtssi_ghc_place *place)
{
    const rtssi_module *module =
        rtssi_map_module_at(rtssi_target_map(names->program->target), address);
    binary *b = module ? binary_of(names, module) : NULL;
    *place = (rtssi_ghc_place){.language = GHC_IN_HASKELL};
    set_address(place, module, address - (b && b->is_open ? b->image.bias : 0));
    if (b)
        index_if_room(names, b, module);
    if (!b || !b->is_indexed)
        return;

    rtssi_ghc_symbol symbol;
    rtssi_ghc_symbol_at(&b->functions, address, &symbol);
    if (symbol.kind != GHC_NO_SYMBOL && symbol.address == address)
        COPY(place->location, "%s", symbol.name);
    size_t entry = rtssi_ghc_entry_before(&b->entries, address);
    bool is_between = entry == RTSSI_NO_ENTRY ||
                      (rtssi_ghc_is_constructor(&b->entries, entry) &&
                       address >= rtssi_ghc_entry_address(&b->entries, entry) + CONSTRUCTOR_SIZE);
    if (symbol.kind == GHC_RUNTIME_SYMBOL || symbol.kind == GHC_C_SYMBOL) {
        place->language = symbol.kind == GHC_C_SYMBOL ? GHC_IN_C : GHC_IN_RUNTIME;
        COPY(place->function, "%s", symbol.name);
    } else if (address >= b->haskell_end && symbol.kind != GHC_HASKELL_SYMBOL) {
        place->language = GHC_IN_RUNTIME;
    } else if (is_between) {
        place->language = GHC_IN_C;
    } else {
        name_haskell(names, b, address, entry, place);
    }
}

const char *rtssi_ghc_place_label(const rtssi_ghc_place *place, bool has_detail,
                                  char text[RTSSI_GHC_MAX_PLACE])
{
    const char *name = place->function[0]                  ? place->function
                       : place->module[0]                  ? place->module
                       : place->language == GHC_IN_RUNTIME ? "the runtime"
                       : place->language == GHC_IN_C       ? "C code"
                                                           : place->address;
    const char *detail = !has_detail || name == place->address ? ""
                         : place->line[0]                      ? place->line
                         : place->function[0]                  ? ""
                                                               : place->address;
    const char *user = has_detail ? place->user : "";
    bool has_brackets = detail[0] || user[0];
    (void)snprintf(text, RTSSI_GHC_MAX_PLACE, "%s%s%s%s%s%s%s", name, place->is_guess ? "?" : "",
                   has_brackets ? " (" : "", detail,
                   !user[0]    ? ""
                   : detail[0] ? ", used by "
                               : "used by ",
                   user, has_brackets ? ")" : "");
    return text;
}
