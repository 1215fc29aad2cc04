/* SPDX-License-Identifier: BSD-3-Clause */
#include "table/paths.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/array.h"
#include "table/table.h"

#define MAX_DEPTH 12
#define MAX_STEPS 500000
#define MAX_PATH 4096
#define MAX_ROWS 500
/* A path has a row from this size on, or in a small heap from this share on. */
#define ROW_BYTES (UINT64_C(64) * 1024)
#define ROW_SHARE 200

/* There are far fewer than 2^24 texts. */
static uint64_t key_of(uint32_t parent, rtssi_label label)
{
    return (uint64_t)label.name << 40 | (uint64_t)label.number << 32 | parent;
}

static uint32_t add_step(rtssi_paths *paths, rtssi_step step)
{
    if (!RTSSI_RESERVE(paths->steps, paths->capacity, paths->count + 1)) {
        paths->lacks_memory = true;
        return RTSSI_FIRST_STEP;
    }
    paths->steps[paths->count] = step;
    return (uint32_t)paths->count++;
}

uint32_t rtssi_paths_root(rtssi_paths *paths, rtssi_label label)
{
    if (paths->count == 0)
        add_step(paths, (rtssi_step){0});
    return add_step(paths, (rtssi_step){.label = label, .depth = 1});
}

/* A name folds into its parent if that has it too, or into an earlier step with the same two. */
static uint32_t find_fold(rtssi_step *steps, uint32_t parent, uint32_t name)
{
    if (steps[parent].label.name == name && steps[parent].depth > 1) {
        steps[parent].label.is_collection |= steps[parent].count > 0;
        return parent;
    }
    for (uint32_t at = parent; steps[at].depth > 2; at = steps[at].parent) {
        rtssi_label *above = &steps[steps[at].parent].label;
        if (steps[at].label.name == name && above->name == steps[parent].label.name) {
            above->is_collection = true;
            return at;
        }
    }
    return RTSSI_NO_PLACE;
}

static uint32_t make_step(rtssi_paths *paths, uint32_t parent, rtssi_label label, bool must_show)
{
    const rtssi_step *above = &paths->steps[parent];
    uint32_t fold = label.is_silent ? RTSSI_NO_PLACE : find_fold(paths->steps, parent, label.name);
    if (fold != RTSSI_NO_PLACE)
        return fold;
    if (above->depth >= MAX_DEPTH + (unsigned)must_show)
        return parent;
    /* A silent step just below a root keeps its children, since it tells what holds them. */
    bool is_leaf = (label.is_silent && above->depth > 1) ||
                   (above->label.is_collection && !paths->shows_each_step);
    return add_step(paths, (rtssi_step){.label = label,
                                        .parent = parent,
                                        .depth = (uint8_t)(above->depth + 1),
                                        .is_leaf = is_leaf});
}

uint32_t rtssi_paths_step(rtssi_paths *paths, uint32_t parent, rtssi_label label, bool must_show)
{
    if (paths->lacks_memory)
        return RTSSI_FIRST_STEP;
    const rtssi_step *above = &paths->steps[parent];
    if (above->label.name == label.name && above->label.is_collection)
        return parent;
    if (above->is_leaf || (above->label.is_silent && label.is_silent))
        parent = above->parent;
    uint64_t key = key_of(parent, label);
    uint32_t step = rtssi_index_find(&paths->index, key);
    if (step != RTSSI_NO_PLACE || paths->index.count >= MAX_STEPS)
        return step != RTSSI_NO_PLACE ? step : parent;
    step = make_step(paths, parent, label, must_show);
    paths->lacks_memory |= !rtssi_index_add(&paths->index, key, step);
    return step;
}

void rtssi_paths_add_value(rtssi_paths *paths, uint32_t step, const char *text)
{
    paths->steps[step].value_count++;
    if (RTSSI_RESERVE(paths->values, paths->value_capacity, paths->value_count + 1))
        paths->values[paths->value_count++] =
            (rtssi_sample_value){step, rtssi_texts_add(&paths->texts, text)};
    else
        paths->lacks_memory = true;
}

/* Of the texts that compete for a column, that with the most bytes so far. */
typedef struct leader {
    uint32_t text;
    uint64_t bytes;
} leader;

enum {
    HOLDS,
    CODE,
    MADE_BY,
    CONTESTS
};

typedef struct row {
    uint32_t parent, name; /* The path is that of another row, and one more name. */
    uint8_t number;
    bool is_collection;
    uint64_t count, bytes, buffer_bytes, used_bytes, code_bytes;
    leader leaders[CONTESTS];
    uint32_t values[RTSSI_VALUES_IN_A_ROW];
} row;

typedef struct sheet {
    rtssi_paths *paths;
    row *rows;
    size_t count, capacity;
    uint32_t *row_of; /* For each step. */
    rtssi_index by_path, by_entry;
    uint64_t *entries; /* The bytes of each text in each contest of each row. */
    size_t entry_count, entry_capacity;
} sheet;

static uint32_t row_below(sheet *s, uint32_t parent, rtssi_label label)
{
    uint64_t key = key_of(parent, label);
    uint32_t place = rtssi_index_find(&s->by_path, key);
    if (place != RTSSI_NO_PLACE)
        return place;
    if (!RTSSI_RESERVE(s->rows, s->capacity, s->count + 1) ||
        !rtssi_index_add(&s->by_path, key, (uint32_t)s->count)) {
        s->paths->lacks_memory = true;
        return 0;
    }
    s->rows[s->count] = (row){.parent = parent, .name = label.name, .number = label.number};
    return (uint32_t)s->count++;
}

/* The first pass finds the collections, since one thread may show what another does not. */
static void assign_rows(sheet *s)
{
    const rtssi_paths *paths = s->paths;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 1; i < paths->count && !paths->lacks_memory; i++) {
            const rtssi_step *step = &paths->steps[i];
            uint32_t above = s->row_of[step->parent];
            bool stays =
                step->label.is_silent || (s->rows[above].is_collection && !paths->shows_each_step);
            s->row_of[i] = stays ? above : row_below(s, above, step->label);
            s->rows[s->row_of[i]].is_collection |= !stays && step->label.is_collection;
        }
    }
}

static void enter(sheet *s, uint32_t place, unsigned contest, uint32_t text, uint64_t bytes)
{
    uint64_t key = (uint64_t)text << 32 | ((uint64_t)place * CONTESTS + contest);
    uint32_t entry = rtssi_index_find(&s->by_entry, key);
    if (entry == RTSSI_NO_PLACE) {
        entry = (uint32_t)s->entry_count;
        if (!RTSSI_RESERVE(s->entries, s->entry_capacity, s->entry_count + 1) ||
            !rtssi_index_add(&s->by_entry, key, entry)) {
            s->paths->lacks_memory = true;
            return;
        }
        s->entries[s->entry_count++] = 0;
    }
    s->entries[entry] += bytes;
    leader *best = &s->rows[place].leaders[contest];
    if (text && s->entries[entry] > best->bytes)
        *best = (leader){text, s->entries[entry]};
}

/* The code of the step just below the root, or else that of the root. */
static uint32_t holder_of(const rtssi_step *steps, const rtssi_step *step)
{
    while (step->depth > 2)
        step = &steps[step->parent];
    return step->label.code ? step->label.code : steps[step->parent].label.code;
}

static void add_up(sheet *s, uint32_t index)
{
    const rtssi_step *step = &s->paths->steps[index];
    uint32_t place = s->row_of[index];
    row *r = &s->rows[place];
    r->bytes += step->bytes;
    r->buffer_bytes += step->buffer_bytes;
    r->used_bytes += step->used_bytes;
    enter(s, place, CODE, holder_of(s->paths->steps, step), step->bytes);
    if (step->label.name == r->name && !step->label.is_silent)
        r->count += step->count;
    else
        enter(s, place, HOLDS, step->label.name, step->bytes);
    if (step->label.is_silent && step->label.code) {
        r->code_bytes += step->bytes;
        enter(s, place, MADE_BY, step->label.code, step->bytes);
    }
}

static void give_value(row *r, uint32_t text)
{
    size_t i = 0;
    while (i < RTSSI_VALUES_IN_A_ROW && r->values[i] && r->values[i] != text)
        i++;
    if (i < RTSSI_VALUES_IN_A_ROW)
        r->values[i] = text;
}

static void set_joined(const sheet *s, rtss_table *table, const char *column, const uint32_t *texts,
                       size_t count, const char *separator)
{
    char joined[MAX_PATH] = "";
    for (size_t i = 0, length = 0; i < count && texts[i] && length < sizeof joined; i++)
        length += (size_t)snprintf(joined + length, sizeof joined - length, "%s%s",
                                   i ? separator : "", rtssi_text_at(&s->paths->texts, texts[i]));
    rtssi_table_set_text(table, column, joined);
}

static uint32_t numbered_name(const sheet *s, const row *r)
{
    char name[MAX_PATH];
    (void)snprintf(name, sizeof name, "%s #%d", rtssi_text_at(&s->paths->texts, r->name),
                   r->number);
    return r->number > 0 ? rtssi_texts_add(&s->paths->texts, name) : r->name;
}

static void add_size(uint64_t bytes, uint64_t total_bytes, rtss_table *table)
{
    rtssi_table_add_row(table);
    rtssi_table_set(table, "bytes", bytes);
    rtssi_table_set_real(table, "share", (double)bytes / (double)total_bytes);
}

static void add_row(const sheet *s, const row *r, uint64_t total_bytes, rtss_table *table)
{
    const rtssi_texts *texts = &s->paths->texts;
    uint32_t names[MAX_DEPTH + 1];
    size_t first = RTSSI_COUNT(names);
    for (const row *at = r; at != s->rows && first > 0; at = &s->rows[at->parent])
        names[--first] = numbered_name(s, at);
    add_size(r->bytes, total_bytes, table);
    set_joined(s, table, "path", names + first, RTSSI_COUNT(names) - first, " > ");
    set_joined(s, table, "values", r->values, RTSSI_VALUES_IN_A_ROW, ", ");
    rtssi_table_set(table, "count", r->count);
    rtssi_table_set_text(table, "code", rtssi_text_at(texts, r->leaders[CODE].text));
    if (r->leaders[HOLDS].bytes >= r->bytes / 10)
        rtssi_table_set_text(table, "holds", rtssi_text_at(texts, r->leaders[HOLDS].text));
    if (r->code_bytes >= r->bytes / 4)
        rtssi_table_set_text(table, "made_by", rtssi_text_at(texts, r->leaders[MADE_BY].text));
    if (r->buffer_bytes > r->bytes / 2)
        rtssi_table_set(table, "used_bytes", r->used_bytes);
}

static size_t count_rows_from(const sheet *s, uint64_t least)
{
    size_t count = 0;
    for (size_t i = 1; i < s->count; i++)
        count += s->rows[i].bytes >= least;
    return count;
}

static void add_rows(const sheet *s, uint64_t total_bytes, rtss_table *table)
{
    uint64_t rest = 0;
    for (size_t i = 0; i < s->paths->count; i++)
        rest += s->paths->steps[i].bytes;
    uint64_t least = RTSSI_MIN(ROW_BYTES, rest / ROW_SHARE + 1);
    while (count_rows_from(s, least) > MAX_ROWS)
        least += least / 4 + 1;
    for (const row *r = s->rows + 1; r < s->rows + s->count; r++) {
        if (r->bytes >= least) {
            add_row(s, r, total_bytes, table);
            rest -= r->bytes;
        }
    }
    if (rest > 0) {
        add_size(rest, total_bytes, table);
        rtssi_table_set_text(table, "path", "(smaller paths)");
    }
    rtssi_table_sort(table, "bytes");
}

bool rtssi_paths_to_table(rtssi_paths *paths, uint64_t total_bytes, rtss_table *table)
{
    sheet s = {.paths = paths, .row_of = calloc(paths->count + 1, sizeof *s.row_of)};
    paths->lacks_memory |= !s.row_of;
    row_below(&s, RTSSI_NO_PLACE, (rtssi_label){0});
    assign_rows(&s);
    for (uint32_t i = 1; i < paths->count && !paths->lacks_memory; i++)
        if (paths->steps[i].bytes > 0)
            add_up(&s, i);
    for (size_t i = 0; i < paths->value_count && !paths->lacks_memory; i++)
        give_value(&s.rows[s.row_of[paths->values[i].step]], paths->values[i].text);
    if (!paths->lacks_memory)
        add_rows(&s, total_bytes, table);
    free(s.rows);
    free(s.row_of);
    free(s.entries);
    rtssi_index_release(&s.by_path);
    rtssi_index_release(&s.by_entry);
    return !paths->lacks_memory && !paths->texts.lacks_memory;
}

void rtssi_paths_release(rtssi_paths *paths)
{
    free(paths->steps);
    free(paths->values);
    rtssi_index_release(&paths->index);
    rtssi_texts_release(&paths->texts);
    *paths = (rtssi_paths){0};
}
