/* SPDX-License-Identifier: BSD-3-Clause */
/* Deltas, descriptors and arguments. These need no target, so they run on any processor. */
#include <rtsstats/table.h>

#include "check.h"

#define PUT(stats, field, value)                                                                   \
    ((stats)->field = (value), mark((stats), offsetof(rtss_stats, field)))

static void mark(rtss_stats *stats, size_t offset)
{
    if (offset > RTSS_GC_OFFSET && offset < RTSS_GC_OFFSET + sizeof stats->gc)
        stats->gc.present |= UINT64_C(1) << (offset - RTSS_GC_OFFSET) / 8;
    else
        stats->present[offset / 8 / 64] |= UINT64_C(1) << offset / 8 % 64;
}

static rtss_stats sample_at(int64_t ns, uint64_t gcs, uint64_t live_bytes)
{
    rtss_stats stats = RTSS_STATS_INIT;
    PUT(&stats, pid, 7);
    PUT(&stats, process_start_ns, 100);
    PUT(&stats, sampled_ns, ns);
    PUT(&stats, gcs, gcs);
    PUT(&stats, max_live_bytes, 900);
    PUT(&stats, gc.live_bytes, live_bytes);
    return stats;
}

static void delta_subtracts_counters_and_keeps_the_rest(void)
{
    rtss_stats before = sample_at(1000000000, 10, 800);
    rtss_stats after = sample_at(1500000000, 13, 300);
    PUT(&after, copied_bytes, 64);
    CHECK(rtss_delta(&before, &after, &after, NULL) == RTSS_OK);
    CHECK(after.gcs == 3 && after.sampled_ns == 500000000);
    CHECK(after.max_live_bytes == 900 && after.gc.live_bytes == 300 && after.pid == 7);
    CHECK(!RTSS_HAS(&after, copied_bytes) && after.copied_bytes == 0);

    double rate = 0;
    CHECK(rtss_rate(&after, rtss_field_find("gcs"), &rate) == RTSS_OK && rate == 6.0);
    CHECK(rtss_rate(&after, rtss_field_find("copied_bytes"), &rate) == RTSS_ERR_ABSENT);
    CHECK(rtss_rate(&after, rtss_field_find("gc.live_bytes"), &rate) == RTSS_ERR_INVALID);
    CHECK(rtss_rate(&after, NULL, &rate) == RTSS_ERR_INVALID);
    CHECK(rtss_rate(&before, rtss_field_find("gcs"), &rate) == RTSS_ERR_INVALID);
    CHECK(rtss_delta(&before, &after, &after, NULL) == RTSS_ERR_INVALID);
}

static void delta_never_wraps(void)
{
    rtss_stats before = sample_at(1, 10, 0);
    rtss_stats after = sample_at(2, 9, 0);
    rtss_stats delta = RTSS_STATS_INIT;
    CHECK(rtss_delta(&before, &after, &delta, NULL) == RTSS_OK && !RTSS_HAS(&delta, gcs));

    rtss_error error = RTSS_ERROR_INIT;
    CHECK(rtss_delta(&(rtss_stats){0}, &after, &delta, NULL) == RTSS_ERR_INVALID);
    after.sampled_ns = 0;
    CHECK(rtss_delta(&before, &after, &delta, &error) == RTSS_ERR_INVALID);
    CHECK(strstr(error.message, "wrong order") != NULL);
}

static void delta_over_no_time_has_no_rate(void)
{
    rtss_stats stats = sample_at(5, 1, 0);
    double rate;
    CHECK(rtss_delta(&stats, &stats, &stats, NULL) == RTSS_OK);
    CHECK(rtss_rate(&stats, rtss_field_find("gcs"), &rate) == RTSS_ERR_ABSENT);
}

static void delta_across_two_processes_is_refused(void)
{
    rtss_stats before = sample_at(1, 1, 0);
    rtss_stats recycled = sample_at(2, 2, 0);
    rtss_stats other = recycled;
    rtss_stats unknown = RTSS_STATS_INIT;
    rtss_stats delta = RTSS_STATS_INIT;
    recycled.process_start_ns++;
    other.pid++;
    CHECK(rtss_delta(&before, &recycled, &delta, NULL) == RTSS_ERR_INVALID);
    CHECK(rtss_delta(&before, &other, &delta, NULL) == RTSS_ERR_INVALID);
    CHECK(rtss_delta(&unknown, &unknown, &delta, NULL) == RTSS_ERR_INVALID);
}

static void peek_stays_inside_an_unaligned_buffer(void)
{
    rtss_stats stats = sample_at(1, 42, 4096);
    const rtss_field *live = rtss_field_find("gc.live_bytes");
    for (size_t length = 0; length <= sizeof stats; length++) {
        char *buffer = malloc(length + 1);
        CHECK(buffer != NULL);
        memcpy(buffer + 1, &stats, length);
        uint64_t value = 1;
        rtss_status status = rtss_peek(buffer + 1, length, live, &value);
        const void *address = rtss_ptr(buffer + 1, length, live);
        if (length >= live->offset + 8)
            CHECK(status == RTSS_OK && value == 4096 && address == buffer + 1 + live->offset);
        else
            CHECK(!address && status == (length < 40 ? RTSS_ERR_INVALID : RTSS_ERR_ABSENT));
        free(buffer);
    }
}

static void descriptors_agree_with_the_header(void)
{
    int64_t value = 0;
    CHECK(rtss_sizeof("rtss_stats") == sizeof(rtss_stats));
    CHECK(rtss_sizeof("rtss_gc_details") == 384 &&
          rtss_sizeof("rtss_options") == sizeof(rtss_options));
    CHECK(rtss_sizeof("RTSStats") == 0 && rtss_sizeof(NULL) == 0);
    size_t offset = 0;
    CHECK(rtss_offsetof("rtss_table_options.of", &offset) == RTSS_OK &&
          offset == offsetof(rtss_table_options, of));
    CHECK(rtss_offsetof("rtss_error", &offset) == RTSS_ERR_INVALID);
    CHECK(rtss_offsetof(NULL, &offset) == RTSS_ERR_INVALID);
    CHECK(rtss_offsetof("gcs", NULL) == RTSS_ERR_INVALID);
    CHECK(rtss_field_find("gc.cpu_ns")->offset == offsetof(rtss_stats, gc.cpu_ns));
    CHECK(rtss_field_find("last_gc_cpu_ns") == rtss_field_find("gc.cpu_ns"));
    CHECK(rtss_field_find("gc_cpu_ns")->offset == offsetof(rtss_stats, gc_cpu_ns));
    CHECK(!rtss_field_find("gc") && !rtss_field_find(NULL) && !rtss_field_at(SIZE_MAX));
    CHECK(rtss_constant("RTSS_TIME_RESOLUTION", &value) == RTSS_OK && value == 1000000000);
    CHECK(rtss_constant("RTSS_NOTHING", &value) == RTSS_ERR_INVALID);
    CHECK(strcmp(rtss_code_word("consistency", RTSS_CONSISTENCY_EXACT), "exact") == 0);
    CHECK(!rtss_code_word("runtime", 99) && !rtss_code_word(NULL, 1));
}

static rtss_status open_missing(const void *options, rtss_error *error)
{
    rtss_source *source = (rtss_source *)&source;
    rtss_status status = rtss_open_pid(INT64_C(1) << 40, options, &source, error);
    CHECK(source == NULL);
    return status;
}

static void options_of_any_age_are_taken_unless_they_ask_for_the_unknown(void)
{
    struct {
        rtss_options known;
        uint64_t newer;
    } options = {{.size = sizeof options}, 0};
    CHECK(open_missing(&options, NULL) == RTSS_ERR_NO_PROCESS);
    options.newer = 1;
    CHECK(open_missing(&options, NULL) == RTSS_ERR_INVALID);

    options.known = (rtss_options){.size = 8, .runtime = 99};
    CHECK(open_missing(&options, NULL) == RTSS_ERR_NO_PROCESS);
    options.known.size = sizeof options.known;
    CHECK(open_missing(&options, NULL) == RTSS_ERR_INVALID);
    CHECK(open_missing(&(rtss_options){.size = 8, .flags = 1U << 31}, NULL) == RTSS_ERR_INVALID);
    CHECK(open_missing(&(rtss_options){0}, NULL) == RTSS_ERR_INVALID);
}

static void an_error_is_cut_to_its_size(void)
{
    for (uint32_t size = 0; size <= 64; size++) {
        rtss_error error;
        memset(&error, 0xAA, sizeof error);
        error.size = size;
        CHECK(open_missing(NULL, &error) == RTSS_ERR_NO_PROCESS);
        CHECK(size < 12 || error.status == RTSS_ERR_NO_PROCESS);
        CHECK(size <= 12 || strlen(error.message) < size - 12);
        for (size_t i = size < 4 ? 4 : size; i < sizeof error; i++)
            CHECK(((unsigned char *)&error)[i] == 0xAA);
    }
}

static void null_is_refused_or_harmless(void)
{
    rtss_stats stats = RTSS_STATS_INIT;
    CHECK(rtss_open_pid(1, NULL, NULL, NULL) == RTSS_ERR_INVALID);
    CHECK(rtss_read(NULL, &stats, NULL) == RTSS_ERR_INVALID);
    CHECK(rtss_delta(NULL, &stats, &stats, NULL) == RTSS_ERR_INVALID);
    CHECK(rtss_runtime_version(NULL) == NULL);
    rtss_close(NULL);
}

int main(int argc, char **argv)
{
    static const test_case cases[] = {
        TEST_CASE(delta_subtracts_counters_and_keeps_the_rest),
        TEST_CASE(delta_never_wraps),
        TEST_CASE(delta_over_no_time_has_no_rate),
        TEST_CASE(delta_across_two_processes_is_refused),
        TEST_CASE(peek_stays_inside_an_unaligned_buffer),
        TEST_CASE(descriptors_agree_with_the_header),
        TEST_CASE(options_of_any_age_are_taken_unless_they_ask_for_the_unknown),
        TEST_CASE(an_error_is_cut_to_its_size),
        TEST_CASE(null_is_refused_or_harmless),
    };
    return run_case(cases, sizeof cases, argc, argv);
}
