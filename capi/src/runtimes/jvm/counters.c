/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/jvm/counters.h"

#include "core/util.h"

/* Offsets in PerfDataPrologue and PerfDataEntry, from HotSpot's perfMemory.hpp. */
enum {
    HEADER_BYTE_ORDER = 4,
    HEADER_MAJOR_VERSION = 5,
    HEADER_ACCESSIBLE = 7,
    HEADER_FIRST_ENTRY = 24,
    HEADER_ENTRIES = 28,

    ENTRY_LENGTH = 0,
    ENTRY_NAME = 4,
    ENTRY_VECTOR_LENGTH = 8, /* 0 for a number. */
    ENTRY_DATA = 16,
    ENTRY_HEAD_SIZE = 20,
};

#define FORMAT_VERSION 2
#define OUR_BYTE_ORDER (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 1 : 0)

#define NUMBER(name, member)                                                                       \
    {                                                                                              \
        name, offsetof(rtssi_jvm_counters, member), false                                          \
    }
#define TEXT(name, member)                                                                         \
    {                                                                                              \
        name, offsetof(rtssi_jvm_counters, member), true                                           \
    }
#define PAUSES(kind)                                                                               \
    NUMBER("sun.gc.collector." #kind ".invocations", pauses[kind].started),                        \
        NUMBER("sun.gc.collector." #kind ".time", pauses[kind].ticks),                             \
        NUMBER("sun.gc.collector." #kind ".lastEntryTime", pauses[kind].last_entry),               \
        NUMBER("sun.gc.collector." #kind ".lastExitTime", pauses[kind].last_exit)

static const struct counter {
    const char *name;
    size_t member;
    bool is_text;
} wanted[] = {
    PAUSES(0),
    PAUSES(1),
    PAUSES(2),
    NUMBER("sun.os.hrt.frequency", ticks_per_second),
    NUMBER("java.threads.live", threads),
    NUMBER("sun.gc.generation.0.capacity", young_capacity),
    NUMBER("sun.gc.generation.0.maxCapacity", young_limit),
    NUMBER("sun.gc.generation.0.space.0.capacity", eden_capacity),
    NUMBER("sun.gc.generation.0.space.1.used", survivor_used[0]),
    NUMBER("sun.gc.generation.0.space.2.used", survivor_used[1]),
    NUMBER("sun.gc.generation.1.capacity", old_capacity),
    NUMBER("sun.gc.generation.1.maxCapacity", old_limit),
    NUMBER("sun.gc.generation.1.space.0.used", old_used),
    NUMBER("sun.gc.policy.liveAtLastFullGc", live_at_last_full_gc),
    NUMBER("sun.gc.metaspace.capacity", metaspace_capacity),
    TEXT("java.rt.vmArgs", metaspace_limit), /* No counter has it. */
    TEXT("java.property.java.version", version),
    TEXT("sun.gc.cause", cause),
    TEXT("sun.gc.policy.name", policy),
    TEXT("sun.gc.collector.1.name", full_name),
    TEXT("sun.gc.collector.2.name", concurrent_name),
};
_Static_assert(RTSSI_COUNT(wanted) == RTSSI_JVM_COUNTERS, "the index has a place for each");

static rtssi_jvm_fault check_header(const unsigned char *block, size_t size)
{
    if (size < RTSSI_JVM_HEADER_SIZE)
        return (rtssi_jvm_fault){"it ends within its header", size};
    if (size > RTSSI_JVM_MAX_SIZE)
        return (rtssi_jvm_fault){"it is larger than the limit of 2 MiB", RTSSI_JVM_MAX_SIZE};
    if (memcmp(block, RTSSI_JVM_MAGIC, strlen(RTSSI_JVM_MAGIC)) != 0)
        return (rtssi_jvm_fault){"it does not start as HotSpot's counters do", 0};
    if (block[HEADER_BYTE_ORDER] != OUR_BYTE_ORDER)
        return (rtssi_jvm_fault){"its byte order is not this machine's", HEADER_BYTE_ORDER};
    if (block[HEADER_MAJOR_VERSION] != FORMAT_VERSION)
        return (rtssi_jvm_fault){"its format is not version 2", HEADER_MAJOR_VERSION};
    return (rtssi_jvm_fault){0};
}

/* Note where the entry at `start` has its value, if we use it. Returns what is wrong, or NULL. */
static const char *index_entry(const unsigned char *block, uint32_t start, uint32_t length,
                               rtssi_jvm_index *index)
{
    const unsigned char *entry = block + start;
    uint32_t name = rtssi_load32(entry + ENTRY_NAME);
    uint32_t data = rtssi_load32(entry + ENTRY_DATA);
    uint32_t text_size = rtssi_load32(entry + ENTRY_VECTOR_LENGTH);
    if (name >= length || !memchr(entry + name, '\0', length - name))
        return "a counter's name lies outside its entry";

    for (size_t i = 0; i < RTSSI_COUNT(wanted); i++) {
        if (strcmp((const char *)entry + name, wanted[i].name) != 0)
            continue;
        if (wanted[i].is_text != (text_size > 0))
            return "a counter has the wrong type";
        uint32_t size = wanted[i].is_text ? text_size : (uint32_t)sizeof(int64_t);
        if (data > length || size > length - data)
            return "a counter's value lies outside its entry";
        index->places[i] = (struct rtssi_jvm_place){start + data, size};
        index->end = start + length;
    }
    return NULL;
}

rtssi_jvm_fault rtssi_jvm_make_index(const unsigned char *block, size_t size,
                                     rtssi_jvm_index *index)
{
    *index = (rtssi_jvm_index){.end = RTSSI_JVM_HEADER_SIZE};
    rtssi_jvm_fault fault = check_header(block, size);
    if (fault.what)
        return fault;
    uint32_t start = rtssi_load32(block + HEADER_FIRST_ENTRY);
    if (start < RTSSI_JVM_HEADER_SIZE || start > size)
        return (rtssi_jvm_fault){"its first entry lies outside it", HEADER_FIRST_ENTRY};

    for (; index->entries < rtssi_load32(block + HEADER_ENTRIES); index->entries++) {
        if (size - start < ENTRY_HEAD_SIZE)
            return (rtssi_jvm_fault){"it ends before its last entry", start};
        uint32_t length = rtssi_load32(block + start + ENTRY_LENGTH);
        if (length < ENTRY_HEAD_SIZE || length > size - start)
            return (rtssi_jvm_fault){"an entry is cut off or has a wrong length", start};
        const char *what = index_entry(block, start, length, index);
        if (what)
            return (rtssi_jvm_fault){what, start};
        start += length;
    }
    return fault;
}

bool rtssi_jvm_index_fits(const rtssi_jvm_index *index, const unsigned char *header)
{
    return index->end > 0 && !check_header(header, RTSSI_JVM_HEADER_SIZE).what &&
           index->entries == rtssi_load32(header + HEADER_ENTRIES);
}

/* The text ends at the first character that is not printable ASCII. */
static void take_text(const unsigned char *from, size_t size, char *into)
{
    size = RTSSI_MIN(size, RTSSI_JVM_TEXT_SIZE - 1);
    for (size_t i = 0; i < size && from[i] >= ' ' && from[i] <= '~'; i++)
        into[i] = (char)from[i];
}

/* The last -XX:MaxMetaspaceSize among the JVM's arguments, or -1. */
static int64_t find_metaspace_limit(const unsigned char *arguments, size_t size)
{
    static const char option[] = "-XX:MaxMetaspaceSize=";
    const unsigned char *end = arguments + strnlen((const char *)arguments, size);
    const unsigned char *at = arguments;
    int64_t limit = -1;
    while ((at = memmem(at, (size_t)(end - at), option, strlen(option)))) {
        double bytes = 0;
        for (at += strlen(option); at < end && *at >= '0' && *at <= '9'; at++)
            bytes = 10 * bytes + (*at - '0');
        const char *units = "kmgt";
        const char *unit = at < end ? strchr(units, *at | 0x20) : NULL;
        bytes *= unit ? (double)(INT64_C(1024) << 10 * (unit - units)) : 1;
        /* The JVM cuts long arguments off, perhaps within this number. */
        limit = bytes < 0x1p62 && at + 1 < arguments + size ? (int64_t)bytes : -1;
    }
    return limit;
}

void rtssi_jvm_take_counters(const unsigned char *block, const rtssi_jvm_index *index,
                             rtssi_jvm_counters *counters)
{
    *counters = (rtssi_jvm_counters){.has_started = block[HEADER_ACCESSIBLE] != 0};
    for (size_t i = 0; i < RTSSI_COUNT(wanted); i++) {
        struct rtssi_jvm_place place = index->places[i];
        char *member = (char *)counters + wanted[i].member;
        if (member == (char *)&counters->metaspace_limit) {
            counters->metaspace_limit = find_metaspace_limit(block + place.offset, place.size);
        } else if (wanted[i].is_text) {
            take_text(block + place.offset, place.size, member);
        } else {
            int64_t number = place.size > 0 ? (int64_t)rtssi_load64(block + place.offset) : -1;
            number = RTSSI_MAX(number, -1);
            memcpy(member, &number, sizeof number);
        }
    }
}
