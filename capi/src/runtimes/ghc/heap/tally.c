/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/tally.h"

#include <stdlib.h>

#include "runtimes/ghc/heap/kinds.h"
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

/* Several info tables may have one name, as those of a clean and a dirty MVar do. */
typedef struct row {
    uint64_t key;
    size_t line;
    double count, bytes, error;
    uint64_t buffer_bytes, used_bytes;
} row;

static int by_key(const void *left, const void *right)
{
    const row *a = left;
    const row *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static const char *space_of(size_t line)
{
    if (line < GHC_FIRST_INFO_LINE)
        return line == GHC_PINNED_LINE ? "pinned" : "compact";
    return (line - GHC_FIRST_INFO_LINE) % 2 ? "large" : "";
}

/* Returns the name of its type of closure. */
static const char *name_line(rtssi_ghc_heap *heap, size_t line, rtssi_ghc_kind *kind)
{
    if (line < GHC_FIRST_INFO_LINE) {
        unsigned type = line == GHC_PINNED_LINE ? GHC_ARR_WORDS : GHC_COMPACT_NFDATA;
        rtssi_ghc_kind_of(heap, &(rtssi_ghc_info){.type = (uint8_t)type, .subject = RTSSI_NO_PLACE},
                          kind);
        return rtssi_ghc_type_name(type);
    }
    const rtssi_ghc_info *info = &heap->infos.items[(line - GHC_FIRST_INFO_LINE) / 2];
    rtssi_ghc_kind_of(heap, info, kind);
    return rtssi_ghc_type_name(info->type);
}

static row row_of(const rtssi_ghc_tally *tally, rtssi_ghc_heap *heap, size_t line)
{
    rtssi_ghc_kind kind;
    name_line(heap, line, &kind);
    uint64_t key = rtssi_key_of_text((uint64_t)space_of(line)[0], kind.name, strlen(kind.name));
    const rtssi_ghc_line *sums = &tally->lines[line];
    return (row){rtssi_key_of_text(key, kind.applies, strlen(kind.applies)),
                 line,
                 sums->count,
                 sums->bytes,
                 tally->samples ? error_of(sums, tally->samples) : 0,
                 sums->buffer_bytes,
                 sums->used_bytes};
}

static uint64_t rounded(double number)
{
    return (uint64_t)(RTSSI_MIN(number, 1e18) + 0.5);
}

static void add_row(const rtssi_ghc_tally *tally, rtssi_ghc_heap *heap, const row *r,
                    rtss_table *table)
{
    rtssi_ghc_kind kind;
    rtssi_table_add_row(table);
    rtssi_table_set_text(table, "closure_type", name_line(heap, r->line, &kind));
    rtssi_table_set_text(table, "name", kind.name);
    rtssi_table_set_text(table, "space", space_of(r->line));
    rtssi_table_set_text(table, "applies", kind.applies);
    rtssi_table_set_text(table, "description", kind.description);
    rtssi_table_set(table, "count", rounded(r->count));
    rtssi_table_set(table, "bytes", rounded(r->bytes));
    rtssi_table_set_real(table, "share", r->bytes / tally->total.bytes);
    if (tally->samples)
        rtssi_table_set(table, "error_bytes", rounded(r->error));
    if (tally->payload_bytes && r->line == GHC_PINNED_LINE)
        rtssi_table_set(table, "payload_bytes", tally->payload_bytes);
    if ((double)r->buffer_bytes > r->bytes / 2)
        rtssi_table_set(table, "used_bytes", r->used_bytes);
    rtssi_table_set_text(table, "function",
                         kind.place.language == GHC_IN_HASKELL ? kind.place.function : NULL);
    rtssi_table_set_text(table, "module", kind.place.module);
    rtssi_table_set_text(table, "package", kind.place.package);
    if (kind.place.module[0])
        rtssi_table_set(table, "module_guessed", kind.place.is_guess);
    rtssi_table_set_text(table, "location", kind.place.location);
}

static void add_rows(const rtssi_ghc_tally *tally, rtssi_ghc_heap *heap, row *rows, size_t count,
                     rtss_table *table)
{
    qsort(rows, count, sizeof *rows, by_key);
    uint64_t total = 0;
    rtssi_ghc_names *names = heap->names;
    rtssi_ghc_shortfalls of_large_rows = {0};
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count && rows[i].key == rows[i + 1].key) {
            rows[i + 1].count += rows[i].count;
            rows[i + 1].bytes += rows[i].bytes;
            rows[i + 1].error += rows[i].error;
            rows[i + 1].buffer_bytes += rows[i].buffer_bytes;
            rows[i + 1].used_bytes += rows[i].used_bytes;
            continue;
        }
        names->shortfalls = of_large_rows;
        add_row(tally, heap, &rows[i], table);
        if (rows[i].bytes >= tally->total.bytes / 1000)
            of_large_rows = names->shortfalls;
        total += rounded(rows[i].bytes);
    }
    names->shortfalls = of_large_rows;
    rtssi_ghc_names_note(names, table);
    rtssi_table_sort(table, "bytes");
    rtssi_table_set(table, "total_bytes", total);
    if (tally->samples)
        rtssi_table_set(table, "total_error_bytes",
                        rounded(error_of(&tally->total, tally->samples)));
}

rtss_status rtssi_ghc_tally_to_table(const rtssi_ghc_tally *tally, rtssi_ghc_heap *heap,
                                     rtss_table *table, rtss_error *error)
{
    row *rows = malloc((tally->line_count + 1) * sizeof *rows);
    bool has_memory = rows && !tally->lacks_memory;
    size_t count = 0;
    for (size_t line = 0; has_memory && line < tally->line_count; line++)
        if (tally->lines[line].bytes > 0)
            rows[count++] = row_of(tally, heap, line);
    if (has_memory)
        add_rows(tally, heap, rows, count, table);
    free(rows);

    /* Names that were read after the target ended would be blank. */
    return has_memory ? rtssi_target_check(heap->target, error) : RTSSI_FAIL_MEMORY(error);
}
