/* SPDX-License-Identifier: BSD-3-Clause */
#include "format/condition.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "core/util.h"

#define BLANKS " \t"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789_."
#define MAX_DIGITS 30

static const struct {
    const char *sign;
    bool if_below, if_equal, if_above;
} comparisons[] = {
    {">=", false, true, true}, {"<=", true, true, false}, {"==", false, true, false},
    {"!=", true, false, true}, {">", false, false, true}, {"<", true, false, false},
};

static const struct {
    uint32_t unit;
    const char *name;
    long double factor;
} units[] = {
    {RTSS_UNIT_BYTES, "B", 1},         {RTSS_UNIT_BYTES, "kB", 1e3L},
    {RTSS_UNIT_BYTES, "MB", 1e6L},     {RTSS_UNIT_BYTES, "GB", 1e9L},
    {RTSS_UNIT_BYTES, "TB", 1e12L},    {RTSS_UNIT_BYTES, "KiB", 0x1p10L},
    {RTSS_UNIT_BYTES, "MiB", 0x1p20L}, {RTSS_UNIT_BYTES, "GiB", 0x1p30L},
    {RTSS_UNIT_BYTES, "TiB", 0x1p40L}, {RTSS_UNIT_NS, "ns", 1},
    {RTSS_UNIT_NS, "us", 1e3L},        {RTSS_UNIT_NS, "ms", 1e6L},
    {RTSS_UNIT_NS, "s", 1e9L},         {RTSS_UNIT_NS, "min", 60e9L},
    {RTSS_UNIT_PERCENT, "%", 1},
};

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, BLANKS);
}

/* The digits and the fraction are kept apart, so that 0.1s is exactly 100000000 ns. */
static const char *take_limit(const char *at, rtssi_condition *condition)
{
    long double digits = 0;
    long double divisor = *at == '-' ? -1 : 1;
    int count = 0;
    bool in_fraction = false;
    for (at += *at == '-'; (*at >= '0' && *at <= '9') || (*at == '.' && !in_fraction); at++) {
        if (*at == '.') {
            in_fraction = true;
            continue;
        }
        digits = digits * 10 + (*at - '0');
        divisor *= in_fraction ? 10 : 1;
        if (++count > MAX_DIGITS)
            return "its number has more than 30 digits";
    }
    if (count == 0)
        return "it needs a number after the comparison";

    at = skip_blanks(at);
    size_t length = strcspn(at, BLANKS);
    long double factor = length == 0 ? 1 : 0;
    for (size_t i = 0; i < RTSSI_COUNT(units); i++)
        if (units[i].unit == condition->field->unit && strlen(units[i].name) == length &&
            strncasecmp(at, units[i].name, length) == 0)
            factor = units[i].factor;
    condition->limit = digits * factor / divisor;
    if (factor == 0 || *skip_blanks(at + length) != '\0')
        return "what follows its number is not a unit of that field, such as GiB, MB or ms";
    return NULL;
}

const char *rtssi_condition_parse(const char *text, rtssi_condition *condition)
{
    char name[80];
    const char *at = skip_blanks(text);
    size_t length = strspn(at, NAME_CHARACTERS);
    (void)snprintf(name, sizeof name, "%.*s", (int)RTSSI_MIN(length, sizeof name), at);
    *condition = (rtssi_condition){.text = text, .field = rtss_field_find(name)};
    if (!condition->field || condition->field->kind == RTSS_KIND_CODE)
        return "it does not start with a number that `rtsstats fields` lists";

    at = skip_blanks(at + length);
    for (size_t i = 0; i < RTSSI_COUNT(comparisons); i++) {
        size_t sign_length = strlen(comparisons[i].sign);
        if (strncmp(at, comparisons[i].sign, sign_length) != 0)
            continue;
        condition->if_below = comparisons[i].if_below;
        condition->if_equal = comparisons[i].if_equal;
        condition->if_above = comparisons[i].if_above;
        return take_limit(skip_blanks(at + sign_length), condition);
    }
    return "it needs one of > >= < <= == != after the field, and quotes in a shell";
}

rtss_status rtssi_condition_test(const rtssi_condition *condition, const rtss_stats *stats,
                                 bool *holds)
{
    uint64_t bits;
    rtss_status status = rtss_peek(stats, stats->size, condition->field, &bits);
    long double value =
        condition->field->type == RTSS_TYPE_INT64 ? (long double)(int64_t)bits : (long double)bits;
    *holds = value < condition->limit ? condition->if_below : condition->if_above;
    if (value == condition->limit)
        *holds = condition->if_equal;
    return status;
}

const char *rtssi_seconds_parse(const char *text, int64_t *ns)
{
    char *end;
    double seconds = strtod(text, &end);
    if (*end != '\0' || !(seconds >= 1e-6 && seconds <= 1e6))
        return "seconds, from 0.000001 to 1000000";
    *ns = (int64_t)(seconds * (double)RTSSI_SECOND);
    return NULL;
}
