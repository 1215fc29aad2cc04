/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/tally.h"

#include <stdlib.h>

#include "runtimes/ghc/heap/names.h"
#include "table/table.h"

/* A normal variable is within this many standard deviations 19 times in 20. */
#define CONFIDENCE 2.0

bool rtssi_ghc_tally_grow(rtssi_ghc_tally *tally, size_t line)
{
    size_t count = line + line / 2 + 64;
    rtssi_ghc_line *lines = realloc(tally->lines, count * sizeof *lines);
    tally->lines = lines ? lines : tally->lines;
    uint32_t *touched = realloc(tally->touched, count * sizeof *touched);
    tally->touched = touched ? touched : tally->touched;
    if (!lines || !touched) {
        tally->lacks_memory = true;
        return false;
    }
    memset(lines + tally->line_count, 0, (count - tally->line_count) * sizeof *lines);
    tally->line_count = count;
    return true;
}

static void end_line(rtssi_ghc_line *line, double weight, bool is_sample)
{
    double bytes = weight * (double)line->part_bytes;
    line->count += weight * (double)line->part_count;
    line->bytes += bytes;
    line->sampled_bytes += is_sample ? bytes : 0;
    line->squares += is_sample ? bytes * bytes : 0;
    line->part_count = line->part_bytes = 0;
}

static void end(rtssi_ghc_tally *tally, double weight, bool is_sample)
{
    for (size_t i = 0; i < tally->touched_count; i++) {
        rtssi_ghc_line *line = &tally->lines[tally->touched[i]];
        tally->total.part_bytes += line->part_bytes;
        end_line(line, weight, is_sample);
    }
    end_line(&tally->total, weight, is_sample);
    tally->touched_count = 0;
    tally->samples += is_sample;
}

void rtssi_ghc_tally_end_part(rtssi_ghc_tally *tally)
{
    end(tally, 1, false);
}

void rtssi_ghc_tally_end_sample(rtssi_ghc_tally *tally, double weight)
{
    end(tally, weight, true);
}

void rtssi_ghc_tally_release(rtssi_ghc_tally *tally)
{
    free(tally->lines);
    free(tally->touched);
    *tally = (rtssi_ghc_tally){0};
}

/* By Newton's method, which saves linking libm for one call. */
static double square_root(double number)
{
    double root = RTSSI_MAX(number, 1);
    while (root * root > number * 1.0001 + 1)
        root = (root + number / root) / 2;
    return root;
}

/* As for independent samples. Ours are spread evenly over the heap, so they err by less. */
static double error_of(const rtssi_ghc_line *line, size_t samples)
{
    double variance = line->squares - line->sampled_bytes * line->sampled_bytes / (double)samples;
    return variance > 0 ? CONFIDENCE * square_root(variance) : 0;
}

typedef struct row {
    const rtssi_ghc_name *name;
    const char *space, *closure_type;
    double count, bytes, error;
} row;

static int by_name_and_space(const void *left, const void *right)
{
    const row *a = left;
    const row *b = right;
    int order = strcmp(a->name->name, b->name->name);
    return order ? order : strcmp(a->space, b->space);
}

static row row_of(const rtssi_ghc_tally *tally, size_t line, const rtssi_ghc_infos *infos,
                  const rtssi_ghc_names *names)
{
    static const rtssi_ghc_name pinned = {.name = "ARR_WORDS"};
    static const rtssi_ghc_name compact = {.name = "COMPACT_NFDATA"};
    row r = {.name = &pinned, .space = "pinned", .closure_type = pinned.name};
    if (line == GHC_COMPACT_LINE) {
        r = (row){.name = &compact, .space = "compact", .closure_type = compact.name};
    } else if (line >= GHC_FIRST_INFO_LINE) {
        size_t info = (line - GHC_FIRST_INFO_LINE) / 2;
        r = (row){.name = &names->items[info],
                  .space = (line - GHC_FIRST_INFO_LINE) % 2 ? "large" : "",
                  .closure_type = rtssi_ghc_type_name(infos->items[info].type)};
    }
    r.count = tally->lines[line].count;
    r.bytes = tally->lines[line].bytes;
    r.error = tally->samples ? error_of(&tally->lines[line], tally->samples) : 0;
    return r;
}

static uint64_t rounded(double number)
{
    return (uint64_t)(RTSSI_MIN(number, 1e18) + 0.5);
}

static void add_row(const rtssi_ghc_tally *tally, const row *r, rtss_table *table)
{
    rtssi_table_add_row(table);
    rtssi_table_set_text(table, "name", r->name->name);
    rtssi_table_set_text(table, "space", r->space);
    rtssi_table_set(table, "count", rounded(r->count));
    rtssi_table_set(table, "bytes", rounded(r->bytes));
    rtssi_table_set_real(table, "share", r->bytes / tally->total.bytes);
    if (tally->samples)
        rtssi_table_set(table, "error_bytes", rounded(r->error));
    if (tally->payload_bytes && strcmp(r->space, "pinned") == 0)
        rtssi_table_set(table, "payload_bytes", tally->payload_bytes);
    rtssi_table_set_text(table, "closure_type", r->closure_type);
    rtssi_table_set_text(table, "module", r->name->module);
    rtssi_table_set_text(table, "location", r->name->location);
}

/* Several info tables may have one name, as those of a clean and a dirty MVar do. */
static void add_rows(const rtssi_ghc_tally *tally, row *rows, size_t count, rtss_table *table)
{
    qsort(rows, count, sizeof *rows, by_name_and_space);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count && by_name_and_space(&rows[i], &rows[i + 1]) == 0) {
            rows[i + 1].count += rows[i].count;
            rows[i + 1].bytes += rows[i].bytes;
            rows[i + 1].error += rows[i].error;
        } else {
            add_row(tally, &rows[i], table);
            total += rounded(rows[i].bytes);
        }
    }
    rtssi_table_sort(table, "bytes");
    rtssi_table_set(table, "total_bytes", total);
    if (tally->samples)
        rtssi_table_set(table, "total_error_bytes",
                        rounded(error_of(&tally->total, tally->samples)));
}

rtss_status rtssi_ghc_tally_to_table(const rtssi_ghc_tally *tally, rtssi_ghc_heap *heap,
                                     rtss_table *table, rtss_error *error)
{
    rtssi_ghc_names names;
    bool has_names = rtssi_ghc_name_all(heap, &names, table);
    row *rows = malloc((tally->line_count + 1) * sizeof *rows);
    bool has_memory = has_names && rows && !tally->lacks_memory;
    size_t count = 0;
    for (size_t line = 0; has_memory && line < tally->line_count; line++)
        if (tally->lines[line].bytes > 0)
            rows[count++] = row_of(tally, line, &heap->infos, &names);
    if (has_memory)
        add_rows(tally, rows, count, table);
    free(rows);
    rtssi_ghc_names_release(&names);
    /* Names that were read after the target ended would be blank. */
    return has_memory ? rtssi_target_check(heap->target, error) : RTSSI_FAIL_MEMORY(error);
}
