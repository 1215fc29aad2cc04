/* SPDX-License-Identifier: BSD-3-Clause */
#include <inttypes.h>
#include <stdio.h>

#include "format/format.h"

bool rtssi_cell_exact(const rtss_stats *stats, const rtss_field *field, rtssi_cell *cell)
{
    uint64_t value;
    if (rtss_peek(stats, stats->size, field, &value) != RTSS_OK)
        return false;
    const char *word = rtss_code_word(field->codes, value);
    if (word)
        (void)snprintf(cell->text, sizeof cell->text, "%s", word);
    else if (field->type == RTSS_TYPE_INT64)
        (void)snprintf(cell->text, sizeof cell->text, "%" PRId64, (int64_t)value);
    else
        (void)snprintf(cell->text, sizeof cell->text, "%" PRIu64, value);
    return true;
}

const char *rtssi_live_mark(const rtss_stats *stats)
{
    if (!RTSS_HAS(stats, gc.live_bytes))
        return "";
    if (!stats->gc.major)
        return "<=";
    return RTSS_HAS(stats, major_live_bytes) ? "" : "~";
}

struct unit {
    const char *name;
    double per_next; /* 0 for the largest. */
};

/* Three digits, in the smallest unit that needs no more. */
static rtssi_cell scaled(double amount, const struct unit *units)
{
    const struct unit *unit = units;
    for (; unit->per_next > 0 && amount >= 999.5; unit++)
        amount /= unit->per_next;
    int decimals = 0;
    if (unit != units && amount < 99.95)
        decimals = amount < 9.995 ? 2 : 1;
    rtssi_cell cell;
    (void)snprintf(cell.text, sizeof cell.text, "%.*f %s", decimals, amount, unit->name);
    return cell;
}

rtssi_cell rtssi_cell_bytes(double bytes)
{
    static const struct unit units[] = {{"B", 1024},   {"KiB", 1024}, {"MiB", 1024}, {"GiB", 1024},
                                        {"TiB", 1024}, {"PiB", 1024}, {"EiB", 0}};
    return scaled(bytes, units);
}

rtssi_cell rtssi_cell_time(double ns)
{
    static const struct unit units[] = {{"ns", 1000}, {"us", 1000}, {"ms", 1000}, {"s", 60},
                                        {"min", 60},  {"h", 24},    {"days", 0}};
    return scaled(ns, units);
}

rtssi_cell rtssi_cell_human(const rtss_stats *stats, const char *name)
{
    const rtss_field *field = rtss_field_find(name);
    rtssi_cell cell = {"-"};
    uint64_t value;
    if (rtss_peek(stats, stats->size, field, &value) != RTSS_OK)
        return cell;
    if (field->unit == RTSS_UNIT_BYTES)
        return rtssi_cell_bytes((double)value);
    if (field->unit == RTSS_UNIT_NS)
        return rtssi_cell_time((double)(int64_t)value);
    rtssi_cell_exact(stats, field, &cell);
    return cell;
}
