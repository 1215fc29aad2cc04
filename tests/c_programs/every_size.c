/* SPDX-License-Identifier: BSD-3-Clause */
/* Read a resting process with every size of struct, and hold each against the usual one. */
#include <rtsstats/rtsstats.h>

#include "check.h"

#define MAX_SIZE 2048
#define FILLER 0xAA

union buffer {
    rtss_stats stats;
    unsigned char bytes[MAX_SIZE + 64];
    uint64_t words[MAX_SIZE / 8];
};

static int bit_of(const union buffer *b, size_t offset)
{
    if (offset > RTSS_GC_OFFSET && offset < RTSS_GC_OFFSET + sizeof(rtss_gc_details))
        return b->stats.size > RTSS_GC_OFFSET &&
               (b->stats.gc.present >> (offset - RTSS_GC_OFFSET) / 8 & 1);
    return (b->stats.present[offset / 512] >> offset / 8 % 64 & 1) != 0;
}

static void compare(const union buffer *usual, const union buffer *b, uint32_t size)
{
    CHECK(b->stats.size == size && b->stats.abi_version == RTSS_ABI_VERSION);
    for (size_t offset = 40; offset < MAX_SIZE; offset += 8) {
        int changes = offset == RTSS_GC_OFFSET || offset == offsetof(rtss_stats, sampled_ns) ||
                      offset == offsetof(rtss_stats, sampled_unix_ns);
        CHECK(bit_of(b, offset) == (offset < size && bit_of(usual, offset)));
        CHECK(offset >= size || changes || b->words[offset / 8] == usual->words[offset / 8]);
    }
}

int main(int argc, char **argv)
{
    rtss_source *source;
    CHECK(argc == 2 && rtss_open_pid(strtol(argv[1], NULL, 10), NULL, &source, NULL) == RTSS_OK);
    static union buffer usual = {RTSS_STATS_INIT};
    CHECK(rtss_read(source, &usual.stats, NULL) == RTSS_OK && usual.stats.gc.live_bytes > 0);

    for (uint32_t size = 0; size < sizeof usual.bytes; size++) {
        union buffer b;
        memset(&b, FILLER, sizeof b);
        b.stats.size = size;
        int allowed = size >= 40 && size <= MAX_SIZE && size % 8 == 0;
        CHECK(rtss_read(source, &b.stats, NULL) == (allowed ? RTSS_OK : RTSS_ERR_INVALID));
        for (size_t i = allowed ? size : 4; i < sizeof b.bytes; i++)
            CHECK(b.bytes[i] == FILLER);
        if (allowed)
            compare(&usual, &b, size);
    }
    rtss_close(source);
    return 0;
}
