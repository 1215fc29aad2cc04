/* SPDX-License-Identifier: BSD-3-Clause */
/* It is BER (tag, length, value) with padded integers, which strict ASN.1 parsers refuse. */
#include "runtimes/polyml/decode.h"

/* From polystatistics.h. */
enum tag {
    TAG_STATISTICS = 0x60,
    TAG_COUNTER = 0x61,
    TAG_SIZE = 0x62,
    TAG_TIME = 0x63,
    TAG_USER_COUNTER = 0x6b,
    TAG_ID = 0x44,
    TAG_COUNTER_VALUE = 0x46,
    TAG_BYTE_COUNT = 0x47,
    TAG_TIME_VALUE = 0x68,
    TAG_SECONDS = 0x49,
    TAG_MICROSECONDS = 0x4a,
};
#define LONG_LENGTH 0x80

#define ENTRY(tag, field)                                                                          \
    {                                                                                              \
        tag, offsetof(rtss_stats, field)                                                           \
    }

static const struct {
    uint8_t tag;
    uint16_t field;
} entries_by_id[] = {
    [1] = ENTRY(TAG_COUNTER, threads_total),
    [2] = ENTRY(TAG_COUNTER, threads_running),
    [3] = ENTRY(TAG_COUNTER, threads_wait_io),
    [4] = ENTRY(TAG_COUNTER, threads_wait_mutex),
    [5] = ENTRY(TAG_COUNTER, threads_wait_condvar),
    [6] = ENTRY(TAG_COUNTER, threads_wait_signal),
    [7] = ENTRY(TAG_COUNTER, major_gcs),
    [8] = ENTRY(TAG_COUNTER, gcs), /* The minor ones, until add_totals(). */
    [9] = ENTRY(TAG_SIZE, heap_bytes),
    [10] = ENTRY(TAG_SIZE, heap_free_last_gc_bytes),
    [11] = ENTRY(TAG_SIZE, heap_free_last_major_gc_bytes),
    [12] = ENTRY(TAG_SIZE, nursery_bytes),
    [13] = ENTRY(TAG_SIZE, nursery_free_bytes),
    [14] = ENTRY(TAG_TIME, mutator_user_ns),
    [15] = ENTRY(TAG_TIME, mutator_system_ns),
    [16] = ENTRY(TAG_TIME, gc_user_ns),
    [17] = ENTRY(TAG_TIME, gc_system_ns),
    [18] = ENTRY(TAG_USER_COUNTER, user_counter_0),
    [19] = ENTRY(TAG_USER_COUNTER, user_counter_1),
    [20] = ENTRY(TAG_USER_COUNTER, user_counter_2),
    [21] = ENTRY(TAG_USER_COUNTER, user_counter_3),
    [22] = ENTRY(TAG_USER_COUNTER, user_counter_4),
    [23] = ENTRY(TAG_USER_COUNTER, user_counter_5),
    [24] = ENTRY(TAG_USER_COUNTER, user_counter_6),
    [25] = ENTRY(TAG_USER_COUNTER, user_counter_7),
    [26] = ENTRY(TAG_TIME, mutator_elapsed_ns),
    [27] = ENTRY(TAG_TIME, gc_elapsed_ns),
    [28] = ENTRY(TAG_COUNTER, share_passes),
    [29] = ENTRY(TAG_SIZE, code_bytes),
    [30] = ENTRY(TAG_SIZE, stack_bytes),
    [31] = ENTRY(TAG_COUNTER, gc_state), /* Our codes have Poly/ML's values. */
    [32] = ENTRY(TAG_COUNTER, gc_percent),
};

typedef struct parser {
    const unsigned char *bytes;
    rtssi_polyml_fault fault;
} parser;

/* The value of an element, as offsets. A tag of 0 means that there is none. */
typedef struct element {
    unsigned tag;
    size_t start, end;
} element;

static element fail(parser *p, size_t offset, const char *what)
{
    if (!p->fault.what)
        p->fault = (rtssi_polyml_fault){offset, what};
    return (element){0};
}

/* Take the first element off `rest`. */
static element next(parser *p, element *rest)
{
    size_t at = rest->start;
    if (at == rest->end || p->fault.what)
        return (element){0};
    if (rest->end - at < 2)
        return fail(p, at, "an element is cut off");
    element found = {.tag = p->bytes[at], .start = at + 2};
    size_t length = p->bytes[at + 1];
    if (length & LONG_LENGTH) {
        size_t digits = length - LONG_LENGTH;
        if (digits < 1 || digits > 3 || digits > rest->end - found.start)
            return fail(p, at + 1, "a length is malformed or cut off");
        for (length = 0; digits > 0; digits--)
            length = length << 8 | p->bytes[found.start++];
    }
    if (found.tag == 0)
        return fail(p, at, "an element has no tag");
    if (length > rest->end - found.start)
        return fail(p, at + 1, "a length runs past the end");
    rest->start = found.end = found.start + length;
    return found;
}

static element child(parser *p, element parent, enum tag tag)
{
    size_t offset = parent.start;
    for (element found; (found = next(p, &parent)).tag;)
        if (found.tag == tag)
            return found;
    return fail(p, offset, "an entry lacks its id or its value");
}

/* Big-endian, signed, and padded to any width. */
static int64_t integer(parser *p, element e)
{
    if (e.tag && e.start == e.end)
        fail(p, e.start, "a number is empty");
    if (p->fault.what)
        return 0;
    int64_t value = p->bytes[e.start] & 0x80 ? -1 : 0;
    for (size_t at = e.start; at < e.end; at++) {
        if (value > INT64_MAX / 256 || value < INT64_MIN / 256) {
            fail(p, e.start, "a number does not fit in 64 bits");
            return 0;
        }
        value = value * 256 + p->bytes[at];
    }
    return value;
}

static int64_t nanoseconds(parser *p, element time)
{
    int64_t seconds = integer(p, child(p, time, TAG_SECONDS));
    int64_t microseconds = integer(p, child(p, time, TAG_MICROSECONDS));
    /* The bound on the seconds lets add_totals() add four of these. */
    bool sound = seconds >= 0 && seconds <= INT32_MAX && microseconds >= 0 &&
                 microseconds <= RTSSI_SECOND / RTSSI_US;
    return sound ? seconds * RTSSI_SECOND + microseconds * RTSSI_US : -1;
}

/* False if the entry is not one that we know. */
static bool take_entry(parser *p, element entry, rtss_stats *stats)
{
    if (entry.tag != TAG_COUNTER && entry.tag != TAG_SIZE && entry.tag != TAG_TIME &&
        entry.tag != TAG_USER_COUNTER)
        return false;
    uint64_t id = (uint64_t)integer(p, child(p, entry, TAG_ID));
    if (id >= RTSSI_COUNT(entries_by_id) || entries_by_id[id].tag != entry.tag)
        return false;

    int64_t value;
    if (entry.tag == TAG_TIME)
        value = nanoseconds(p, child(p, entry, TAG_TIME_VALUE));
    else
        value =
            integer(p, child(p, entry, entry.tag == TAG_SIZE ? TAG_BYTE_COUNT : TAG_COUNTER_VALUE));
    if (value >= 0 || entry.tag == TAG_USER_COUNTER)
        rtssi_set(stats, entries_by_id[id].field, (uint64_t)value);
    return true;
}

static void add(rtss_stats *stats, size_t sum, size_t first, size_t second)
{
    if (rtssi_has(stats, first) && rtssi_has(stats, second))
        rtssi_set(stats, sum, rtssi_get(stats, first) + rtssi_get(stats, second));
    else
        rtssi_clear(stats, sum);
}

#define ADD(sum, first, second)                                                                    \
    add(stats, offsetof(rtss_stats, sum), offsetof(rtss_stats, first), offsetof(rtss_stats, second))

static void add_totals(rtss_stats *stats)
{
    ADD(gcs, gcs, major_gcs);
    ADD(mutator_cpu_ns, mutator_user_ns, mutator_system_ns);
    ADD(gc_cpu_ns, gc_user_ns, gc_system_ns);
    ADD(cpu_ns, mutator_cpu_ns, gc_cpu_ns);
    ADD(elapsed_ns, mutator_elapsed_ns, gc_elapsed_ns);
    if (RTSS_HAS(stats, cpu_ns) || RTSS_HAS(stats, elapsed_ns))
        RTSSI_SET(stats, times_at, RTSS_TIMES_AT_SAMPLE);
    /* Poly/ML writes a byte at a time, with nothing to show that it is doing so. */
    RTSSI_SET(stats, consistency, RTSS_CONSISTENCY_BEST_EFFORT);
}

rtssi_polyml_fault rtssi_polyml_decode(const unsigned char *bytes, size_t length, rtss_stats *stats)
{
    rtssi_stats_reset(stats);
    if (length == 0)
        return (rtssi_polyml_fault){0, "it is empty"};
    if (bytes[0] != TAG_STATISTICS)
        return (rtssi_polyml_fault){0, "it does not start as Poly/ML's statistics do"};
    if (length > RTSSI_POLYML_MAX_SIZE)
        return (rtssi_polyml_fault){RTSSI_POLYML_MAX_SIZE, "it is larger than 64 KiB"};

    parser p = {.bytes = bytes};
    element file = {.end = length};
    element entries = next(&p, &file);
    bool any_known = false;
    for (element entry; (entry = next(&p, &entries)).tag;)
        any_known |= take_entry(&p, entry, stats);
    if (!any_known)
        fail(&p, file.start, "it has ended without any statistic that is known");
    for (size_t at = file.start; at < length && !p.fault.what; at++)
        if (bytes[at] != 0)
            fail(&p, at, "other data follows the statistics");
    add_totals(stats);
    return p.fault;
}
