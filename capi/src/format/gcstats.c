/* SPDX-License-Identifier: BSD-3-Clause */
/* What Haskell's `show` makes of GHC 8.2's GCStats record. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "format/format.h"

#define WHOLE(name, field, source, divisor) {name, #source, divisor, false},
#define REAL(name, field, source, divisor) {name, #source, divisor, true},
#define IN_GHC_8_0(field, offset)

static const struct old_field {
    const char *name, *source;
    uint64_t divisor;
    bool is_real;
} old_fields[] = {
#include "gcstats.inc"
};

static bool peek(const rtss_stats *stats, const struct old_field *field, uint64_t *value)
{
    return rtss_peek(stats, stats->size, rtss_field_find(field->source), value) == RTSS_OK;
}

const char *rtssi_gcstats_lacks(const rtss_stats *stats)
{
    uint64_t value;
    for (size_t i = 0; i < RTSSI_COUNT(old_fields); i++)
        if (!peek(stats, &old_fields[i], &value))
            return old_fields[i].source;
    return NULL;
}

/* The fewest digits that read back the same, with an exponent below 0.1 and from 10^7. */
static void add_double(rtssi_text *text, double value)
{
    char shortest[32];
    int decimals = 0;
    do
        (void)snprintf(shortest, sizeof shortest, "%.*e", decimals, value);
    while (strtod(shortest, NULL) != value && ++decimals < 17);
    const char *e = strchr(shortest, 'e');
    int exponent = (int)strtol(e + 1, NULL, 10);
    if (exponent >= -1 && exponent < 7)
        rtssi_text_add(text, "%.*f", RTSSI_MAX(decimals - exponent, 1), value);
    else
        rtssi_text_add(text, "%.*s%se%d", (int)(e - shortest), shortest, decimals ? "" : ".0",
                       exponent);
}

void rtssi_format_gcstats(rtssi_text *text, const rtssi_sample *sample)
{
    for (size_t i = 0; i < RTSSI_COUNT(old_fields); i++) {
        const struct old_field *field = &old_fields[i];
        uint64_t value;
        peek(sample->stats, field, &value);
        rtssi_text_add(text, "%s%s = ", i == 0 ? "GCStats {" : ", ", field->name);
        if (field->is_real)
            add_double(text, (double)(int64_t)value / (double)field->divisor);
        else
            rtssi_text_add(text, "%" PRIu64, value / field->divisor);
    }
    rtssi_text_add(text, "}\n");
}
