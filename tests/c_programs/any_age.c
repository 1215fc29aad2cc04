/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A client that compiles with the headers of any age, and is run with libraries of other ages.
 *
 * any_age write: export a recorder that has every field of this header that a runtime can supply,
 * each holding its own offset, until standard input ends.
 * any_age read PID: print "OFFSET VALUE" for each field that is present.
 */
#include <inttypes.h>

#include <rtsstats/record.h>

#include "check.h"

#define GUARD UINT64_C(0xAAAAAAAAAAAAAAAA)

static void write_all(void)
{
    rtss_recorder *recorder;
    rtss_recorder_options options = {.size = sizeof options, .flags = RTSS_RECORDER_TIMING};
    CHECK(rtss_recorder_create("aged", &options, &recorder, NULL) == RTSS_OK);
    CHECK(rtss_recorder_export(recorder, NULL) == RTSS_OK);

    uint64_t words[sizeof(rtss_gc_details) / 8] = {0};
    for (size_t i = 1; i < offsetof(rtss_gc_details, reserved) / 8; i++) {
        words[0] |= UINT64_C(1) << i;
        words[i] = RTSS_GC_OFFSET + 8 * i;
    }
    rtss_gc_details gc;
    memcpy(&gc, words, sizeof gc);
    gc.major = 1;
    CHECK(rtss_record_gc(recorder, &gc) == RTSS_OK);
    for (size_t offset = RTSS_GC_OFFSET + sizeof gc; offset < sizeof(rtss_stats); offset += 8)
        rtss_record_set(recorder, offset, (int64_t)offset);

    puts("ready");
    fflush(stdout);
    getchar();
    rtss_recorder_destroy(recorder);
}

static void read_all(int64_t pid)
{
    struct {
        rtss_stats stats;
        uint64_t guard;
    } buffer;
    memset(&buffer, 0xAA, sizeof buffer);
    buffer.stats.size = sizeof buffer.stats;
    rtss_source *source;
    rtss_options options = {.size = sizeof options, .flags = RTSS_OPEN_OS_FIELDS};
    CHECK(rtss_open_pid(pid, &options, &source, NULL) == RTSS_OK);
    CHECK(rtss_read(source, &buffer.stats, NULL) == RTSS_OK && buffer.guard == GUARD);

    rtss_gc_details gc;
    CHECK(rtss_read_gc(source, &gc, NULL, NULL) == RTSS_OK);
    CHECK(memcmp(&gc, &buffer.stats.gc, sizeof gc) == 0);
    for (size_t offset = offsetof(rtss_stats, pid); offset < sizeof(rtss_stats); offset += 8) {
        uint64_t value;
        memcpy(&value, (char *)&buffer.stats + offset, sizeof value);
        if (rtss_has_(&buffer.stats, offset))
            printf("%zu %" PRIu64 "\n", offset, value);
        else
            CHECK(value == 0 || offset == RTSS_GC_OFFSET);
    }
    rtss_close(source);
}

int main(int argc, char **argv)
{
    if (argc == 3)
        read_all(strtoll(argv[2], NULL, 10));
    else
        write_all();
    return 0;
}
