/* SPDX-License-Identifier: BSD-3-Clause */
#include "core/stats.h"

#include <inttypes.h>

#define MAX_INPUT_SIZE 4096

void rtssi_stats_reset(rtss_stats *stats)
{
    /* A size that the compiler cannot see gets libc's memset, several times faster than its own. */
    static const volatile size_t size = sizeof *stats;
    memset(stats, 0, size);
    stats->size = sizeof *stats;
}

void rtssi_stats_hold(rtss_stats *stats, const rtss_stats *previous)
{
    /* None of these is ever negative, and an absent one is zero. */
    for (const uint16_t *offset = rtssi_rising_offsets; *offset; offset++) {
        uint64_t before = rtssi_get(previous, *offset);
        if (before > rtssi_get(stats, *offset) && rtssi_has(stats, *offset))
            *rtssi_word(stats, *offset) = before;
    }
}

rtss_status rtssi_stats_check(const rtss_stats *theirs, rtss_error *error)
{
    if (!theirs)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "the rtss_stats is NULL: pass one");
    uint32_t size = rtssi_load32(theirs);
    if (size < RTSSI_STATS_MIN_SIZE || size > RTSSI_STATS_MAX_SIZE || size % 8 != 0)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "the size of an rtss_stats is %" PRIu32 ", not a multiple of 8 from %d "
                          "to %d: start it with RTSS_STATS_INIT",
                          size, RTSSI_STATS_MIN_SIZE, RTSSI_STATS_MAX_SIZE);
    return RTSS_OK;
}

/* Copy all but the size, zero what `from` lacks, and leave no bit set for what was not copied. */
static void convert(const rtss_stats *from, size_t from_size, rtss_stats *to, size_t to_size)
{
    const size_t skip = sizeof to->size;
    size_t common = RTSSI_MIN(from_size, to_size);
    memcpy((char *)to + skip, (const char *)from + skip, common - skip);
    if (from_size == to_size)
        return;

    memset((char *)to + common, 0, to_size - common);
    for (size_t i = 0; i < RTSSI_COUNT(to->present); i++)
        *rtssi_word(to, rtssi_mask_offset(0) + 8 * i) &= rtssi_bits_before(512 * i, common);
    if (common > RTSS_GC_OFFSET)
        *rtssi_word(to, RTSS_GC_OFFSET) &= rtssi_bits_before(RTSS_GC_OFFSET, common);
}

void rtssi_stats_export(const rtss_stats *ours, rtss_stats *theirs)
{
    const uint32_t version = RTSS_ABI_VERSION;
    convert(ours, sizeof *ours, theirs, rtssi_load32(theirs));
    memcpy((char *)theirs + offsetof(rtss_stats, abi_version), &version, sizeof version);
}

void rtssi_stats_import(const rtss_stats *theirs, rtss_stats *ours)
{
    ours->size = sizeof *ours;
    convert(theirs, rtssi_load32(theirs), ours, sizeof *ours);
}

rtss_status rtssi_import_sized(const char *type, const void *theirs, void *ours, size_t our_size,
                               rtss_error *error)
{
    memset(ours, 0, our_size);
    if (!theirs)
        return RTSS_OK;

    uint32_t size = rtssi_load32(theirs);
    if (size < 8 || size > MAX_INPUT_SIZE || size % sizeof(void *) != 0)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "an %s cannot have the size %" PRIu32 ": start it with its _INIT macro",
                          type, size);
    for (size_t i = our_size; i < size; i++)
        if (((const char *)theirs)[i] != 0)
            return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                              "an %s sets byte %zu, which this librtsstats does not know: "
                              "leave it zero, or upgrade the library",
                              type, i);
    memcpy(ours, theirs, RTSSI_MIN(size, our_size));
    return RTSS_OK;
}
