/* SPDX-License-Identifier: BSD-3-Clause */
/* The ticky counters of a running GHC program: a linked list, and a symbol for each global. */
#include "ticky/ghc.h"

#include <stdlib.h>

#include "runtimes/ghc/find.h"
#include "runtimes/ghc/program.h"
#include "target/symbols.h"

#define MAX_STRING 16384
#define MAX_RTS_ARGUMENTS 1024

/* Later releases report these too. */
static const char *const newer_globals[] = {
    "TAG_UNTAGGED_pred", "TAG_UNTAGGED_miss", "TAG_TAGGED_pred", "ENT_CONTINUATION_ctr",
    "ALLOC_STACK_ctr",   "ALLOC_STACK_tot",   "ALLOC_TSO_ctr",   "ALLOC_TSO_tot"};

typedef struct reader {
    rtss_ticky *ticky;
    rtssi_target *target;
    rtss_error *error;
    rtss_status status; /* The first failure. After it, reads give zeros. */
    uint64_t list, rts_argc, rts_argv;
    uint64_t *addresses; /* Of each global, or 0. */
    size_t count;
    bool squeezes, is_sampled; /* From the runtime's options. */
} reader;

static const char *global_name(const reader *r, size_t index)
{
    size_t older = r->count - RTSSI_COUNT(newer_globals);
    return index < older ? rtssi_ghc_globals[index] : newer_globals[index - older];
}

static void take_symbol(reader *r, const char *name, uint64_t address)
{
    if (strcmp(name, "ticky_entry_ctrs") == 0)
        r->list = address;
    if (strcmp(name, "rts_argc") == 0)
        r->rts_argc = address;
    if (strcmp(name, "rts_argv") == 0)
        r->rts_argv = address;
    if (name[0] < 'A' || name[0] > 'Z' || name[1] < 'A' || name[1] > 'Z')
        return;
    /* A bin such as RET_NEW_hst_3 is an element of the array RET_NEW_hst. */
    size_t length = strlen(name);
    for (size_t i = 0; i < r->count; i++) {
        if (strncmp(global_name(r, i), name, length) != 0)
            continue;
        const char *rest = global_name(r, i) + length;
        if (rest[0] == '\0')
            r->addresses[i] = address;
        else if (rest[0] == '_' && rest[1] >= '0' && rest[1] <= '9')
            r->addresses[i] = address + 8 * (uint64_t)(rest[1] - '0');
    }
}

static void visit_symbol(rtssi_symbols *symbols, const rtssi_symbol *symbol, void *context)
{
    if (symbol->is_variable)
        take_symbol(context, rtssi_symbol_name(symbols, symbol), symbol->address);
}

static void search_module(reader *r, const rtssi_module *module)
{
    rtssi_image image;
    rtssi_symbols symbols;
    if (rtssi_image_open(&image, r->target, module, 0) == RTSSI_IMAGE_OK &&
        rtssi_symbols_open(&symbols, &image))
        rtssi_symbols_visit(&symbols, visit_symbol, r);
    rtssi_image_close(&image);
}

static uint64_t *address_of(reader *r, const char *global)
{
    size_t i = 0;
    while (strcmp(global_name(r, i), global) != 0)
        i++;
    return &r->addresses[i];
}

/* The program goes last, since its copy of a library's variable is the one in use. */
static void find_symbols(reader *r)
{
    const rtssi_map *map = rtssi_target_map(r->target);
    for (size_t i = 0; i < map->module_count; i++)
        if (rtssi_ghc_is_shared_runtime(map->modules[i].file_name))
            search_module(r, &map->modules[i]);
    if (rtssi_map_program(map))
        search_module(r, rtssi_map_program(map));
    /* Older releases have the first of this pair, but never count it. */
    if (!*address_of(r, "ALLOC_TSO_tot"))
        *address_of(r, "ALLOC_TSO_ctr") = 0;
}

static void refuse_list(reader *r, const char *what)
{
    r->status = RTSSI_FAIL(r->error, RTSS_ERR_BAD_DATA,
                           "the list of ticky counters in process %d %s, so its memory is damaged: "
                           "take the report at exit, from +RTS -r",
                           rtssi_target_identity(r->target)->pid, what);
}

static void fetch(reader *r, uint64_t address, void *into, size_t length)
{
    if (r->status == RTSS_OK) {
        r->status =
            rtssi_target_read(r->target, &(rtssi_range){address, into, length}, 1, r->error);
        if (r->status == RTSS_ERR_BAD_DATA)
            refuse_list(r, "leads outside its memory");
    }
    if (r->status != RTSS_OK)
        memset(into, 0, length);
}

static uint64_t fetch_word(reader *r, uint64_t address)
{
    uint64_t word;
    fetch(r, address, &word, sizeof word);
    return word;
}

static const char *fetch_string(reader *r, uint64_t address)
{
    char text[MAX_STRING];
    if (r->status != RTSS_OK)
        return "";
    if (rtssi_target_read_string(r->target, address, text, sizeof text))
        return rtssi_ticky_copy(r->ticky, text, strlen(text));
    refuse_list(r,
                errno == ENAMETOOLONG ? "has a name of over 16 KiB" : "leads outside its memory");
    return "";
}

static void take_list(reader *r, const rtssi_ghc_ticky_layout *layout)
{
    /* Brent's method: a cycle comes back to a mark that is moved at each power of two. */
    uint64_t mark = 0;
    uint64_t address = fetch_word(r, r->list);
    for (size_t count = 1; address != 0 && r->status == RTSS_OK && !r->ticky->fault; count++) {
        if (address == mark) {
            refuse_list(r, "goes round in a circle");
            return;
        }
        if ((count & (count - 1)) == 0)
            mark = address;
        unsigned char raw[RTSSI_GHC_MAX_SIZE];
        fetch(r, address, raw, layout->size);
        rtss_ticky_counter counter = {.arity = (uint32_t)rtssi_load64(raw + layout->arity),
                                      .entries = rtssi_load64(raw + layout->entry_count),
                                      .alloc = rtssi_load64(raw + layout->allocs),
                                      .allocd = rtssi_load64(raw + layout->allocd),
                                      .name = fetch_string(r, rtssi_load64(raw + layout->str)),
                                      .arg_kinds =
                                          fetch_string(r, rtssi_load64(raw + layout->arg_kinds))};
        rtssi_ticky_add(r->ticky, counter);
        address = rtssi_load64(raw + layout->link);
    }
}

/* In -lCLASSES, T is ticky and a is all. A minus before one turns it off, and the last counts. */
static void take_option(reader *r, const char *option)
{
    r->squeezes &= strcmp(option, "-Z") != 0;
    if (strncmp(option, "-l", 2) != 0 && strncmp(option, "-v", 2) != 0)
        return;
    for (const char *c = option + 2; *c; c++)
        if (*c == 'T' || *c == 'a')
            r->is_sampled = c[-1] != '-';
}

static void take_options(reader *r)
{
    r->squeezes = true;
    uint32_t count = 0;
    if (r->rts_argc && r->rts_argv)
        fetch(r, r->rts_argc, &count, sizeof count);
    uint64_t list = count > 0 ? fetch_word(r, r->rts_argv) : 0;
    for (uint64_t i = 0; i < RTSSI_MIN(count, MAX_RTS_ARGUMENTS) && r->status == RTSS_OK; i++) {
        uint64_t address = fetch_word(r, list + 8 * i);
        take_option(r, address ? fetch_string(r, address) : "");
    }
}

static void take_globals(reader *r)
{
    for (size_t i = 0; i < r->count; i++) {
        rtss_ticky_global *global =
            r->addresses[i] ? rtssi_ticky_global(r->ticky, global_name(r, i)) : NULL;
        if (global) {
            global->value = fetch_word(r, r->addresses[i]);
            global->present = !(r->squeezes && strstr(global->name, "_PERM_IND"));
        }
    }
    /* As GHC does when it prints them. */
    const char *const sums[][2] = {{"ALLOC_HEAP_ctr", "ALLOC_RTS_ctr"},
                                   {"ALLOC_HEAP_tot", "ALLOC_RTS_tot"}};
    for (size_t i = 0; i < r->ticky->global_count; i++)
        for (size_t j = 0; j < RTSSI_COUNT(sums); j++)
            if (strcmp(r->ticky->globals[i].name, sums[j][0]) == 0)
                r->ticky->globals[i].value += rtssi_ticky_value(r->ticky, sums[j][1]);
}

static rtss_status read_counters(reader *r, const rtssi_ghc_ticky_layout *layout)
{
    find_symbols(r);
    take_options(r);
    if (r->status == RTSS_OK && r->is_sampled && layout->is_sampled)
        return RTSSI_FAIL(r->error, RTSS_ERR_NO_STATS,
                          "process %d (%s) runs with +RTS -lT or -la, which zeroes its counters at "
                          "each sample: read its eventlog instead",
                          RTSSI_PID_AND_NAME(r->target));
    if (r->list)
        take_list(r, layout);
    if (r->status == RTSS_OK && r->ticky->counter_count == 0)
        return RTSSI_FAIL(
            r->error, RTSS_ERR_NO_STATS,
            "process %d (%s) shows no ticky counter: build it with -ticky, and do not "
            "strip it",
            RTSSI_PID_AND_NAME(r->target));
    take_globals(r);
    return r->status;
}

rtss_status rtssi_ticky_read_ghc(rtss_ticky *ticky, rtssi_target *target, const char *layout,
                                 rtss_error *error)
{
    rtssi_ghc_program program;
    rtss_status status = rtssi_ghc_identify(target, layout, &program, error);
    if (status != RTSS_OK)
        return status;
    reader r = {.ticky = ticky, .target = target, .error = error};
    r.count = RTSSI_COUNT(newer_globals);
    for (const char *const *name = rtssi_ghc_globals; *name; name++)
        r.count++;
    r.addresses = calloc(r.count, sizeof *r.addresses);
    if (!r.addresses)
        return RTSSI_FAIL_MEMORY(error);
    status = read_counters(&r, rtssi_ghc_ticky_layout_of(program.release));
    free(r.addresses);
    return status;
}
