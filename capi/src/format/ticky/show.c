/* SPDX-License-Identifier: BSD-3-Clause */
#include <inttypes.h>
#include <stdlib.h>

#include "format/format.h"
#include "format/print.h"
#include "format/ticky.h"

typedef struct row {
    uint64_t figure; /* What it is sorted by. */
    const rtss_ticky_counter *counter;
} row;

typedef struct listing {
    row *rows;
    size_t count;
    rtss_ticky_counter total; /* Of all counters, whatever the filter. */
    const rtssi_ticky_query *query;
} listing;

static uint64_t figure_of(const rtss_ticky_counter *counter, rtssi_ticky_order order)
{
    const uint64_t figures[] = {counter->alloc, counter->entries, counter->allocd};
    return figures[order];
}

/* Equal rows keep their order, since their counters are in one array. */
static int by_figure(const void *first, const void *second)
{
    const row *a = first;
    const row *b = second;
    if (a->figure != b->figure)
        return a->figure > b->figure ? -1 : 1;
    return (a->counter > b->counter) - (a->counter < b->counter);
}

static double share(uint64_t part, uint64_t whole)
{
    return whole == 0 ? 0 : (double)part / (double)whole;
}

static void print_line(FILE *out, const listing *l, const rtss_ticky_counter *counter)
{
    rtssi_ticky_order order = l->query->order;
    fprintf(out, "%5.1f%% %15" PRIu64 " %13" PRIu64 " %13" PRIu64 "  ",
            100 * share(figure_of(counter, order), figure_of(&l->total, order)), counter->alloc,
            counter->entries, counter->allocd);
    rtssi_print_plain(out, counter->name);
    fputc('\n', out);
}

static void print_table(FILE *out, const listing *l)
{
    fprintf(out, "%6s %15s %13s %13s  %s\n", "SHARE", "ALLOC", "ENTRIES", "ALLOC'D",
            l->query->by_module ? "MODULE" : "NAME");
    char label[48];
    rtss_ticky_counter rest = {.name = label};
    for (size_t i = 0; i < l->count; i++) {
        if (i < l->query->top)
            print_line(out, l, l->rows[i].counter);
        else
            rtssi_ticky_add_figures(&rest, l->rows[i].counter);
    }
    if (l->count > l->query->top) {
        (void)snprintf(label, sizeof label, "(%zu more)", l->count - l->query->top);
        print_line(out, l, &rest);
    }
    rest = l->total;
    rest.name = "(all counters)";
    print_line(out, l, &rest);
}

static void print_json(FILE *out, const listing *l, const rtss_ticky *ticky)
{
    fprintf(out, "{\"format_version\":%d,\"counters\":[", RTSSI_FORMAT_VERSION);
    for (size_t i = 0; i < l->count; i++) {
        const rtss_ticky_counter *c = l->rows[i].counter;
        fputs(i == 0 ? "{\"name\":" : ",{\"name\":", out);
        rtssi_print_json(out, c->name);
        fprintf(out, ",\"entries\":%" PRIu64 ",\"alloc\":%" PRIu64 ",\"allocd\":%" PRIu64,
                c->entries, c->alloc, c->allocd);
        if (c->arg_kinds) {
            fprintf(out, ",\"arity\":%" PRIu32 ",\"arg_kinds\":", c->arity);
            rtssi_print_json(out, c->arg_kinds);
        }
        fputs(c->arg_kinds ? "}" : ",\"arity\":null,\"arg_kinds\":null}", out);
    }
    fputs("],\"globals\":{", out);
    const rtss_ticky_global *global;
    for (size_t i = 0; (global = rtss_ticky_global_at(ticky, i)); i++) {
        fprintf(out, "%s\"%s\":", i == 0 ? "" : ",", global->name);
        if (global->present)
            fprintf(out, "%" PRIu64, global->value);
        else
            fputs("null", out);
    }
    fputs("}}\n", out);
}

static void print_csv(FILE *out, const listing *l)
{
    fputs("name,entries,alloc,allocd,arity,arg_kinds\n", out);
    for (size_t i = 0; i < l->count; i++) {
        const rtss_ticky_counter *c = l->rows[i].counter;
        rtssi_print_csv(out, c->name);
        fprintf(out, ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",", c->entries, c->alloc, c->allocd);
        if (c->arg_kinds) {
            fprintf(out, "%" PRIu32 ",", c->arity);
            rtssi_print_csv(out, c->arg_kinds);
        }
        fputs(c->arg_kinds ? "\n" : ",\n", out);
    }
}

static bool list_rows(listing *l, const rtss_ticky *ticky, rtssi_ticky_groups *modules)
{
    const rtssi_ticky_query *query = l->query;
    if (query->by_module && !rtssi_ticky_group(ticky, query->filter, rtssi_ticky_module, modules))
        return false;
    size_t count = modules->count;
    while (!query->by_module && rtss_ticky_counter_at(ticky, count))
        count++;
    l->rows = calloc(count + 1, sizeof *l->rows);
    if (!l->rows)
        return false;
    for (size_t i = 0; i < count; i++) {
        const rtss_ticky_counter *c =
            query->by_module ? &modules->rows[i] : rtss_ticky_counter_at(ticky, i);
        if (query->by_module || !query->filter || strstr(c->name, query->filter))
            l->rows[l->count++] = (row){figure_of(c, query->order), c};
    }
    qsort(l->rows, l->count, sizeof *l->rows, by_figure);
    return true;
}

bool rtssi_ticky_show(FILE *out, const char *format, const rtss_ticky *ticky,
                      const rtssi_ticky_query *query)
{
    listing l = {.total = rtssi_ticky_total(ticky), .query = query};
    rtssi_ticky_groups modules = {0};
    bool listed = list_rows(&l, ticky, &modules);
    if (listed && strcmp(format, "json") == 0)
        print_json(out, &l, ticky);
    else if (listed && strcmp(format, "csv") == 0)
        print_csv(out, &l);
    else if (listed)
        print_table(out, &l);
    free(l.rows);
    rtssi_ticky_groups_free(&modules);
    return listed;
}
