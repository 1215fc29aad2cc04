/* SPDX-License-Identifier: BSD-3-Clause */
/* Writing ticky events, with definitions in the short form that every reader knows. */
#include "ticky/eventlog.h"
#include "ticky/model.h"

static void put(FILE *out, uint64_t value, int size)
{
    while (size-- > 0)
        fputc((int)(value >> 8 * size & 0xFF), out);
}

static void put_type(FILE *out, unsigned type, unsigned size, const char *description)
{
    put(out, TYPE_BEGIN, 4);
    put(out, type, 2);
    put(out, size, 2);
    put(out, strlen(description), 4);
    fputs(description, out);
    put(out, 0, 4); /* No further information. */
    put(out, TYPE_END, 4);
}

static void put_header(FILE *out)
{
    fputs(RTSSI_EVENTLOG_MAGIC, out);
    put(out, TYPES_BEGIN, 4);
    put_type(out, EVENT_DEFINITION, VARIABLE_SIZE, "Ticky counter definition");
    put_type(out, EVENT_SAMPLE, SAMPLE_SIZE, "Ticky counter sample");
    put_type(out, EVENT_BEGIN_SAMPLE, 0, "Start of a ticky sample");
    put(out, TYPES_END, 4);
    put(out, HEADER_END, 4);
    put(out, DATA_BEGIN, 4);
}

static void put_event(FILE *out, unsigned type, const rtss_ticky *ticky)
{
    put(out, type, 2);
    put(out, (uint64_t)ticky->taken_ns, 8);
}

static size_t definition_size(const rtss_ticky_counter *counter)
{
    return ID_SIZE + ARITY_SIZE + strlen(counter->arg_kinds) + strlen(counter->name) + 2;
}

/* A counter's id is its index. */
static void put_changes(FILE *out, const rtss_ticky *previous, const rtss_ticky *ticky)
{
    for (size_t i = previous ? previous->counter_count : 0; i < ticky->counter_count; i++) {
        const rtss_ticky_counter *counter = &ticky->counters[i];
        put_event(out, EVENT_DEFINITION, ticky);
        put(out, definition_size(counter), 2);
        put(out, i, ID_SIZE);
        put(out, counter->arity, ARITY_SIZE);
        fprintf(out, "%s%c%s%c", counter->arg_kinds, '\0', counter->name, '\0');
    }
    put_event(out, EVENT_BEGIN_SAMPLE, ticky);
    for (size_t i = 0; i < ticky->counter_count; i++) {
        static const rtss_ticky_counter nothing;
        const rtss_ticky_counter *now = &ticky->counters[i];
        const rtss_ticky_counter *was = rtss_ticky_counter_at(previous, i);
        was = was ? was : &nothing;
        if (now->entries == was->entries && now->alloc == was->alloc && now->allocd == was->allocd)
            continue;
        put_event(out, EVENT_SAMPLE, ticky);
        put(out, i, ID_SIZE);
        put(out, now->entries - was->entries, 8);
        put(out, now->alloc - was->alloc, 8);
        put(out, now->allocd - was->allocd, 8);
    }
}

static const char *find_fault(const rtss_ticky *previous, const rtss_ticky *ticky)
{
    for (size_t i = 0; previous && i < previous->counter_count; i++) {
        const rtss_ticky_counter *was = &previous->counters[i];
        const rtss_ticky_counter *now = rtss_ticky_counter_at(ticky, i);
        if (!now || strcmp(now->name, was->name) != 0 || now->entries < was->entries ||
            now->alloc < was->alloc || now->allocd < was->allocd)
            return "the counters do not follow from the previous ones: read both from one process";
    }
    for (size_t i = 0; i < ticky->counter_count; i++)
        if (definition_size(&ticky->counters[i]) > VARIABLE_SIZE ||
            ticky->counters[i].arity > UINT16_MAX)
            return "a counter's name or arity is too large for an eventlog: write a report";
    return NULL;
}

rtss_status rtss_ticky_write_eventlog(const rtss_ticky *previous, const rtss_ticky *ticky, int fd,
                                      rtss_error *error)
{
    const char *fault = ticky ? find_fault(previous, ticky) : NULL;
    if (fault)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "%s", fault);
    FILE *out = rtssi_ticky_open_output(fd);
    if (out && !previous)
        put_header(out);
    if (out && ticky)
        put_changes(out, previous, ticky);
    else if (out)
        put(out, DATA_END, 2);
    return rtssi_ticky_close_output(out, error);
}
