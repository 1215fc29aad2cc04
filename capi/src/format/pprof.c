/* SPDX-License-Identifier: BSD-3-Clause */
/* The numbers of messages and fields are those of profile.proto, in github.com/google/pprof. */
#include "format/profile.h"

enum {
    SAMPLE_TYPE = 1,
    SAMPLE,
    MAPPING,
    LOCATION,
    FUNCTION,
    STRING,
    TIME = 9,
    DURATION
};
enum {
    TYPE_NAME = 1,
    TYPE_UNIT
};
enum {
    SAMPLE_LOCATION = 1,
    SAMPLE_VALUE
};
enum {
    ID = 1,
    MAPPING_HAS_FUNCTIONS = 7,
    LOCATION_MAPPING = 2,
    LOCATION_LINE = 4
};
enum {
    LINE_FUNCTION = 1,
    FUNCTION_NAME
};
enum {
    IS_NUMBER = 0,
    HAS_LENGTH = 2
};

#define MAX_FIELD_SIZE 11

/* The largest is a sample: a field for each frame, and two values. */
typedef struct message {
    unsigned char bytes[MAX_FIELD_SIZE * (sizeof(rtssi_row_frames) / sizeof(uint32_t) + 2)];
    size_t length;
} message;

static void add_varint(message *m, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        m->bytes[m->length++] = (unsigned char)(number | 0x80);
    m->bytes[m->length++] = (unsigned char)number;
}

static void add_field(message *m, unsigned field, unsigned kind, uint64_t number)
{
    add_varint(m, field << 3 | kind);
    add_varint(m, number);
}

static void add_number(message *m, unsigned field, uint64_t number)
{
    add_field(m, field, IS_NUMBER, number);
}

static void print_bytes(FILE *out, unsigned field, const void *bytes, size_t length)
{
    message head = {.length = 0};
    add_field(&head, field, HAS_LENGTH, length);
    fwrite(head.bytes, 1, head.length, out);
    fwrite(bytes, 1, length, out);
}

static void print_pair(FILE *out, unsigned field, unsigned first, uint64_t one, unsigned second,
                       uint64_t other)
{
    message m = {.length = 0};
    add_number(&m, first, one);
    add_number(&m, second, other);
    print_bytes(out, field, m.bytes, m.length);
}

static void print_type(FILE *out, rtssi_texts *texts, const char *name, const char *unit)
{
    print_pair(out, SAMPLE_TYPE, TYPE_NAME, rtssi_texts_add(texts, name), TYPE_UNIT,
               rtssi_texts_add(texts, unit));
}

static void print_sample(FILE *out, const rtss_table *table, size_t row, rtssi_texts *texts)
{
    rtssi_row_frames frames = rtssi_split_frames(table, row, texts);
    uint64_t samples = rtssi_number_in(table, "samples", row);
    message m = {.length = 0};
    for (size_t i = 0; i < frames.count; i++)
        add_number(&m, SAMPLE_LOCATION, frames.items[i]);
    add_number(&m, SAMPLE_VALUE, samples);
    add_number(&m, SAMPLE_VALUE,
               rtssi_is_allocation_profile(table)
                   ? rtssi_number_in(table, "bytes", row)
                   : samples * (rtssi_number_in(table, "cpu_ns", 0) /
                                rtssi_number_in(table, "total_samples", 0)));
    print_bytes(out, SAMPLE, m.bytes, m.length);
}

/* A frame's text, its function and its location all have the same number. */
static void print_frame(FILE *out, uint32_t number)
{
    message line = {.length = 0};
    add_number(&line, LINE_FUNCTION, number);
    message m = {.length = 0};
    add_number(&m, ID, number);
    add_number(&m, LOCATION_MAPPING, 1);
    add_field(&m, LOCATION_LINE, HAS_LENGTH, line.length);
    add_number(&m, LINE_FUNCTION, number);
    print_bytes(out, LOCATION, m.bytes, m.length);
    print_pair(out, FUNCTION, ID, number, FUNCTION_NAME, number);
}

void rtssi_print_pprof(FILE *out, const rtss_table *table, size_t top)
{
    rtssi_texts texts = {0};
    for (size_t row = 0; row < RTSSI_MIN(rtss_table_row_count(table), top); row++)
        print_sample(out, table, row, &texts);
    for (uint32_t number = 1; number <= texts.count; number++)
        print_frame(out, number);
    print_pair(out, MAPPING, ID, 1, MAPPING_HAS_FUNCTIONS, 1);
    print_type(out, &texts, "samples", "count");
    if (rtssi_is_allocation_profile(table))
        print_type(out, &texts, "alloc_space", "bytes");
    else
        print_type(out, &texts, "cpu", "nanoseconds");
    for (uint32_t number = 0; number <= texts.count; number++)
        print_bytes(out, STRING, rtssi_text_at(&texts, number),
                    strlen(rtssi_text_at(&texts, number)));
    message times = {.length = 0};
    add_number(&times, TIME, rtssi_number_in(table, "sampled_unix_ns", 0));
    add_number(&times, DURATION, rtssi_number_in(table, "span_ns", 0));
    fwrite(times.bytes, 1, times.length, out);
    rtssi_texts_release(&texts);
}
