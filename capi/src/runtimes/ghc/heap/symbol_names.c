/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Most thunks have no symbol of their own. But a module's code lies together, so code between two
 * symbols of one module is that module's. A symbol is [PACKAGE_]MODULE_NAME_info, in Z-encoding.
 */
#include "runtimes/ghc/heap/symbol_names.h"

#include <ctype.h>
#include <stdlib.h>

#include "target/symbols.h"

#define MAX_NAME 256

/* The symbols that lie between one piece of code and the next: the lowest and the highest. */
typedef struct gap {
    rtssi_symbol first, last; /* The address is 0 if there is none. */
} gap;

typedef struct search {
    const rtssi_ghc_code *codes;
    size_t count;
    gap *gaps; /* Gap i ends with code i, and a symbol at that very address is in it. */
} search;

static void place_symbol(rtssi_symbols *symbols, const rtssi_symbol *symbol, void *context)
{
    search *s = context;
    size_t low = 0;
    for (size_t high = s->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (s->codes[middle].info->address < symbol->address)
            low = middle + 1;
        else
            high = middle;
    }
    gap *g = &s->gaps[low];
    bool is_first = !g->first.address || symbol->address < g->first.address;
    bool is_last = symbol->address > g->last.address;
    /* On Arm, $x and $d mark where code and data begin. */
    if ((!is_first && !is_last) || rtssi_symbol_name(symbols, symbol)[0] == '$')
        return;
    g->first = is_first ? *symbol : g->first;
    g->last = is_last ? *symbol : g->last;
}

static void decode(const char *text, size_t length, char *decoded)
{
    static const char codes[] = "zZiuqmahdp";
    static const char plain[] = "zZ._'-&#$+";
    size_t used = 0;
    for (size_t i = 0; i < length && used + 1 < MAX_NAME; i++) {
        bool is_escape = (text[i] == 'z' || text[i] == 'Z') && i + 1 < length;
        const char *code = is_escape ? strchr(codes, text[i + 1]) : NULL;
        decoded[used++] = (char)(code ? plain[code - codes] : text[i]);
        i += code != NULL;
    }
    decoded[used] = '\0';
}

typedef struct haskell_name {
    char module[MAX_NAME]; /* "" if the symbol is not a Haskell module's. */
    char name[MAX_NAME];
} haskell_name;

static haskell_name parse_symbol(rtssi_symbols *symbols, const rtssi_symbol *symbol)
{
    haskell_name parsed = {"", ""};
    const char *text = symbol->address ? rtssi_symbol_name(symbols, symbol) : "";
    const char *suffix = strrchr(text, '_');
    if (!suffix || strcmp(suffix, "_info") != 0)
        return parsed;
    if (strncmp(text, "stg_", strlen("stg_")) == 0) { /* One of the runtime's ready-made thunks. */
        memcpy(parsed.name, text, RTSSI_MIN((size_t)(suffix - text), MAX_NAME - 1));
        return parsed;
    }
    /* A package's name may start with a capital too, but it has a version, and so a digit after a
     * dash. */
    size_t length = strcspn(text, "_");
    const char *dash = memmem(text, length, "zm", 2);
    const char *module = isupper((unsigned char)*text) && !dash ? text : text + length + 1;
    const char *name = module < suffix ? strchr(module, '_') + 1 : suffix + 1;
    if (name > suffix || !isupper((unsigned char)*module))
        return parsed;
    decode(module, (size_t)(name - 1 - module), parsed.module);
    decode(name, (size_t)(suffix - name), parsed.name);
    return parsed;
}

static void name_one(rtssi_symbols *symbols, const rtssi_ghc_code *code, const rtssi_symbol *before,
                     const rtssi_symbol *after)
{
    haskell_name own = parse_symbol(symbols, before);
    bool is_its_own = before->address == code->info->address;
    if (own.module[0] &&
        (is_its_own || strcmp(own.module, parse_symbol(symbols, after).module) == 0))
        code->name->module = strdup(own.module);
    if (is_its_own && own.name[0])
        code->name->location = strdup(own.name);
}

void rtssi_ghc_name_by_symbols(const rtssi_image *image, const rtssi_ghc_code *codes, size_t count)
{
    rtssi_symbols symbols;
    search s = {codes, count, calloc(count + 1, sizeof *s.gaps)};
    if (s.gaps && rtssi_symbols_open(&symbols, image)) {
        rtssi_symbols_visit(&symbols, place_symbol, &s);
        /* Where a gap is empty, the nearest symbol is that of a gap further on. */
        for (size_t i = 1; i < count; i++)
            s.gaps[i].last = s.gaps[i].last.address ? s.gaps[i].last : s.gaps[i - 1].last;
        for (size_t i = count; i-- > 0;)
            s.gaps[i].first = s.gaps[i].first.address ? s.gaps[i].first : s.gaps[i + 1].first;
        for (size_t i = 0; i < count; i++)
            if (!codes[i].name->module)
                name_one(&symbols, &codes[i], &s.gaps[i].last, &s.gaps[i + 1].first);
    }
    free(s.gaps);
}
