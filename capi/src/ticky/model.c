/* SPDX-License-Identifier: BSD-3-Clause */
#include "ticky/model.h"

#include <stdlib.h>

#include "target/target.h"

/* Less than this is not worth the look at the cgroups. */
#define SMALL_BYTES (UINT64_C(1) << 18)

struct rtssi_ticky_text {
    struct rtssi_ticky_text *next;
    char text[];
};

static const char no_memory[] = "memory ran out";

rtss_ticky *rtssi_ticky_new(void)
{
    rtss_ticky *ticky = calloc(1, sizeof *ticky);
    if (ticky)
        ticky->taken_ns = rtssi_clock(CLOCK_MONOTONIC);
    return ticky;
}

bool rtssi_ticky_has_room(uint64_t bytes)
{
    return bytes < SMALL_BYTES || bytes <= rtssi_target_room_for_copy() / 4;
}

static void *fail(rtss_ticky *ticky, const char *fault)
{
    if (!ticky->fault)
        ticky->fault = fault;
    return NULL;
}

void rtssi_ticky_lacks_memory(rtss_ticky *ticky)
{
    fail(ticky, no_memory);
}

/* The length of the well-formed UTF-8 character at `c`, or 0. */
static size_t character_length(const unsigned char *c, size_t room)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = (size_t)__builtin_clz(~((uint32_t)*c << 24));
    if (length == 0)
        return 1;
    if (length < 2 || length > 4 || length > room)
        return 0;
    uint32_t code = *c & 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((c[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (c[i] & 0x3FU);
    }
    return code >= smallest[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length
                                                                                            : 0;
}

static bool is_utf8(const char *text, size_t length)
{
    for (size_t at = 0, step; at < length; at += step)
        if ((step = character_length((const unsigned char *)text + at, length - at)) == 0)
            return false;
    return true;
}

const char *rtssi_ticky_copy(rtss_ticky *ticky, const char *text, size_t length)
{
    bool is_latin1 = !is_utf8(text, length);
    size_t size = sizeof(struct rtssi_ticky_text) + (is_latin1 ? 2 * length : length) + 1;
    ticky->copied_bytes += size;
    bool fits = ticky->copied_bytes <= RTSSI_TICKY_MAX_TEXT;
    /* The room is checked each time that the names have doubled. */
    uint64_t before = ticky->copied_bytes - size;
    bool has_room =
        (before ^ ticky->copied_bytes) < before || rtssi_ticky_has_room(ticky->copied_bytes);
    struct rtssi_ticky_text *copy =
        fits && has_room && ticky->fault != no_memory ? malloc(size) : NULL;
    if (!copy) {
        fail(ticky, fits ? no_memory : "the names take more than 1 GiB");
        return "";
    }
    copy->next = ticky->copies;
    ticky->copies = copy;
    unsigned char *to = (unsigned char *)copy->text;
    for (const unsigned char *from = (const void *)text; length > 0; length--, from++) {
        bool is_split = is_latin1 && *from >= 0x80;
        if (is_split)
            *to++ = (unsigned char)(0xC0 | *from >> 6);
        *to++ = (unsigned char)(is_split ? 0x80 | (*from & 0x3F) : *from);
    }
    *to = '\0';
    return copy->text;
}

const char *rtssi_ticky_adopt(rtss_ticky *ticky, const char *text)
{
    size_t length = strlen(text);
    return is_utf8(text, length) ? text : rtssi_ticky_copy(ticky, text, length);
}

rtss_ticky_counter *rtssi_ticky_add(rtss_ticky *ticky, rtss_ticky_counter counter)
{
    if (ticky->fault || ticky->counter_count == RTSSI_TICKY_MAX_COUNTERS)
        return fail(ticky, "there are more than 20 million counters");
    if (ticky->counter_count == ticky->counter_capacity) {
        size_t capacity = 2 * ticky->counter_capacity + 64;
        rtss_ticky_counter *grown = rtssi_ticky_has_room(capacity * sizeof *grown)
                                        ? realloc(ticky->counters, capacity * sizeof *grown)
                                        : NULL;
        if (!grown)
            return fail(ticky, no_memory);
        ticky->counters = grown;
        ticky->counter_capacity = capacity;
    }
    counter.size = sizeof counter;
    ticky->counters[ticky->counter_count] = counter;
    return &ticky->counters[ticky->counter_count++];
}

/* The global with this name. If there is none, `rank` is where it belongs in by_name. */
static rtss_ticky_global *find_global(const rtss_ticky *ticky, const char *name, size_t *rank)
{
    *rank = 0;
    for (size_t end = ticky->global_count; *rank < end;) {
        size_t middle = (*rank + end) / 2;
        rtss_ticky_global *global = &ticky->globals[ticky->by_name[middle]];
        int order = strcmp(global->name, name);
        if (order == 0)
            return global;
        if (order < 0)
            *rank = middle + 1;
        else
            end = middle;
    }
    return NULL;
}

rtss_ticky_global *rtssi_ticky_global(rtss_ticky *ticky, const char *name)
{
    if (ticky->fault)
        return NULL;
    size_t rank;
    rtss_ticky_global *found = find_global(ticky, name, &rank);
    if (found)
        return found;
    if (ticky->global_count == RTSSI_TICKY_MAX_GLOBALS)
        return fail(ticky, "there are more than 10,000 global counters");
    rtss_ticky_global *grown = realloc(ticky->globals, (ticky->global_count + 1) * sizeof *grown);
    if (!grown)
        return fail(ticky, no_memory);
    ticky->globals = grown;
    uint16_t *place = &ticky->by_name[rank];
    memmove(place + 1, place, (ticky->global_count - rank) * sizeof *place);
    *place = (uint16_t)ticky->global_count;
    grown[ticky->global_count] = (rtss_ticky_global){
        .size = sizeof *grown, .present = 1, .name = rtssi_ticky_copy(ticky, name, strlen(name))};
    return &grown[ticky->global_count++];
}

uint64_t rtssi_ticky_value(const rtss_ticky *ticky, const char *name)
{
    size_t rank;
    const rtss_ticky_global *global = find_global(ticky, name, &rank);
    return global ? global->value : 0;
}

/* So that every sum and difference that is made of them fits in 64 signed bits. */
static bool sums_fit(const rtss_ticky *ticky)
{
    int64_t entries = 0;
    int64_t alloc = 0;
    int64_t allocd = 0;
    for (size_t i = 0; i < ticky->counter_count; i++) {
        const rtss_ticky_counter *counter = &ticky->counters[i];
        if (__builtin_add_overflow(entries, counter->entries, &entries) ||
            __builtin_add_overflow(alloc, counter->alloc, &alloc) ||
            __builtin_add_overflow(allocd, counter->allocd, &allocd))
            return false;
    }
    for (size_t i = 0; i < ticky->global_count; i++)
        if (ticky->globals[i].value > INT64_MAX)
            return false;
    return true;
}

rtss_status rtssi_ticky_finish(rtss_ticky *ticky, rtss_status status, rtss_ticky **out,
                               rtss_error *error)
{
    if (status == RTSS_OK && !sums_fit(ticky))
        fail(ticky, "they add up to more than 2^63");
    if (ticky->fault == no_memory)
        status = RTSSI_FAIL(error, RTSS_ERR_SYSTEM,
                            "out of memory after %zu counters: all are held at once, up to the "
                            "limit of 20 million; run this where more memory is free",
                            ticky->counter_count);
    else if (ticky->fault)
        status = RTSSI_FAIL(error, RTSS_ERR_BAD_DATA,
                            "the counters are refused, as %s: see if the input is damaged",
                            ticky->fault);
    if (status != RTSS_OK)
        rtss_ticky_free(ticky);
    *out = status == RTSS_OK ? ticky : NULL;
    return status;
}

const rtss_ticky_counter *rtss_ticky_counter_at(const rtss_ticky *ticky, size_t index)
{
    return ticky && index < ticky->counter_count ? &ticky->counters[index] : NULL;
}

const rtss_ticky_global *rtss_ticky_global_at(const rtss_ticky *ticky, size_t index)
{
    return ticky && index < ticky->global_count ? &ticky->globals[index] : NULL;
}

void rtss_ticky_free(rtss_ticky *ticky)
{
    if (!ticky)
        return;
    while (ticky->copies) {
        struct rtssi_ticky_text *next = ticky->copies->next;
        free(ticky->copies);
        ticky->copies = next;
    }
    free(ticky->file);
    free(ticky->counters);
    free(ticky->globals);
    free(ticky);
}
