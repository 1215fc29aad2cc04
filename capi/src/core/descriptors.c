/* SPDX-License-Identifier: BSD-3-Clause */
#include <rtsstats/record.h>
#include <rtsstats/table.h>
#include <rtsstats/ticky.h>

#include "core/stats.h"

struct code {
    const char *set;
    uint64_t value;
    const char *word;
};

struct constant {
    const char *name;
    int64_t value;
};

#include "descriptors.inc"

#define STRUCT(type)                                                                               \
    {                                                                                              \
#type, sizeof(type)                                                                        \
    }

static const struct {
    const char *name;
    size_t size;
} structs[] = {
    STRUCT(rtss_stats),         STRUCT(rtss_gc_details),   STRUCT(rtss_error),
    STRUCT(rtss_options),       STRUCT(rtss_field),        STRUCT(rtss_recorder_options),
    STRUCT(rtss_ticky_counter), STRUCT(rtss_ticky_global), STRUCT(rtss_table_options),
    STRUCT(rtss_column),        STRUCT(rtss_value),
};

size_t rtss_sizeof(const char *name)
{
    for (size_t i = 0; name && i < RTSSI_COUNT(structs); i++)
        if (strcmp(name, structs[i].name) == 0)
            return structs[i].size;
    return 0;
}

const rtss_field *rtss_field_at(size_t index)
{
    return index < RTSSI_COUNT(fields) ? &fields[index] : NULL;
}

const rtss_field *rtss_field_find(const char *name)
{
    for (size_t i = 0; name && i < RTSSI_COUNT(fields); i++)
        if (strcmp(name, fields[i].name) == 0 || strcmp(name, fields[i].flat_name) == 0)
            return &fields[i];
    return NULL;
}

const void *rtss_ptr(const void *buffer, size_t length, const rtss_field *field)
{
    if (!buffer || !field || field->offset + sizeof(uint64_t) > length)
        return NULL;
    return (const char *)buffer + field->offset;
}

rtss_status rtss_peek(const void *buffer, size_t length, const rtss_field *field, uint64_t *value)
{
    if (!buffer || !field || !value || length < RTSSI_STATS_MIN_SIZE)
        return RTSS_ERR_INVALID;
    *value = 0;
    size_t size = rtssi_load32(buffer);
    const void *address = rtss_ptr(buffer, RTSSI_MIN(length, size), field);
    if (!address)
        return RTSS_ERR_ABSENT;
    uint64_t mask = rtssi_load64((const char *)buffer + rtssi_mask_offset(field->offset));
    if (!(mask & rtssi_mask_bit(field->offset)))
        return RTSS_ERR_ABSENT;
    *value = rtssi_load64(address);
    return RTSS_OK;
}

rtss_status rtss_constant(const char *name, int64_t *value)
{
    for (size_t i = 0; name && value && i < RTSSI_COUNT(constants); i++) {
        if (strcmp(name, constants[i].name) == 0) {
            *value = constants[i].value;
            return RTSS_OK;
        }
    }
    return RTSS_ERR_INVALID;
}

const char *rtss_code_word(const char *set, uint64_t code)
{
    for (size_t i = 0; set && i < RTSSI_COUNT(codes); i++)
        if (codes[i].value == code && strcmp(set, codes[i].set) == 0)
            return codes[i].word;
    return NULL;
}
