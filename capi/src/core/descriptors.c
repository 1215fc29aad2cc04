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

/* A struct, or with a dot in its name a member. */
struct place {
    const char *name;
    uint32_t offset, size;
};

#define NAME_OF(type, member) #type "." #member
#define MEMBER(type, member)                                                                       \
    {                                                                                              \
        NAME_OF(type, member), offsetof(type, member), sizeof(((type *)0)->member)                 \
    }

#include "descriptors.inc"
#include "places.inc"

static const struct place *find_place(const char *name)
{
    for (size_t i = 0; name && i < RTSSI_COUNT(places); i++)
        if (strcmp(name, places[i].name) == 0)
            return &places[i];
    return NULL;
}

size_t rtss_sizeof(const char *name)
{
    const struct place *place = find_place(name);
    return place ? place->size : 0;
}

rtss_status rtss_offsetof(const char *name, size_t *offset)
{
    if (!name || !offset)
        return RTSS_ERR_INVALID;
    const struct place *member = strchr(name, '.') ? find_place(name) : NULL;
    const rtss_field *field = rtss_field_find(name);
    if (member)
        *offset = member->offset;
    else if (field)
        *offset = field->offset;
    else if (strcmp(name, "gc") == 0)
        *offset = RTSS_GC_OFFSET;
    else
        return RTSS_ERR_INVALID;
    return RTSS_OK;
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
