/* SPDX-License-Identifier: BSD-3-Clause */
/* Adding up the ticky samples of an eventlog. It is streamed, since most of it is other events. */
#include <inttypes.h>
#include <stdlib.h>

#include "ticky/eventlog.h"
#include "ticky/model.h"

#define UNDECLARED 0
#define EVENT_TYPES 65536

/* Where the counter with an id is. Samples may come before the definition. */
typedef struct slot {
    uint64_t id;
    size_t place; /* Its index plus 1; 0 in a free slot. */
} slot;

typedef struct reader {
    rtss_ticky *ticky;
    FILE *stream;
    uint64_t offset, item_offset;
    const char *fault;
    slot *slots;
    size_t slot_count;
    uint32_t sizes[EVENT_TYPES]; /* Of each type of event, plus 1. */
    unsigned char payload[VARIABLE_SIZE];
} reader;

static void fail(reader *r, const char *fault)
{
    if (!r->fault)
        r->fault = fault;
}

static void take_bytes(reader *r, void *into, size_t size)
{
    if (r->fault || fread(into, 1, size, r->stream) != size) {
        memset(into, 0, size);
        fail(r, "the log is cut off");
    }
    r->offset += size;
}

static uint64_t big_endian(const unsigned char *bytes, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[i];
    return value;
}

static uint64_t take(reader *r, size_t size)
{
    unsigned char bytes[8];
    take_bytes(r, bytes, size);
    return big_endian(bytes, size);
}

static void expect(reader *r, uint32_t marker)
{
    r->item_offset = r->fault ? r->item_offset : r->offset;
    if (take(r, 4) != marker)
        fail(r, "a marker of the header is wrong");
}

static void skip_text(reader *r)
{
    uint64_t length = take(r, 4);
    if (length > sizeof r->payload)
        fail(r, "a description is longer than 65,535 bytes");
    else
        take_bytes(r, r->payload, (size_t)length);
}

static void take_header(reader *r)
{
    expect(r, TYPES_BEGIN);
    uint64_t marker;
    while (!r->fault && (r->item_offset = r->offset, marker = take(r, 4)) != TYPES_END) {
        if (marker != TYPE_BEGIN)
            fail(r, "a marker of the header is wrong");
        uint64_t type = take(r, 2);
        r->sizes[type] = (uint32_t)take(r, 2) + 1;
        skip_text(r);
        skip_text(r);
        expect(r, TYPE_END);
    }
    expect(r, HEADER_END);
    expect(r, DATA_BEGIN);
}

static slot *slot_for(slot *slots, size_t count, uint64_t id)
{
    /* Ids are aligned addresses, so it is the high bits of this product that are well mixed. */
    size_t at = (size_t)(id * UINT64_C(0x9E3779B97F4A7C15) >> 32) % count;
    while (slots[at].place != 0 && slots[at].id != id)
        at = (at + 1) % count;
    return &slots[at];
}

static bool make_room(reader *r)
{
    if (2 * r->ticky->counter_count < r->slot_count)
        return true;
    size_t count = 2 * r->slot_count + 1021;
    slot *slots = calloc(count, sizeof *slots);
    if (!slots) {
        rtssi_ticky_lacks_memory(r->ticky);
        return false;
    }
    for (size_t i = 0; i < r->slot_count; i++)
        if (r->slots[i].place != 0)
            *slot_for(slots, count, r->slots[i].id) = r->slots[i];
    free(r->slots);
    r->slots = slots;
    r->slot_count = count;
    return true;
}

static rtss_ticky_counter *counter_for(reader *r, uint64_t id)
{
    slot *found = make_room(r) ? slot_for(r->slots, r->slot_count, id) : NULL;
    if (found && found->place == 0 &&
        rtssi_ticky_add(r->ticky, (rtss_ticky_counter){.arg_kinds = ""}))
        *found = (slot){id, r->ticky->counter_count};
    if (found && found->place != 0)
        return &r->ticky->counters[found->place - 1];
    fail(r, "there is no room for another counter");
    return NULL;
}

/* Newer GHCs add an address and a JSON text after the name. */
static void take_definition(reader *r, size_t size)
{
    const char *kinds = (const char *)r->payload + ID_SIZE + ARITY_SIZE;
    const char *end = (const char *)r->payload + size;
    const char *kinds_end = kinds < end ? memchr(kinds, '\0', (size_t)(end - kinds)) : NULL;
    const char *name_end =
        kinds_end ? memchr(kinds_end + 1, '\0', (size_t)(end - kinds_end - 1)) : NULL;
    rtss_ticky_counter *counter = name_end ? counter_for(r, big_endian(r->payload, ID_SIZE)) : NULL;
    if (!counter) {
        fail(r, "a definition is too short");
    } else if (!counter->name) {
        counter->arity = (uint32_t)big_endian(r->payload + ID_SIZE, ARITY_SIZE);
        counter->arg_kinds = rtssi_ticky_copy(r->ticky, kinds, (size_t)(kinds_end - kinds));
        counter->name =
            rtssi_ticky_copy(r->ticky, kinds_end + 1, (size_t)(name_end - kinds_end - 1));
    }
}

static void take_sample(reader *r, size_t size)
{
    rtss_ticky_counter *c =
        size >= SAMPLE_SIZE ? counter_for(r, big_endian(r->payload, ID_SIZE)) : NULL;
    if (!c)
        fail(r, "a sample is too short");
    else if (__builtin_add_overflow(c->entries, big_endian(r->payload + 8, 8), &c->entries) ||
             __builtin_add_overflow(c->alloc, big_endian(r->payload + 16, 8), &c->alloc) ||
             __builtin_add_overflow(c->allocd, big_endian(r->payload + 24, 8), &c->allocd))
        fail(r, "a counter outgrows 64 bits");
}

static void take_events(reader *r)
{
    while (!r->fault) {
        r->item_offset = r->offset;
        uint64_t type = take(r, 2);
        if (type == DATA_END) {
            r->item_offset = r->offset;
            if (fgetc(r->stream) != EOF)
                fail(r, "more follows the log's end");
            return;
        }
        if (r->sizes[type] == UNDECLARED) {
            fail(r, "an event's type is not in the header");
            return;
        }
        take(r, 8); /* Its time. */
        size_t size = r->sizes[type] - 1;
        if (size == VARIABLE_SIZE)
            size = (size_t)take(r, 2);
        take_bytes(r, r->payload, size);
        if (!r->fault && type == EVENT_DEFINITION)
            take_definition(r, size);
        if (!r->fault && type == EVENT_SAMPLE)
            take_sample(r, size);
    }
}

/* Their allocation is real, so they are kept. */
static void name_the_undefined(reader *r)
{
    for (size_t i = 0; i < r->slot_count; i++) {
        if (r->slots[i].place == 0 || r->ticky->counters[r->slots[i].place - 1].name)
            continue;
        char name[48];
        int length =
            snprintf(name, sizeof name, "(undefined counter 0x%" PRIx64 ")", r->slots[i].id);
        r->ticky->counters[r->slots[i].place - 1].name =
            rtssi_ticky_copy(r->ticky, name, (size_t)length);
    }
}

rtss_status rtssi_ticky_parse_eventlog(rtss_ticky *ticky, FILE *stream, const char *label,
                                       rtss_error *error)
{
    reader *r = calloc(1, sizeof *r);
    if (!r)
        return RTSSI_FAIL_MEMORY(error);
    r->ticky = ticky;
    r->stream = stream;
    r->offset = strlen(RTSSI_EVENTLOG_MAGIC);
    take_header(r);
    take_events(r);
    name_the_undefined(r);

    rtss_status status = RTSS_OK;
    if (r->fault)
        status = RTSSI_FAIL(error, RTSS_ERR_BAD_DATA,
                            "%.200s, byte %" PRIu64 ": %s: give one whole eventlog, of a program "
                            "that has exited",
                            label, r->item_offset, r->fault);
    else if (ticky->counter_count == 0)
        status =
            RTSSI_FAIL(error, RTSS_ERR_BAD_DATA,
                       "%.200s, byte %" PRIu64 ": the log has ended with no ticky event in it: "
                       "build with -ticky on GHC 9.2 or later, and run with +RTS -lT",
                       label, r->item_offset);
    free(r->slots);
    free(r);
    return status;
}
