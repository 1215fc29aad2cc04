/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/code/modules.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/array.h"
#include "target/processor.h"

#define MAX_NAME 256
#define CHUNK_SIZE ((size_t)64 * 1024)
#define USER_REACH CHUNK_SIZE
#define MAX_MODULES 1000000
/* A source path is sought only this far into a string, as in "error, called at src/A/B.hs:1:2". */
#define MAX_PATH_END 300

const char *rtssi_ghc_unqualified(const char *name)
{
    for (size_t length; isupper((unsigned char)*name) && name[length = strcspn(name, ".")] == '.' &&
                        name[length + 1];)
        name += length + 1;
    return name;
}

static uint64_t key_of(const char *text)
{
    return rtssi_key_of_text(0, text, strlen(text));
}

/* The place of a module, which is added if it is new; RTSSI_NO_PLACE if that fails. */
static uint32_t place_of(rtssi_ghc_modules *m, const char *name)
{
    uint32_t place = rtssi_index_find(&m->by_name, key_of(name));
    if (place != RTSSI_NO_PLACE || m->name_count == MAX_MODULES)
        return place;
    place = (uint32_t)m->name_count;
    uint64_t bare = key_of(strchr(name, ':'));
    char *copy = RTSSI_RESERVE(m->names, m->name_capacity, m->name_count + 1) ? strdup(name) : NULL;
    if (copy)
        m->names[m->name_count++] = copy;
    m->lacks_memory |= !copy || !rtssi_index_add(&m->by_name, key_of(name), place) ||
                       (rtssi_index_find(&m->by_bare_name, bare) == RTSSI_NO_PLACE &&
                        !rtssi_index_add(&m->by_bare_name, bare, place));
    return m->lacks_memory ? RTSSI_NO_PLACE : place;
}

static void add(rtssi_ghc_modules *m, rtssi_ghc_anchor_list *list, size_t entry, uint32_t module)
{
    if (module == RTSSI_NO_PLACE)
        return;
    if (RTSSI_RESERVE(list->items, list->capacity, list->count + 1))
        list->items[list->count++] = (rtssi_ghc_anchor){(uint32_t)entry, module};
    else
        m->lacks_memory = true;
}

static void sort(rtssi_ghc_anchor_list *list)
{
    rtssi_sort_by_key(list->items, list->count, sizeof *list->items);
}

static size_t count_up_to(const rtssi_ghc_anchor_list *list, size_t entry)
{
    return rtssi_count_up_to(list->items, list->count, sizeof *list->items, (uint32_t)entry);
}

/* A description is package:Module.Name. Those of the runtime's own constructors have no colon. */
void rtssi_ghc_anchor_constructor(size_t entry, const char *description, void *context)
{
    rtssi_ghc_modules *m = context;
    const char *colon = strchr(description, ':');
    const char *last = colon ? rtssi_ghc_unqualified(colon + 1) : NULL;
    char name[MAX_NAME];
    if (!colon || last == colon + 1)
        return;
    (void)snprintf(name, sizeof name, "%.*s", (int)(last - 1 - description), description);
    add(m, &m->anchors, entry, strchr(name, ':') ? place_of(m, name) : RTSSI_NO_PLACE);
}

/* Error messages name source files. */

/* From the end of src/Text/Pandoc/Shared.hs to ":Text.Pandoc.Shared". False if it has no such end.
 */
static bool name_by_path(const char *start, const char *end, char *name)
{
    const char *first = end;
    for (const char *c = end;
         c > start && (isalnum((unsigned char)c[-1]) || c[-1] == '/' || c[-1] == '_');) {
        c--;
        if (*c != '/' && (c == start || !(isalnum((unsigned char)c[-1]) || c[-1] == '_'))) {
            if (!isupper((unsigned char)*c) || (c > start && c[-1] == '-'))
                break;
            first = c;
        }
    }
    (void)snprintf(name, MAX_NAME, ":%.*s", (int)(end - first), first);
    for (char *slash; (slash = strchr(name, '/'));)
        *slash = '.';
    return first < end;
}

/* Inlining copies these strings, so they count only for a module that has no anchor. */
static void add_path(rtssi_ghc_modules *m, uint64_t address, const char *start, const char *end)
{
    char name[MAX_NAME];
    if (!name_by_path(start, end, name) ||
        rtssi_index_find(&m->by_path_address, address) != RTSSI_NO_PLACE)
        return;
    uint32_t known = rtssi_index_find(&m->by_bare_name, key_of(name));
    uint32_t module =
        known == RTSSI_NO_PLACE || m->names[known][0] == ':' ? place_of(m, name) : RTSSI_NO_PLACE;
    if (module == RTSSI_NO_PLACE)
        return;
    m->lacks_memory |= !rtssi_index_add(&m->by_path_address, address, module);
    m->paths = (rtssi_span){m->paths.end ? m->paths.start : address, address + 1};
}

static void find_paths(rtssi_ghc_modules *m, uint64_t start, uint64_t end)
{
    char *chunk = malloc(CHUNK_SIZE + MAX_PATH_END);
    m->lacks_memory |= !chunk;
    for (uint64_t at = start; at < end && !m->lacks_memory; at += CHUNK_SIZE) {
        size_t length = rtssi_image_read(m->entries->image, at, chunk, CHUNK_SIZE + MAX_PATH_END);
        if (length == 0)
            break;
        for (const char *dot = chunk; (dot = memmem(dot, length - (size_t)(dot - chunk), ".hs", 3));
             dot++) {
            size_t reach = RTSSI_MIN((size_t)(dot - chunk), MAX_PATH_END);
            const char *before = memrchr(dot - reach, '\0', reach);
            if (before)
                add_path(m, at + (uint64_t)(before + 1 - chunk), before + 1, dot);
        }
    }
    free(chunk);
}

/* The static data. Each module has a constant of the type Module there, unless it was dropped. */

typedef struct data_scan {
    rtssi_ghc_modules *modules;
    const rtssi_ghc_data *data;
    uint64_t code_end;     /* Where the runtime's own procedures start. */
    size_t constructors;   /* How many of the anchors are those. */
    uint64_t misses[1024]; /* Words that lead into the code, but not to such a closure's. */
    rtssi_index is_module_info;
    size_t last;      /* The entry of the last closure with code of its own. */
    uint32_t pending; /* A Module that has been met since then. */
} data_scan;

static bool is_module_constructor(data_scan *s, uint64_t info)
{
    uint32_t known = rtssi_index_find(&s->is_module_info, info);
    if (known != RTSSI_NO_PLACE)
        return known;
    const rtssi_image *image = s->data->image;
    char text[MAX_NAME] = "";
    int32_t offset = 0;
    if (rtssi_ghc_read_static(s->data, info - GHC_INFO_DESCRIPTION, &offset, sizeof offset) &&
        !*rtssi_image_string(image, info + (uint64_t)(int64_t)offset, text, sizeof text) &&
        !s->data->is_in_file)
        rtssi_target_read_string(image->target, info + (uint64_t)(int64_t)offset, text,
                                 sizeof text);
    bool is_module = strcmp(text, "ghc-prim:GHC.Types.Module") == 0 ||
                     strcmp(text, "ghc-internal:GHC.Internal.Types.Module") == 0;
    s->modules->lacks_memory |= !rtssi_index_add(&s->is_module_info, info, is_module);
    return is_module;
}

/* The text of a TrNameS, whose one field is the address of a string. */
static const char *name_in(const data_scan *s, uint64_t pointer, char *text)
{
    uint64_t address = 0;
    rtssi_ghc_read_static(s->data, pointer - 1 + 8, &address, sizeof address);
    return rtssi_image_string(s->data->image, address, text, MAX_NAME / 2);
}

static void take_module(data_scan *s, const uint64_t *words)
{
    char package[MAX_NAME / 2];
    char module[MAX_NAME / 2];
    char name[MAX_NAME + 1];
    if (!*name_in(s, words[1], package) || !isupper((unsigned char)*name_in(s, words[2], module)))
        return;
    (void)snprintf(name, sizeof name, "%s:%s", package, module);
    s->pending = place_of(s->modules, name);
}

/*
 * A Module lies somewhere among its module's closures. So the next closure is of that module too,
 * unless the module has ended, as its constructors show. Modules are listed in the order of those.
 */
static void take_closure(data_scan *s, size_t entry, uint64_t address)
{
    rtssi_ghc_modules *m = s->modules;
    if (!m->closures[entry])
        m->closures[entry] = (uint32_t)(address - s->data->image->data.start) + 1;
    if (s->pending != RTSSI_NO_PLACE) {
        size_t before = rtssi_count_up_to(m->anchors.items, s->constructors,
                                          sizeof *m->anchors.items, (uint32_t)entry);
        if (before == 0 || m->anchors.items[before - 1].module < s->pending)
            add(m, &m->anchors, entry, s->pending);
    }
    s->pending = RTSSI_NO_PLACE;
    s->last = entry;
}

/* The entry of a closure with code of its own. Strings share code of the runtime, which comes last.
 */
static size_t closure_entry(data_scan *s, uint64_t word)
{
    const rtssi_ghc_entries *entries = s->modules->entries;
    uint64_t *miss = &s->misses[word / 8 % RTSSI_COUNT(s->misses)];
    if (word < entries->code.start || word >= s->code_end || *miss == word)
        return RTSSI_NO_ENTRY;
    size_t entry = rtssi_ghc_entry_at(entries, word);
    if (entry != RTSSI_NO_ENTRY && rtssi_ghc_is_top_level(entries, entry))
        return entry;
    *miss = word;
    return RTSSI_NO_ENTRY;
}

static bool is_tagged_pointer_to_data(const rtssi_image *image, uint64_t word)
{
    return word % 8 == 1 && word >= image->data.start && word < image->data.end;
}

static void find_modules_in(uint64_t address, const uint64_t *words, size_t count, void *context)
{
    data_scan *s = context;
    const rtssi_image *image = s->data->image;
    for (const uint64_t *w = words; w < words + count; w++) {
        size_t entry = closure_entry(s, *w);
        if (entry != RTSSI_NO_ENTRY)
            take_closure(s, entry, address + 8 * (uint64_t)(w - words));
        else if (is_tagged_pointer_to_data(image, w[1]) && is_tagged_pointer_to_data(image, w[2]) &&
                 *w % 8 == 0 && is_module_constructor(s, *w))
            take_module(s, w);
    }
}

static void find_path_users_in(uint64_t address, const uint64_t *words, size_t count, void *context)
{
    (void)address;
    data_scan *s = context;
    rtssi_ghc_modules *m = s->modules;
    for (const uint64_t *w = words; w < words + count; w++) {
        size_t entry = closure_entry(s, *w);
        s->last = entry != RTSSI_NO_ENTRY ? entry : s->last;
        if (s->last != RTSSI_NO_ENTRY && *w >= m->paths.start && *w < m->paths.end)
            add(m, &m->path_users, s->last, rtssi_index_find(&m->by_path_address, *w));
    }
}

void rtssi_ghc_anchor_data(rtssi_ghc_modules *modules, const rtssi_ghc_data *data,
                           uint64_t code_end)
{
    data_scan s = {.modules = modules,
                   .data = data,
                   .code_end = code_end,
                   .constructors = modules->anchors.count,
                   .last = RTSSI_NO_ENTRY,
                   .pending = RTSSI_NO_PLACE};
    modules->closures = calloc(modules->entries->count, sizeof *modules->closures);
    modules->lacks_memory |= !modules->closures || !rtssi_ghc_visit_data(data, find_modules_in, &s);
    rtssi_index_release(&s.is_module_info);
    sort(&modules->anchors);

    /* The strings follow the code: in the same segment, or in the next. */
    const rtssi_image *image = data->image;
    for (const rtssi_segment *r = image->read_only; r < image->read_only + image->read_only_count;
         r++)
        if (r->end > code_end)
            find_paths(modules, RTSSI_MAX(r->start, code_end), r->end);
    s.last = RTSSI_NO_ENTRY;
    modules->lacks_memory |=
        modules->paths.end && !rtssi_ghc_visit_data(data, find_path_users_in, &s);
    sort(&modules->path_users);
}

/* Guessing, in the gap between the anchors of two modules. */

typedef struct gap {
    rtssi_ghc_modules *modules;
    size_t first, last; /* The entries of the two anchors. */
    /* For each entry, how many more references cross the place before it than the place before
     * that. */
    int32_t *crossings;
    rtssi_ghc_anchor_list hints;
} gap;

/* Within a module, code refers mostly to what lies before it. */
static void take_operand(uint64_t site, uint64_t address, void *context)
{
    gap *g = context;
    rtssi_ghc_modules *m = g->modules;
    if (address >= m->paths.start && address < m->paths.end) {
        uint32_t module = rtssi_index_find(&m->by_path_address, address);
        if (module != RTSSI_NO_PLACE)
            add(m, &g->hints, rtssi_ghc_entry_before(m->entries, site), module);
    } else if (address < site) {
        size_t to = rtssi_ghc_entry_at(m->entries, address);
        if (to == RTSSI_NO_ENTRY)
            return;
        g->crossings[to + 1 - g->first]++;
        g->crossings[rtssi_ghc_entry_before(m->entries, site) + 1 - g->first]--;
    }
}

static void read_gap(gap *g)
{
    rtssi_ghc_modules *m = g->modules;
    for (size_t i = count_up_to(&m->path_users, g->first);
         i < count_up_to(&m->path_users, g->last - 1); i++)
        add(m, &g->hints, m->path_users.items[i].entry, m->path_users.items[i].module);
    const rtssi_processor *processor = rtssi_processor_of(m->entries->image);
    unsigned char *chunk = processor && processor->visit_operands ? malloc(CHUNK_SIZE) : NULL;
    rtssi_span span = {rtssi_ghc_entry_address(m->entries, g->first),
                       rtssi_ghc_entry_address(m->entries, g->last)};
    for (uint64_t at = span.start; chunk && at < span.end; at += CHUNK_SIZE) {
        rtssi_code code = {.bytes = chunk, .address = at};
        code.length = rtssi_image_read(m->entries->image, at, chunk,
                                       (size_t)RTSSI_MIN(span.end - at, CHUNK_SIZE));
        processor->visit_operands(&code, span, take_operand, g);
        processor->visit_operands(&code, m->paths, take_operand, g);
    }
    free(chunk);
    sort(&g->hints);
    for (size_t i = 1; i <= g->last - g->first; i++)
        g->crossings[i] += g->crossings[i - 1];
}

/* Where the module of `to` starts: after the last of the places that the fewest references cross.
 */
static size_t find_cut(const gap *g, size_t from, size_t to)
{
    const rtssi_ghc_entries *entries = g->modules->entries;
    size_t best = from + 1;
    for (size_t i = from + 1; i <= to && !rtssi_ghc_is_constructor(entries, from); i++)
        if (rtssi_ghc_is_top_level(entries, i - 1) &&
            g->crossings[i - g->first] < g->crossings[best - g->first])
            best = i;
    return best;
}

/* A path that inlining has brought from afar seldom starts like the modules around it. */
static bool is_like(const char *name, const char *other)
{
    name = strchr(name, ':');
    return strncmp(name, strchr(other, ':'), strcspn(name, ".") + 1) == 0;
}

static void guess(rtssi_ghc_modules *m, rtssi_ghc_anchor before, rtssi_ghc_anchor after)
{
    gap g = {
        m, before.entry, after.entry, calloc(after.entry - before.entry + 2, sizeof(int32_t)), {0}};
    m->lacks_memory |= !g.crossings || !rtssi_index_add(&m->guessed_gaps, after.entry, 0);
    if (g.crossings)
        read_gap(&g);
    add(m, &g.hints, after.entry, after.module);
    add(m, &m->guesses, before.entry, before.module);
    rtssi_ghc_anchor last = before;
    for (size_t i = 0; i < g.hints.count && !m->lacks_memory; i++) {
        rtssi_ghc_anchor hint = g.hints.items[i];
        const char *name = m->names[hint.module];
        if (!is_like(name, m->names[before.module]) && !is_like(name, m->names[after.module]) &&
            hint.module != after.module)
            continue;
        if (hint.module != last.module && hint.entry > last.entry)
            add(m, &m->guesses, find_cut(&g, last.entry, hint.entry), hint.module);
        last = hint;
    }
    sort(&m->guesses);
    free(g.crossings);
    free(g.hints.items);
}

rtssi_ghc_origin rtssi_ghc_origin_of(rtssi_ghc_modules *m, size_t entry)
{
    size_t next = count_up_to(&m->anchors, entry);
    const rtssi_ghc_anchor *before = next > 0 ? &m->anchors.items[next - 1] : NULL;
    const rtssi_ghc_anchor *after = next < m->anchors.count ? &m->anchors.items[next] : NULL;
    const rtssi_ghc_anchor *near = before && (before->entry == entry || !after) ? before : after;
    if (!near || m->lacks_memory ||
        (!after && before->entry != entry && rtssi_ghc_is_constructor(m->entries, before->entry)))
        return (rtssi_ghc_origin){0};
    uint32_t module = near->module;
    bool is_proved = (before && after && before->module == after->module) ||
                     (near->entry == entry && rtssi_ghc_is_constructor(m->entries, entry));
    if (!is_proved && before && near == after) {
        if (rtssi_index_find(&m->guessed_gaps, after->entry) == RTSSI_NO_PLACE)
            guess(m, *before, *after);
        if (m->lacks_memory)
            return (rtssi_ghc_origin){0};
        module = m->guesses.items[count_up_to(&m->guesses, entry) - 1].module;
    }
    const char *package = m->names[module];
    if (package[0] == ':' && before && after) /* A path gives none. */
        package = m->names[(is_like(package, m->names[after->module]) ? after : before)->module];
    return (rtssi_ghc_origin){package, strcspn(package, ":"), strchr(m->names[module], ':') + 1,
                              !is_proved};
}

static void take_first_site(uint64_t site, uint64_t address, void *context)
{
    (void)address;
    uint64_t *first = context;
    *first = RTSSI_MIN(*first, site);
}

size_t rtssi_ghc_user_of(const rtssi_ghc_modules *modules, size_t entry)
{
    const rtssi_ghc_entries *entries = modules->entries;
    const rtssi_processor *processor = rtssi_processor_of(entries->image);
    if (!processor || !processor->visit_operands || entry + 1 == entries->count)
        return RTSSI_NO_ENTRY;
    uint64_t code = rtssi_ghc_entry_address(entries, entry);
    uint64_t closure = entries->image->data.start + modules->closures[entry] - 1;
    uint64_t start = rtssi_ghc_entry_address(entries, entry + 1);
    uint64_t site = UINT64_MAX;
    unsigned char bytes[4096 + sizeof(uint64_t)];
    for (uint64_t at = start; at < start + USER_REACH && site == UINT64_MAX;
         at += sizeof bytes - sizeof(uint64_t)) {
        rtssi_code piece = {.bytes = bytes,
                            .length = rtssi_image_read(entries->image, at, bytes, sizeof bytes),
                            .address = at};
        processor->visit_operands(&piece, (rtssi_span){code, code + 1}, take_first_site, &site);
        if (modules->closures[entry]) /* The pointer may have a tag. */
            processor->visit_operands(&piece, (rtssi_span){closure, closure + 8}, take_first_site,
                                      &site);
    }
    return rtssi_ghc_entry_before(entries, site);
}

void rtssi_ghc_modules_release(rtssi_ghc_modules *modules)
{
    for (size_t i = 0; i < modules->name_count; i++)
        free(modules->names[i]);
    free((void *)modules->names);
    rtssi_index_release(&modules->by_name);
    rtssi_index_release(&modules->by_bare_name);
    rtssi_index_release(&modules->by_path_address);
    rtssi_index_release(&modules->guessed_gaps);
    free(modules->closures);
    free(modules->anchors.items);
    free(modules->path_users.items);
    free(modules->guesses.items);
    *modules = (rtssi_ghc_modules){0};
}
