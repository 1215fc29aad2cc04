/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/code/functions.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/array.h"

/* How many symbols that say nothing are passed over, as those of GHC 8.2's local closures. */
#define MAX_PASSED 256

static void add_symbol(rtssi_symbols *symbols, const rtssi_symbol *symbol, void *context)
{
    (void)symbols;
    rtssi_ghc_functions *f = context;
    if (symbol->address < f->code.start || symbol->address >= f->code.end || f->lacks_memory)
        return;
    f->lacks_memory = !RTSSI_RESERVE(f->items, f->capacity, f->count + 1);
    if (!f->lacks_memory)
        f->items[f->count++] = (rtssi_ghc_function){(uint32_t)(symbol->address - f->code.start),
                                                    (uint32_t)RTSSI_MIN(symbol->size, UINT32_MAX),
                                                    symbol->name_offset};
}

bool rtssi_ghc_read_functions(rtssi_ghc_functions *functions, const rtssi_image *image, int file,
                              rtssi_span code)
{
    *functions = (rtssi_ghc_functions){.file = *image, .code = code};
    functions->file.file = file;
    if (rtssi_symbols_open(&functions->symbols, &functions->file))
        rtssi_symbols_visit(&functions->symbols, add_symbol, functions);
    rtssi_sort_by_key(functions->items, functions->count, sizeof *functions->items);
    return !functions->lacks_memory;
}

void rtssi_ghc_functions_release(rtssi_ghc_functions *functions)
{
    free(functions->items);
    functions->items = NULL;
    functions->count = functions->capacity = 0;
}

/* GHC's Z-encoding has z or Z and a letter for most signs, and z2cU for the one with that code. */
static void decode(const char *text, const char *end, char *decoded)
{
    static const char codes[] = "zzzazbzczdzezgzhzizlzmznzpzqzrzsztzuzvZZZLZRZMZNZC";
    static const char plain[] = "z&|^$=>#.<-!+'\\/*_%Z()[]:";
    size_t used = 0;
    while (text < end && used + 1 < RTSSI_GHC_MAX_NAME) {
        size_t code = 0;
        while (code < strlen(plain) && (text + 1 == end || strncmp(codes + 2 * code, text, 2) != 0))
            code++;
        char *after = NULL;
        unsigned long number =
            *text == 'z' && isdigit((unsigned char)text[1]) ? strtoul(text + 1, &after, 16) : 0;
        if (after && after < end && *after == 'U') {
            decoded[used++] = (char)(number > ' ' && number < 127 ? number : '?');
            text = after + 1;
        } else {
            decoded[used++] = (char)(plain[code] ? plain[code] : *text);
            text += plain[code] ? 2 : 1;
        }
    }
    decoded[used] = '\0';
}

/* A worker, a specialisation and a method's copy are the function that they were made from. */
static const char *without_prefixes(const char *name)
{
    while (strncmp(name, "zdw", 3) == 0 || strncmp(name, "zds", 3) == 0 ||
           strncmp(name, "zdc", 3) == 0)
        name += 3;
    return name;
}

/* From $fNumInt_$c+, the method of an instance, to + (instance NumInt). */
static void reword_method(char *name)
{
    char *method = strstr(name, "_$c");
    char instance[RTSSI_GHC_MAX_NAME];
    if (strncmp(name, "$f", 2) != 0 || !method)
        return;
    (void)snprintf(instance, sizeof instance, " (instance %.*s)",
                   (int)RTSSI_MIN(method - name - 2, 100), name + 2);
    size_t length = RTSSI_MIN(strlen(method + 3), 100);
    memmove(name, method + 3, length);
    memcpy(name + length, instance, strlen(instance) + 1);
}

/* A Haskell symbol is [PACKAGE_]MODULE_NAME_info, or if it is internal MODULE_NAME_UNIQUE_entry. */
static bool parse_haskell(const char *text, rtssi_ghc_symbol *symbol)
{
    const char *suffix = strrchr(text, '_');
    /* A package's name may start with a capital too, but it has a dash before its version. */
    size_t length = strcspn(text, "_");
    bool has_package = !isupper((unsigned char)*text) || memmem(text, length, "zm", 2);
    const char *module = has_package ? text + length + 1 : text;
    if (module >= suffix || !isupper((unsigned char)*module))
        return false;
    const char *name = strchr(module, '_') + 1;
    if (name > suffix)
        return false;
    decode(text, has_package ? module - 1 : text, symbol->package);
    decode(module + (strncmp(module, "ZCMain_", 7) == 0 ? 2 : 0), name - 1, symbol->module);
    name = without_prefixes(name);
    decode(name, strchr(name, '_'), symbol->name);
    reword_method(symbol->name);
    return true;
}

static void parse(rtssi_ghc_functions *f, size_t index, rtssi_ghc_symbol *symbol)
{
    const char *text =
        rtssi_symbol_name(&f->symbols, &(rtssi_symbol){.name_offset = f->items[index].name_offset});
    const char *suffix = strrchr(text, '_');
    bool has_table = suffix && (strcmp(suffix, "_info") == 0 || strcmp(suffix, "_entry") == 0 ||
                                strcmp(suffix, "_slow") == 0 || strcmp(suffix, "_info$def") == 0);
    symbol->address = f->code.start + f->items[index].offset;
    symbol->package[0] = symbol->module[0] = '\0';
    (void)snprintf(symbol->name, sizeof symbol->name, "%.*s",
                   has_table ? (int)(suffix - text) : RTSSI_GHC_MAX_NAME - 1, text);
    if (strncmp(text + strspn(text, "_"), "stg_", strlen("stg_")) == 0)
        symbol->kind = GHC_RUNTIME_SYMBOL;
    else if (has_table)
        symbol->kind =
            parse_haskell(text + (*text == '_'), symbol) ? GHC_HASKELL_SYMBOL : GHC_NO_SYMBOL;
    else /* On Arm, $x and $d mark where code and data begin. */
        symbol->kind = f->items[index].size > 0 && *text != '$' ? GHC_C_SYMBOL : GHC_NO_SYMBOL;
}

static size_t count_up_to(const rtssi_ghc_functions *f, uint64_t address)
{
    return rtssi_count_up_to(f->items, f->count, sizeof *f->items,
                             (uint32_t)(address - f->code.start));
}

void rtssi_ghc_symbol_at(rtssi_ghc_functions *f, uint64_t address, rtssi_ghc_symbol *symbol)
{
    symbol->kind = GHC_NO_SYMBOL;
    size_t end = address >= f->code.start && address < f->code.end ? count_up_to(f, address) : 0;
    for (size_t i = end; i-- > 0 && end - i <= MAX_PASSED && symbol->kind == GHC_NO_SYMBOL &&
                         f->items[i].offset == f->items[end - 1].offset;)
        if (address - f->code.start - f->items[i].offset < RTSSI_MAX(f->items[i].size, 1))
            parse(f, i, symbol);
}

void rtssi_ghc_symbol_near(rtssi_ghc_functions *f, uint64_t address, bool is_after,
                           rtssi_ghc_symbol *symbol)
{
    size_t middle = count_up_to(f, address);
    symbol->kind = GHC_NO_SYMBOL;
    for (size_t i = 0; i < RTSSI_MIN(is_after ? f->count - middle : middle, MAX_PASSED) &&
                       symbol->kind == GHC_NO_SYMBOL;
         i++)
        parse(f, is_after ? middle + i : middle - 1 - i, symbol);
    if (symbol->kind != GHC_HASKELL_SYMBOL)
        symbol->kind = GHC_NO_SYMBOL;
}
