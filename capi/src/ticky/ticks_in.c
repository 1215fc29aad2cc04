/* SPDX-License-Identifier: BSD-3-Clause */
/* Reading the counters that ticky.h keeps, in this process or in an untrusted one. */
#include "record/ticks.h"
#include "ticky/model.h"

#define MAX_TEXT 8200

_Static_assert(sizeof(rtssi_ticks_header) == 40, "go on accepting the header of release 1.0");

static uint64_t word(const char *words, size_t index)
{
    return atomic_load_explicit((rtssi_shared *)(void *)words + index, memory_order_relaxed);
}

static bool add_global(rtss_ticky *ticky, const char *name, const char *suffix, uint64_t value)
{
    char whole[MAX_TEXT + 8];
    (void)snprintf(whole, sizeof whole, "%s%s", name, suffix);
    rtss_ticky_global *global = rtssi_ticky_global(ticky, whole);
    if (global)
        global->value += value;
    return *name && !name[rtssi_global_name_length(name)];
}

/* The record's size is known to fit. One of an unknown kind is skipped. */
static bool take_record(rtss_ticky *ticky, rtssi_ticks_record record, const char *words)
{
    /* The writer may change the text meanwhile, so only a copy is looked at. */
    char name[MAX_TEXT + 2] = "";
    size_t text_size = record.size - sizeof record - 8 * (size_t)record.word_count;
    memcpy(name, words + 8 * (size_t)record.word_count, RTSSI_MIN(text_size, MAX_TEXT));
    const char *kinds = name + strlen(name) + 1;

    if (record.kind == RTSSI_TICKS_FUNCTION && record.word_count >= RTSSI_FUNCTION_WORDS) {
        rtssi_ticky_add(ticky, (rtss_ticky_counter){
                                   .arity = record.arity,
                                   .entries = word(words, 0),
                                   .alloc = word(words, 1),
                                   .allocd = word(words, 2),
                                   .name = rtssi_ticky_copy(ticky, name, strlen(name)),
                                   .arg_kinds = rtssi_ticky_copy(ticky, kinds, strlen(kinds))});
        return true;
    }
    if (record.kind == RTSSI_TICKS_GLOBAL && record.word_count >= 1)
        return add_global(ticky, name, "", word(words, 0));
    if (record.kind != RTSSI_TICKS_HISTOGRAM || record.word_count < RTSSI_HISTOGRAM_BINS)
        return record.kind > RTSSI_TICKS_HISTOGRAM;
    bool sound = true;
    for (size_t bin = 0; bin < RTSSI_HISTOGRAM_BINS; bin++)
        sound &= add_global(ticky, name, (char[]){'_', (char)('0' + bin), '\0'}, word(words, bin));
    return sound;
}

static rtss_status refuse(size_t offset, rtss_error *error)
{
    return RTSSI_FAIL(
        error, RTSS_ERR_BAD_DATA,
        "the memory of the ticky counters is damaged at byte %zu: if the program links "
        "a newer librtsstats, upgrade this one",
        offset);
}

rtss_status rtssi_ticky_parse_ticks(rtss_ticky *ticky, const void *memory, size_t size,
                                    rtss_error *error)
{
    rtssi_ticks_header *header = (void *)memory;
    if (size < sizeof *header ||
        memcmp(header->magic, RTSSI_TICKS_MAGIC, sizeof header->magic) != 0 ||
        header->version != RTSSI_TICKS_VERSION)
        return refuse(0, error);
    uint64_t end = header->end;
    size_t at = header->header_size;
    if (end > size || at < sizeof *header || at % 8 != 0)
        return refuse(0, error);
    if (header->refused != 0)
        return RTSSI_FAIL(error, RTSS_ERR_BAD_DATA,
                          "some ticky counters could not be kept: give each a name of under 4,096 "
                          "bytes, which for a global is a C identifier, and keep all to 64 MiB");

    for (const char *const *name = rtssi_ghc_globals; *name; name++)
        rtssi_ticky_global(ticky, *name);
    while (at < end && !ticky->fault) {
        rtssi_ticks_record record = {0};
        memcpy(&record, (const char *)memory + at, (size_t)RTSSI_MIN(sizeof record, end - at));
        if (record.size % 8 != 0 || record.size > end - at ||
            record.size < sizeof record + 8 * (size_t)record.word_count ||
            !take_record(ticky, record, (const char *)memory + at + sizeof record))
            return refuse(at, error);
        at += record.size;
    }
    return RTSS_OK;
}

rtss_status rtss_ticky_read_self(rtss_ticky **ticky, rtss_error *error)
{
    if (!ticky)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "the result's place is NULL: pass one");
    *ticky = NULL;
    const void *memory = rtssi_ticks_own();
    rtss_ticky *read = memory ? rtssi_ticky_new() : NULL;
    if (!read)
        return RTSSI_FAIL_MEMORY(error);
    rtss_status status = rtssi_ticky_parse_ticks(read, memory, RTSSI_TICKS_SIZE, error);
    return rtssi_ticky_finish(read, status, ticky, error);
}
