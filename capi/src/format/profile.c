/* SPDX-License-Identifier: BSD-3-Clause */
#include "format/profile.h"

#include <inttypes.h>
#include <stdlib.h>

#include "format/format.h"

#define MAX_FRAME 4096
/* The standard deviations that hold 95% of all estimates. */
#define Z 1.96
/* A caller with less than this share is not worth a line. */
#define LEAST_TOTAL 0.02

rtssi_row_frames rtssi_split_frames(const rtss_table *table, size_t row, rtssi_texts *texts)
{
    rtssi_row_frames frames = {.count = 0};
    const char *rest = rtssi_text_in(table, "frames", row);
    while (*rest && frames.count < RTSSI_COUNT(frames.items)) {
        const char *end = strstr(rest, " < ");
        char frame[MAX_FRAME];
        (void)snprintf(frame, sizeof frame, "%.*s", end ? (int)(end - rest) : MAX_FRAME - 1, rest);
        frames.items[frames.count++] = rtssi_texts_add(texts, frame);
        rest = end ? end + strlen(" < ") : "";
    }
    return frames;
}

void rtssi_print_folded(FILE *out, const rtss_table *table, size_t top)
{
    rtssi_texts texts = {0};
    const char *count = rtssi_is_allocation_profile(table) ? "bytes" : "samples";
    for (size_t row = 0; row < RTSSI_MIN(rtss_table_row_count(table), top); row++) {
        rtssi_row_frames frames = rtssi_split_frames(table, row, &texts);
        for (size_t i = frames.count; i-- > 0; fputc(i ? ';' : ' ', out))
            for (const char *c = rtssi_text_at(&texts, frames.items[i]); *c; c++)
                fputc(*c == ';' ? ',' : *c, out);
        fprintf(out, "%" PRIu64 "\n", rtssi_number_in(table, count, row));
    }
    rtssi_texts_release(&texts);
}

/* For people. */

typedef struct function {
    const char *name;
    double own, total;
    size_t last_row; /* From 1. A function counts once in a stack, however often it is there. */
} function;

static int by_total(const void *left, const void *right)
{
    const function *a = left;
    const function *b = right;
    return a->total != b->total ? (a->total < b->total) - (a->total > b->total)
                                : strcmp(a->name, b->name);
}

static int by_own(const void *left, const void *right)
{
    const function *a = left;
    const function *b = right;
    return a->own != b->own ? (a->own < b->own) - (a->own > b->own) : by_total(a, b);
}

/* One for each text, in that order. NULL if memory ran out. */
static function *add_up(const rtss_table *table, rtssi_texts *texts)
{
    for (size_t row = 0; row < rtss_table_row_count(table); row++)
        rtssi_split_frames(table, row, texts);
    function *functions = texts->lacks_memory ? NULL : calloc(texts->count + 1, sizeof *functions);
    for (size_t row = 0; functions && row < rtss_table_row_count(table); row++) {
        rtssi_row_frames frames = rtssi_split_frames(table, row, texts);
        rtss_value share;
        rtss_table_get(table, "share", row, &share);
        for (size_t i = 0; i < frames.count; i++) {
            function *f = &functions[frames.items[i] - 1];
            f->name = rtssi_text_at(texts, frames.items[i]);
            f->own += i == 0 ? share.real : 0;
            f->total += f->last_row != row + 1 ? share.real : 0;
            f->last_row = row + 1;
        }
    }
    return functions;
}

/* For a number from 0 to 1, without libm. */
static double square_root(double square)
{
    double root = 1;
    for (int i = 0; i < 40; i++)
        root = (root + square / root) / 2;
    return root;
}

/* The margin is that of Agresti and Coull, which holds for few samples and small shares too. */
static void print_share(FILE *out, const rtss_table *table, double share)
{
    double samples = (double)rtssi_number_in(table, "total_samples", 0);
    double middle = (share * samples + Z * Z / 2) / (samples + Z * Z);
    double margin = Z * square_root(middle * (1 - middle) / (samples + Z * Z));
    fprintf(out, "%5.1f%% +-%-4.1f  ", 100 * share, 100 * margin);
}

static void print_function(FILE *out, const rtss_table *table, const function *f)
{
    print_share(out, table, f->own);
    double bytes = f->own * (double)rtssi_number_in(table, "total_bytes", 0);
    if (rtssi_is_allocation_profile(table))
        fprintf(out, "%9s  ", rtssi_cell_bytes(bytes).text);
    else
        print_share(out, table, f->total);
    fprintf(out, "%s\n", f->name);
}

/* A caller may have next to no time of its own, so the largest of the rest get a list too. */
static void print_functions(FILE *out, const rtss_table *table, function *functions, size_t count,
                            size_t top)
{
    bool has_callers = !rtssi_is_allocation_profile(table);
    fprintf(out, "\n%s  FUNCTION\n",
            has_callers ? "   OWN          TOTAL       " : " SHARE             BYTES");
    qsort(functions, count, sizeof *functions, by_own);
    size_t shown = 0;
    for (; shown < RTSSI_MIN(count, top) && functions[shown].own > 0; shown++)
        print_function(out, table, &functions[shown]);
    qsort(functions + shown, count - shown, sizeof *functions, by_total);
    for (size_t i = 0; has_callers && shown < count && i < top / 2 &&
                       (functions[shown].total >= LEAST_TOTAL || top >= count);
         i++) {
        fputs(i ? "" : "Other callers:\n", out);
        print_function(out, table, &functions[shown++]);
    }
    if (shown < count)
        fprintf(out, "... and %zu more functions, which --top N shows\n", count - shown);
}

void rtssi_print_profile(FILE *out, const rtss_table *table, size_t top)
{
    rtssi_texts texts = {0};
    function *functions = add_up(table, &texts);
    if (functions) {
        rtssi_print_summary(out, table);
        if (texts.count > 0)
            print_functions(out, table, functions, texts.count, top);
        rtssi_print_ending(out, table, rtss_table_row_count(table));
    } else {
        rtssi_print_table(out, table, top);
    }
    free(functions);
    rtssi_texts_release(&texts);
}
