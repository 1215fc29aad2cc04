/* SPDX-License-Identifier: BSD-3-Clause */
/* A recorder read in its own process. These need no target, so they run on any processor. */
#include <time.h>

#include "recording.h"

/* The library's clocks are these, so that every time has one right value. */
static int64_t wall_ns = 5000000, cpu_ns = 300;
static long clock_reads;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int clock_gettime(clockid_t clock, struct timespec *time)
{
    int64_t now = clock == CLOCK_PROCESS_CPUTIME_ID ? cpu_ns : wall_ns;
    *time = (struct timespec){now / RTSS_TIME_RESOLUTION, now % RTSS_TIME_RESOLUTION};
    clock_reads++;
    return 0;
}

static void pass(int64_t wall, int64_t cpu)
{
    wall_ns += wall;
    cpu_ns += cpu;
}

static rtss_recorder *recorder;
static rtss_source *source;

static void begin(uint32_t flags)
{
    recorder = create("test", flags);
    source = open_own(NULL);
}

/* Record a GC whose amounts are all different multiples of `size`. */
static void collect(uint64_t major, uint64_t threads, uint64_t size)
{
    rtss_gc_details gc = {0};
    RTSS_GC_SET(&gc, major, major);
    RTSS_GC_SET(&gc, threads, threads);
    RTSS_GC_SET(&gc, allocated_bytes, size);
    RTSS_GC_SET(&gc, live_bytes, 2 * size);
    RTSS_GC_SET(&gc, large_objects_bytes, 3 * size);
    RTSS_GC_SET(&gc, compact_bytes, 4 * size);
    RTSS_GC_SET(&gc, slop_bytes, 5 * size);
    RTSS_GC_SET(&gc, mem_in_use_bytes, 6 * size);
    RTSS_GC_SET(&gc, copied_bytes, 7 * size);
    RTSS_GC_SET(&gc, par_max_copied_bytes, 8 * size);
    RTSS_GC_SET(&gc, par_balanced_copied_bytes, 9 * size);
    OK(rtss_record_gc(recorder, &gc));
}

/* A GC that waits 3 ns for its threads, and then takes 10 ns, or 20 of CPU time. */
static void collect_by_the_clocks(void)
{
    OK(rtss_record_gc_start(recorder));
    pass(3, 1);
    OK(rtss_record_gc_synced(recorder));
    pass(10, 20);
    OK(rtss_record_gc_end(recorder, &(rtss_gc_details){0}));
}

static void check_unchanged(const rtss_stats *before)
{
    rtss_stats after = sample(source);
    CHECK(memcmp(before, &after, sizeof after) == 0);
}

static void live_data_counts_at_major_gcs_only(void)
{
    begin(0);
    collect(1, 1, 100);
    collect(1, 1, 10);
    collect(0, 1, 1000);
    rtss_stats s = sample(source);
    CHECK(s.gcs == 3 && s.major_gcs == 2 && s.allocated_bytes == 1110 && s.copied_bytes == 7770);
    CHECK(s.max_live_bytes == 200 && s.cumulative_live_bytes == 220 && s.major_live_bytes == 20);
    CHECK(s.max_large_objects_bytes == 300 && s.max_compact_bytes == 400);
    CHECK(s.max_slop_bytes == 500 && s.max_mem_in_use_bytes == 6000);
    CHECK(s.gc.number == 3 && s.gc.live_bytes == 2000 && s.runtime == RTSS_RUNTIME_NATIVE);
}

static void parallel_sums_count_parallel_gcs_only(void)
{
    begin(0);
    collect(0, 2, 1);
    collect(1, 1, 10);
    collect(1, 4, 100);
    rtss_stats s = sample(source);
    CHECK(s.par_copied_bytes == 707 && s.cumulative_par_max_copied_bytes == 808);
    CHECK(s.cumulative_par_balanced_copied_bytes == 909);
}

static void what_is_not_supplied_is_absent(void)
{
    begin(0);
    rtss_stats s = sample(source);
    CHECK(RTSS_HAS(&s, gcs) && s.gcs == 0 && s.gc.present == 0);

    rtss_gc_details gc = {.copied_bytes = 99};
    RTSS_GC_SET(&gc, allocated_bytes, 8);
    OK(rtss_record_gc(recorder, &gc));
    s = sample(source);
    CHECK(s.allocated_bytes == 8 && s.gc.copied_bytes == 0);
    for (size_t i = 0; rtss_field_at(i); i++) {
        const rtss_field *field = rtss_field_at(i);
        uint64_t value;
        if (field->offset > RTSS_OFFSET(gcs) && rtss_peek(&s, sizeof s, field, &value) == RTSS_OK)
            CHECK(strstr(field->name, "allocated_bytes") || strcmp(field->name, "gc.number") == 0);
    }
}

static void a_total_with_a_gap_stays_absent(void)
{
    begin(0);
    collect(1, 1, 10);
    rtss_gc_details gc = {0};
    RTSS_GC_SET(&gc, major, 1);
    OK(rtss_record_gc(recorder, &gc));
    rtss_stats s = sample(source);
    CHECK(!RTSS_HAS(&s, major_live_bytes));
    collect(1, 1, 10);
    s = sample(source);
    CHECK(!RTSS_HAS(&s, allocated_bytes) && s.allocated_bytes == 0);
    CHECK(!RTSS_HAS(&s, max_live_bytes) && !RTSS_HAS(&s, cumulative_live_bytes));
    CHECK(s.major_gcs == 3 && s.major_live_bytes == 20);
}

static void counts_start_from_the_prior_gcs(void)
{
    rtss_recorder_options options = RTSS_RECORDER_OPTIONS_INIT;
    options.prior_gcs = 5;
    options.prior_major_gcs = 6;
    REFUSED(rtss_recorder_create("test", &options, &recorder, NULL));
    options.prior_gcs = 5000;
    OK(rtss_recorder_create("test", &options, &recorder, NULL));
    source = open_own(NULL);
    rtss_gc_details gc;
    CHECK(rtss_read_gc(source, &gc, NULL, NULL) == RTSS_ERR_ABSENT);
    collect(1, 1, 1);
    rtss_stats s = sample(source);
    CHECK(s.gcs == 5001 && s.major_gcs == 7);
    uint64_t missed;
    OK(rtss_read_gc(source, &gc, &missed, NULL));
    CHECK(gc.number == 5001 && missed == 5000);
}

static void init_mutator_and_gc_add_up_to_the_total(void)
{
    begin(RTSS_RECORDER_TIMING);
    pass(1000, 500);
    OK(rtss_record_init_done(recorder, -1, -1));
    for (int i = 0; i < 2; i++) {
        pass(100, 70);
        collect_by_the_clocks();
    }
    rtss_stats s = sample(source);
    CHECK(s.gc.sync_elapsed_ns == 3 && s.gc.elapsed_ns == 10 && s.gc.cpu_ns == 20);
    CHECK(s.init_elapsed_ns == 1000 && s.mutator_elapsed_ns == 206 && s.gc_elapsed_ns == 20);
    CHECK(s.init_cpu_ns == 500 && s.mutator_cpu_ns == 142 && s.gc_cpu_ns == 40);
    CHECK(s.elapsed_ns == 1226 && s.cpu_ns == 682 && s.gc.end_ns == 1226);
    CHECK(s.gc_sync_elapsed_ns == 6 && s.times_at == RTSS_TIMES_AT_LAST_GC);

    pass(50, 5);
    OK(rtss_record_update(recorder, 4096));
    s = sample(source);
    CHECK(s.mutator_elapsed_ns == 256 && s.elapsed_ns == 1276 && s.gc_elapsed_ns == 20);
    CHECK(s.mutator_cpu_ns == 147 && s.cpu_ns == 687 && s.gc_cpu_ns == 40);
    CHECK(s.nursery_free_bytes == 4096 && s.times_at == RTSS_TIMES_AT_SAMPLE);
}

/* Updates in mid-GC, and times of the caller's that the clocks contradict. */
static void times_add_up_and_never_fall_in_any_order_of_calls(void)
{
    begin(RTSS_RECORDER_TIMING);
    OK(rtss_record_init_done(recorder, 40, 90));
    collect_by_the_clocks();
    rtss_stats before = sample(source);
    uint32_t random = 1;
    for (int i = 0; i < 3000; i++) {
        random = random * 1664525 + 1013904223;
        pass(random >> 8 & 63, random >> 14 & 63);
        rtss_gc_details gc = {0};
        uint32_t call = random >> 29;
        if (call >= 6) {
            RTSS_GC_SET(&gc, cpu_ns, random >> 20 & 255);
            RTSS_GC_SET(&gc, elapsed_ns, random >> 21 & 255);
        }
        if (call < 2)
            rtss_record_gc_start(recorder);
        else if (call < 4)
            OK(rtss_record_update(recorder, -1));
        else if (call < 7)
            rtss_record_gc_end(recorder, &gc);
        else
            rtss_record_gc(recorder, &gc);

        rtss_source *fresh = open_own(NULL); /* One that has no earlier sample to lean on. */
        rtss_stats s = sample(fresh);
        rtss_close(fresh);
        CHECK(s.init_cpu_ns + s.mutator_cpu_ns + s.gc_cpu_ns == s.cpu_ns);
        CHECK(s.init_elapsed_ns + s.mutator_elapsed_ns + s.gc_elapsed_ns == s.elapsed_ns);
        s = sample(source);
        CHECK(s.init_cpu_ns + s.mutator_cpu_ns + s.gc_cpu_ns == s.cpu_ns);
        CHECK(s.init_elapsed_ns + s.mutator_elapsed_ns + s.gc_elapsed_ns == s.elapsed_ns);
        CHECK(s.mutator_cpu_ns >= before.mutator_cpu_ns && s.cpu_ns >= before.cpu_ns);
        CHECK(s.mutator_elapsed_ns >= before.mutator_elapsed_ns);
        before = s;
    }
}

static void the_callers_times_need_no_clock(void)
{
    begin(RTSS_RECORDER_TIMING);
    clock_reads = 0;
    record_series(recorder, 1, 3);
    CHECK(clock_reads == 0);
    rtss_stats s = sample(source);
    CHECK(s.gc_elapsed_ns == 6 && s.elapsed_ns == 3000 && !RTSS_HAS(&s, gc_cpu_ns));

    int enabled = 0;
    OK(rtss_timing_enabled(source, &enabled, NULL));
    CHECK(enabled == 1 && rtss_recorder_flags(recorder) == RTSS_RECORDER_TIMING);
}

static void timing_off_reads_no_clock_and_keeps_no_time(void)
{
    recorder = create("test", 0);
    OK(rtss_record_init_done(recorder, -1, -1));
    record_series(recorder, 1, 1);
    OK(rtss_record_update(recorder, 64));
    OK(rtss_record_set(recorder, RTSS_OFFSET(gc_user_ns), 5));
    rtss_gc_details gc = nth_gc(2);
    OK(rtss_record_gc_start(recorder));
    OK(rtss_record_gc_synced(recorder));
    OK(rtss_record_gc_end(recorder, &gc));
    CHECK(clock_reads == 0);

    source = open_own(NULL);
    rtss_stats s = sample(source);
    CHECK(clock_reads > 0); /* For sampled_ns, which shows that the count works. */
    CHECK(s.gcs == 2 && s.allocated_bytes == 6 && s.nursery_free_bytes == 64);
    for (size_t i = 0; rtss_field_at(i); i++) {
        const rtss_field *field = rtss_field_at(i);
        uint64_t value;
        if (field->unit == RTSS_UNIT_NS && field->offset > RTSS_OFFSET(gcs))
            CHECK(rtss_peek(&s, sizeof s, field, &value) == RTSS_ERR_ABSENT);
    }
    int enabled = 1;
    OK(rtss_timing_enabled(source, &enabled, NULL));
    CHECK(enabled == 0 && rtss_recorder_flags(recorder) == 0);
}

static void read_in_callback(const rtss_gc_details *gc, void *calls)
{
    rtss_stats s = sample(source);
    CHECK(s.gcs == ++*(uint64_t *)calls && memcmp(&s.gc, gc, sizeof *gc) == 0);
    check_sample_is_whole(&s);
    OK(rtss_record_add(recorder, RTSS_USER_COUNTER(0), 1));
    REFUSED(rtss_record_gc(recorder, gc));
}

static void the_callback_can_read_the_gc_it_is_told_of(void)
{
    uint64_t calls = 0;
    rtss_recorder_options options = RTSS_RECORDER_OPTIONS_INIT;
    options.flags = RTSS_RECORDER_TIMING;
    options.callback = read_in_callback;
    options.context = &calls;
    OK(rtss_recorder_create("test", &options, &recorder, NULL));
    source = open_own(NULL);
    record_series(recorder, 1, 3);
    CHECK(calls == 3);
}

static void calls_out_of_order_change_nothing(void)
{
    begin(RTSS_RECORDER_TIMING);
    collect_by_the_clocks();
    rtss_stats before = sample(source);
    rtss_gc_details gc = nth_gc(2);
    REFUSED(rtss_record_gc_end(recorder, &gc));
    REFUSED(rtss_record_gc_synced(recorder));
    REFUSED(rtss_record_init_done(recorder, 1, 1));
    check_unchanged(&before);

    OK(rtss_record_gc_start(recorder));
    OK(rtss_record_gc_synced(recorder));
    before = sample(source);
    REFUSED(rtss_record_gc_start(recorder));
    REFUSED(rtss_record_gc_synced(recorder));
    REFUSED(rtss_record_gc(recorder, &gc));
    check_unchanged(&before);
    OK(rtss_record_gc_end(recorder, &gc));
}

static void impossible_details_change_nothing(void)
{
    begin(RTSS_RECORDER_TIMING);
    rtss_stats before = sample(source);
    rtss_gc_details negative = nth_gc(1);
    negative.elapsed_ns = -1;
    rtss_gc_details too_major = nth_gc(1);
    too_major.major = 2;
    REFUSED(rtss_record_gc(recorder, &negative));
    REFUSED(rtss_record_gc(recorder, &too_major));
    REFUSED(rtss_record_gc(recorder, NULL));
    REFUSED(rtss_record_init_done(recorder, -2, 0));
    REFUSED(rtss_record_update(recorder, -2));
    check_unchanged(&before);

    OK(rtss_record_gc_start(recorder));
    REFUSED(rtss_record_gc_end(recorder, &negative));
    REFUSED(rtss_record_gc_end(recorder, NULL));
    OK(rtss_record_gc_end(recorder, &(rtss_gc_details){0}));
    CHECK(sample(source).gcs == 1);
}

static void check_settable(size_t offset)
{
    int64_t value = 1;
    CHECK(rtss_record_get(recorder, offset, &value) == RTSS_ERR_ABSENT && value == 0);
    OK(rtss_record_add(recorder, offset, 1));
    OK(rtss_record_set(recorder, offset, 2));
    OK(rtss_record_add(recorder, offset, 1));
    CHECK(rtss_record_get(recorder, offset, &value) == RTSS_OK && value == 3);
    rtss_stats s = sample(source);
    memcpy(&value, (char *)&s + offset, sizeof value);
    CHECK(rtss_has_(&s, offset) && value == 3);
}

static void each_settable_field_reaches_the_sample(void)
{
    begin(RTSS_RECORDER_TIMING);
    check_settable(RTSS_OFFSET(gc_user_ns));
    check_settable(RTSS_OFFSET(gc_system_ns));
    for (size_t offset = RTSS_OFFSET(heap_bytes); offset <= RTSS_USER_COUNTER(7); offset += 8)
        check_settable(offset);
}

static void other_fields_and_counter_indexes_are_refused(void)
{
    begin(RTSS_RECORDER_TIMING);
    rtss_stats before = sample(source);
    const size_t offsets[] = {
        RTSS_USER_COUNTER(8),
        RTSS_USER_COUNTER(-1),
        RTSS_OFFSET(gcs),
        RTSS_OFFSET(gc.live_bytes),
        RTSS_OFFSET(threads_total) + 1,
        RTSS_OFFSET(process_rss_bytes),
        sizeof(rtss_stats),
        SIZE_MAX - 7,
    };
    for (size_t i = 0; i < sizeof offsets / sizeof *offsets; i++) {
        int64_t value;
        REFUSED(rtss_record_set(recorder, offsets[i], 1));
        REFUSED(rtss_record_add(recorder, offsets[i], 1));
        REFUSED(rtss_record_get(recorder, offsets[i], &value));
    }
    check_unchanged(&before);
}

static void values_stay_in_their_ranges(void)
{
    begin(0);
    OK(rtss_record_set(recorder, RTSS_OFFSET(threads_total), 2));
    OK(rtss_record_add(recorder, RTSS_OFFSET(threads_total), -1));
    OK(rtss_record_set(recorder, RTSS_OFFSET(gc_percent), 100));
    OK(rtss_record_set(recorder, RTSS_OFFSET(gc_state), RTSS_GC_STATE_OTHER));
    OK(rtss_record_set(recorder, RTSS_OFFSET(share_passes), 5));
    OK(rtss_record_set(recorder, RTSS_OFFSET(code_bytes), INT64_MAX));
    OK(rtss_record_add(recorder, RTSS_USER_COUNTER(7), -9));
    rtss_stats before = sample(source);
    CHECK(before.threads_total == 1 && before.user_counter_7 == -9);

    REFUSED(rtss_record_add(recorder, RTSS_OFFSET(threads_total), -2));
    REFUSED(rtss_record_add(recorder, RTSS_OFFSET(threads_running), -1));
    REFUSED(rtss_record_set(recorder, RTSS_OFFSET(stack_bytes), -1));
    REFUSED(rtss_record_add(recorder, RTSS_OFFSET(code_bytes), 1));
    REFUSED(rtss_record_set(recorder, RTSS_OFFSET(gc_percent), 101));
    REFUSED(rtss_record_add(recorder, RTSS_OFFSET(gc_percent), 1));
    REFUSED(rtss_record_set(recorder, RTSS_OFFSET(gc_state), RTSS_GC_STATE_STOPPING + 1));
    REFUSED(rtss_record_set(recorder, RTSS_OFFSET(share_passes), 4));
    REFUSED(rtss_record_add(recorder, RTSS_OFFSET(share_passes), -1));
    check_unchanged(&before);
}

static void check_next_gcs(uint64_t first, uint64_t last, uint64_t missed)
{
    uint64_t number = first - 1 - missed;
    for (uint64_t expected = first; expected <= last; expected++)
        CHECK(next_whole_gc(source, &number) == RTSS_OK && number == expected);
    CHECK(next_whole_gc(source, &number) == RTSS_ERR_ABSENT);
}

static void the_ring_tells_exactly_how_many_were_missed(void)
{
    begin(RTSS_RECORDER_TIMING);
    check_next_gcs(1, 0, 0);
    uint64_t recorded = 0;
    const uint64_t excesses[] = {0, 1, 5000};
    for (size_t i = 0; i < sizeof excesses / sizeof *excesses; i++) {
        uint64_t last = recorded + excesses[i] + RING_SIZE;
        record_series(recorder, recorded + 1, last);
        check_next_gcs(last - RING_SIZE + 1, last, excesses[i]);
        recorded = last;
    }
}

static void recorders_are_told_apart_by_name(void)
{
    rtss_recorder *first = create("zebra", 0);
    rtss_recorder_options options = RTSS_RECORDER_OPTIONS_INIT;
    options.version = "1.2-rc+3";
    REFUSED(rtss_recorder_create("zebra", &options, &recorder, NULL));
    OK(rtss_recorder_create("ant", &options, &recorder, NULL));
    record_series(first, 1, 2);
    record_series(recorder, 1, 5);

    source = open_own("ant");
    CHECK(sample(source).gcs == 5 && strcmp(rtss_runtime_version(source), "ant 1.2-rc+3") == 0);
    rtss_close(source);
    source = open_own(NULL);
    CHECK(sample(source).gcs == 2 && strcmp(rtss_runtime_version(source), "zebra") == 0);
    rtss_recorder_destroy(first);
}

static void bad_names_and_options_are_refused(void)
{
    const char *names[] = {
        "", "-a", "a b", "a\n", "a/b", "\xc3\xa9", "a2345678901234567890123456789012"};
    rtss_recorder_options options = RTSS_RECORDER_OPTIONS_INIT;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        rtss_error error = RTSS_ERROR_INIT;
        REFUSED(rtss_recorder_create(names[i], NULL, &recorder, &error));
        CHECK(recorder == NULL && strstr(error.message, "name"));
        options.version = names[i];
        REFUSED(rtss_recorder_create("test", &options, &recorder, NULL));
    }
    options.version = NULL;
    options.flags = 1U << 31;
    REFUSED(rtss_recorder_create("test", &options, &recorder, NULL));
    OK(rtss_recorder_create("a234567890123456789012345678901", NULL, &recorder, NULL));
}

static void with_no_runtime_the_error_says_what_to_do(void)
{
    rtss_error error = RTSS_ERROR_INIT;
    CHECK(rtss_open_self(NULL, &source, &error) == RTSS_ERR_NO_STATS && source == NULL);
    CHECK(strstr(error.message, "recorder") && strstr(error.message, "GHC"));

    recorder = create("test", 0);
    rtss_options options = RTSS_OPTIONS_INIT;
    options.recorder = "other";
    CHECK(rtss_open_self(&options, &source, &error) == RTSS_ERR_NO_STATS);
    CHECK(strstr(error.message, "other") != NULL);
}

static void sources_outlive_their_recorder(void)
{
    begin(RTSS_RECORDER_TIMING);
    record_series(recorder, 1, 1);
    rtss_recorder_destroy(recorder);
    recorder = create("test", 0); /* The name is free again, and means another recorder. */

    rtss_stats s = RTSS_STATS_INIT;
    CHECK(rtss_read(source, &s, NULL) == RTSS_ERR_NO_PROCESS);
    uint64_t last = 0;
    OK(next_whole_gc(source, &last));
    CHECK(next_whole_gc(source, &last) == RTSS_ERR_NO_PROCESS);
    CHECK(strcmp(rtss_runtime_version(source), "test") == 0);
}

static void export_keeps_the_statistics_and_the_open_sources(void)
{
    begin(RTSS_RECORDER_TIMING);
    record_series(recorder, 1, 2);
    OK(rtss_record_set(recorder, RTSS_USER_COUNTER(0), 7));
    OK(rtss_recorder_export(recorder, NULL));
    OK(rtss_recorder_export(recorder, NULL));
    CHECK(rtss_recorder_flags(recorder) == (RTSS_RECORDER_TIMING | RTSS_RECORDER_EXPORTED));
    record_series(recorder, 3, 3);
    rtss_stats s = sample(source);
    check_sample_is_whole(&s);
    CHECK(s.gcs == 3 && s.user_counter_0 == 7);
    check_next_gcs(1, 3, 0);
}

static void a_short_struct_is_not_overrun(void)
{
    begin(RTSS_RECORDER_TIMING);
    record_series(recorder, 1, 1);
    OK(rtss_record_set(recorder, RTSS_USER_COUNTER(7), 1));
    for (uint32_t size = 40; size <= sizeof(rtss_stats); size += 8) {
        rtss_stats s;
        memset(&s, 0xAA, sizeof s);
        s.size = size;
        OK(rtss_read(source, &s, NULL));
        CHECK(s.size == size && RTSS_HAS(&s, gcs) == (size > RTSS_OFFSET(gcs)));
        for (size_t word = size / 8; word < 256; word++)
            CHECK((s.present[word / 64] >> word % 64 & 1) == 0);
        for (size_t i = size; i < sizeof s; i++)
            CHECK(((unsigned char *)&s)[i] == 0xAA);
    }
}

static void null_is_refused_or_harmless(void)
{
    rtss_gc_details gc = {0};
    int64_t value;
    REFUSED(rtss_recorder_create(NULL, NULL, &recorder, NULL));
    REFUSED(rtss_recorder_create("test", NULL, NULL, NULL));
    REFUSED(rtss_recorder_export(NULL, NULL));
    REFUSED(rtss_record_init_done(NULL, 0, 0));
    REFUSED(rtss_record_gc(NULL, &gc));
    REFUSED(rtss_record_gc_start(NULL));
    REFUSED(rtss_record_gc_synced(NULL));
    REFUSED(rtss_record_gc_end(NULL, &gc));
    REFUSED(rtss_record_set(NULL, RTSS_USER_COUNTER(0), 1));
    REFUSED(rtss_record_add(NULL, RTSS_USER_COUNTER(0), 1));
    REFUSED(rtss_record_get(NULL, RTSS_USER_COUNTER(0), &value));
    REFUSED(rtss_record_update(NULL, 0));
    REFUSED(rtss_open_self(NULL, NULL, NULL));
    CHECK(rtss_recorder_flags(NULL) == 0);
    rtss_recorder_destroy(NULL);

    begin(0);
    REFUSED(rtss_record_get(recorder, RTSS_USER_COUNTER(0), NULL));
    REFUSED(rtss_read_gc(NULL, &gc, NULL, NULL));
    REFUSED(rtss_read_gc(source, NULL, NULL, NULL));
    REFUSED(rtss_timing_enabled(source, NULL, NULL));
}

int main(int argc, char **argv)
{
    static const test_case cases[] = {
        TEST_CASE(live_data_counts_at_major_gcs_only),
        TEST_CASE(parallel_sums_count_parallel_gcs_only),
        TEST_CASE(what_is_not_supplied_is_absent),
        TEST_CASE(a_total_with_a_gap_stays_absent),
        TEST_CASE(counts_start_from_the_prior_gcs),
        TEST_CASE(init_mutator_and_gc_add_up_to_the_total),
        TEST_CASE(times_add_up_and_never_fall_in_any_order_of_calls),
        TEST_CASE(the_callers_times_need_no_clock),
        TEST_CASE(timing_off_reads_no_clock_and_keeps_no_time),
        TEST_CASE(the_callback_can_read_the_gc_it_is_told_of),
        TEST_CASE(calls_out_of_order_change_nothing),
        TEST_CASE(impossible_details_change_nothing),
        TEST_CASE(each_settable_field_reaches_the_sample),
        TEST_CASE(other_fields_and_counter_indexes_are_refused),
        TEST_CASE(values_stay_in_their_ranges),
        TEST_CASE(the_ring_tells_exactly_how_many_were_missed),
        TEST_CASE(recorders_are_told_apart_by_name),
        TEST_CASE(bad_names_and_options_are_refused),
        TEST_CASE(with_no_runtime_the_error_says_what_to_do),
        TEST_CASE(sources_outlive_their_recorder),
        TEST_CASE(export_keeps_the_statistics_and_the_open_sources),
        TEST_CASE(a_short_struct_is_not_overrun),
        TEST_CASE(null_is_refused_or_harmless),
    };
    int status = run_case(cases, sizeof cases, argc, argv);
    rtss_close(source);
    rtss_recorder_destroy(recorder);
    return status;
}
