/* SPDX-License-Identifier: BSD-3-Clause */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "format/format.h"
#include "format/print.h"
#include "format/ticky.h"

/* In the order of printing. */
typedef enum status {
    CHANGED,
    NEW,
    VANISHED,
} status;
static const char *const status_words[] = {"changed", "new", "vanished"};

typedef struct change {
    status status;
    const char *name;
    const rtss_ticky_counter *before, *after;
} change;

typedef struct comparison {
    change *changes;
    size_t count;
    rtssi_ticky_groups before, after;
    rtss_ticky_counter total_before, total_after;
} comparison;

static const rtss_ticky_counter nothing;

/* The library has seen to it that all figures fit in 63 bits. */
static int64_t rise(uint64_t before, uint64_t after)
{
    return (int64_t)(after - before);
}

static int larger_first(int64_t a, int64_t b)
{
    return (llabs(a) < llabs(b)) - (llabs(a) > llabs(b));
}

static int by_importance(const void *first, const void *second)
{
    const change *a = first;
    const change *b = second;
    int order = (int)a->status - (int)b->status;
    if (order == 0)
        order = larger_first(rise(a->before->alloc, a->after->alloc),
                             rise(b->before->alloc, b->after->alloc));
    if (order == 0)
        order = larger_first(rise(a->before->entries, a->after->entries),
                             rise(b->before->entries, b->after->entries));
    return order != 0 ? order : strcmp(a->name, b->name);
}

/* Walk the two lists of names in step. */
static void pair_up(comparison *c)
{
    const rtss_ticky_counter *was = c->before.rows;
    const rtss_ticky_counter *now = c->after.rows;
    const rtss_ticky_counter *was_end = was + c->before.count;
    const rtss_ticky_counter *now_end = now + c->after.count;
    while (was < was_end || now < now_end) {
        int order = was < was_end && now < now_end ? strcmp(was->name, now->name)
                                                   : (now < now_end) - (was < was_end);
        if (order < 0)
            c->changes[c->count++] = (change){VANISHED, was->name, was, &nothing};
        else if (order > 0)
            c->changes[c->count++] = (change){NEW, now->name, &nothing, now};
        else if (was->alloc != now->alloc || was->entries != now->entries ||
                 was->allocd != now->allocd)
            c->changes[c->count++] = (change){CHANGED, now->name, was, now};
        was += order <= 0;
        now += order >= 0;
    }
    qsort(c->changes, c->count, sizeof *c->changes, by_importance);
}

static rtss_ticky_counter total_of(const rtssi_ticky_groups *groups)
{
    rtss_ticky_counter total = {0};
    for (size_t i = 0; i < groups->count; i++)
        rtssi_ticky_add_figures(&total, &groups->rows[i]);
    return total;
}

static bool compare(comparison *c, const rtss_ticky *before, const rtss_ticky *after,
                    const rtssi_ticky_query *query)
{
    void (*rename)(const char *, char *) = query->by_module ? rtssi_ticky_module : rtssi_ticky_key;
    if (!rtssi_ticky_group(before, query->filter, rename, &c->before) ||
        !rtssi_ticky_group(after, query->filter, rename, &c->after))
        return false;
    c->total_before = total_of(&c->before);
    c->total_after = total_of(&c->after);
    c->changes = calloc(c->before.count + c->after.count + 1, sizeof *c->changes);
    if (c->changes)
        pair_up(c);
    return c->changes != NULL;
}

/* The valid global with this name, or NULL. */
static const rtss_ticky_global *find_global(const rtss_ticky *ticky, const char *name)
{
    const rtss_ticky_global *global;
    for (size_t i = 0; (global = rtss_ticky_global_at(ticky, i)); i++)
        if (strcmp(global->name, name) == 0)
            return global->present ? global : NULL;
    return NULL;
}

/* Only what both sides have is compared: an eventlog's lack of globals is no change. */
static void print_globals(FILE *out, const rtss_ticky *before, const rtss_ticky *after,
                          bool as_json)
{
    const rtss_ticky_global *now;
    bool is_first = true;
    for (size_t i = 0; (now = rtss_ticky_global_at(after, i)); i++) {
        const rtss_ticky_global *was = now->present ? find_global(before, now->name) : NULL;
        if (!was || was->value == now->value)
            continue;
        if (as_json)
            fprintf(out, "%s\"%s\":{\"before\":%" PRIu64 ",\"after\":%" PRIu64 "}",
                    is_first ? "" : ",", now->name, was->value, now->value);
        else
            fprintf(out, "%s%+15" PRId64 " %15" PRIu64 " %15" PRIu64 " %13s  %s\n",
                    is_first ? "Globals\n" : "", rise(was->value, now->value), was->value,
                    now->value, "", now->name);
        is_first = false;
    }
}

static void print_line(FILE *out, const rtss_ticky_counter *before, const rtss_ticky_counter *after,
                       const char *name)
{
    fprintf(out, "%+15" PRId64 " %15" PRIu64 " %15" PRIu64 " %+13" PRId64 "  ",
            rise(before->alloc, after->alloc), before->alloc, after->alloc,
            rise(before->entries, after->entries));
    rtssi_print_plain(out, name);
    fputc('\n', out);
}

/* What is past the top becomes one row, so that the rows still add up. */
static void print_part(FILE *out, const change *changes, size_t count, size_t top)
{
    static const char *const headings[] = {"Changed", "New", "Vanished"};
    rtss_ticky_counter before = {0};
    rtss_ticky_counter after = {0};
    fprintf(out, "%s\n", headings[changes->status]);
    for (size_t i = 0; i < RTSSI_MIN(count, top); i++)
        print_line(out, changes[i].before, changes[i].after, changes[i].name);
    for (size_t i = top; i < count; i++) {
        rtssi_ticky_add_figures(&before, changes[i].before);
        rtssi_ticky_add_figures(&after, changes[i].after);
    }
    char label[48];
    (void)snprintf(label, sizeof label, "(%zu more)", count - top);
    if (count > top)
        print_line(out, &before, &after, label);
}

static double growth(uint64_t before, uint64_t after)
{
    if (before == 0)
        return after == 0 ? 0 : HUGE_VAL;
    return 100 * (double)rise(before, after) / (double)before;
}

static void print_table(FILE *out, const comparison *c, size_t top)
{
    fprintf(out, "%15s %15s %15s %13s  %s\n", "ALLOC CHANGE", "BEFORE", "AFTER", "ENTRIES", "NAME");
    for (size_t start = 0, end = 0; start < c->count; start = end) {
        while (end < c->count && c->changes[end].status == c->changes[start].status)
            end++;
        print_part(out, c->changes + start, end - start, top);
    }
    char label[400];
    (void)snprintf(label, sizeof label, "(%+.2f%%)",
                   growth(c->total_before.alloc, c->total_after.alloc));
    fputs("Total\n", out);
    print_line(out, &c->total_before, &c->total_after, label);
}

static void print_sides(FILE *out, const rtss_ticky_counter *before,
                        const rtss_ticky_counter *after)
{
    for (int i = 0; i < 2; i++) {
        const rtss_ticky_counter *side = i == 0 ? before : after;
        fprintf(out,
                "\"%s\":{\"entries\":%" PRIu64 ",\"alloc\":%" PRIu64 ",\"allocd\":%" PRIu64 "},",
                i == 0 ? "before" : "after", side->entries, side->alloc, side->allocd);
    }
    fprintf(out, "\"alloc_change\":%" PRId64 "}", rise(before->alloc, after->alloc));
}

static void print_json(FILE *out, const comparison *c)
{
    fprintf(out, "{\"format_version\":%d,\"total\":{", RTSSI_FORMAT_VERSION);
    print_sides(out, &c->total_before, &c->total_after);
    fputs(",\"counters\":[", out);
    for (size_t i = 0; i < c->count; i++) {
        fputs(i == 0 ? "{\"name\":" : ",{\"name\":", out);
        rtssi_print_json(out, c->changes[i].name);
        fprintf(out, ",\"status\":\"%s\",", status_words[c->changes[i].status]);
        print_sides(out, c->changes[i].before, c->changes[i].after);
    }
    fputs("],\"globals\":{", out);
}

static void print_csv(FILE *out, const comparison *c)
{
    fputs("name,status,alloc_change,alloc_before,alloc_after,entries_before,entries_after,"
          "allocd_before,allocd_after\n",
          out);
    for (const change *row = c->changes; row < c->changes + c->count; row++) {
        rtssi_print_csv(out, row->name);
        fprintf(out, ",%s,%" PRId64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64,
                status_words[row->status], rise(row->before->alloc, row->after->alloc),
                row->before->alloc, row->after->alloc, row->before->entries, row->after->entries);
        fprintf(out, ",%" PRIu64 ",%" PRIu64 "\n", row->before->allocd, row->after->allocd);
    }
}

bool rtssi_ticky_diff(FILE *out, const char *format, const rtss_ticky *before,
                      const rtss_ticky *after, const rtssi_ticky_query *query)
{
    comparison c = {0};
    bool compared = compare(&c, before, after, query);
    if (compared && strcmp(format, "json") == 0) {
        print_json(out, &c);
        print_globals(out, before, after, true);
        fputs("}}\n", out);
    } else if (compared && strcmp(format, "csv") == 0) {
        print_csv(out, &c);
    } else if (compared) {
        print_table(out, &c, query->top);
        print_globals(out, before, after, false);
    }
    free(c.changes);
    rtssi_ticky_groups_free(&c.before);
    rtssi_ticky_groups_free(&c.after);
    return compared;
}

bool rtssi_ticky_has_counts(const rtss_ticky *ticky)
{
    rtss_ticky_counter total = rtssi_ticky_total(ticky);
    const rtss_ticky_global *heap = find_global(ticky, "ALLOC_HEAP_tot");
    return total.entries > 0 || total.alloc > 0 || (heap && heap->value > 0);
}

double rtssi_ticky_growth(const rtss_ticky *before, const rtss_ticky *after)
{
    double in_rows = growth(rtssi_ticky_total(before).alloc, rtssi_ticky_total(after).alloc);
    const rtss_ticky_global *was = find_global(before, "ALLOC_HEAP_tot");
    const rtss_ticky_global *now = find_global(after, "ALLOC_HEAP_tot");
    return was && now ? RTSSI_MAX(in_rows, growth(was->value, now->value)) : in_rows;
}
