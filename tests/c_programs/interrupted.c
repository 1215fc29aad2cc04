/* SPDX-License-Identifier: BSD-3-Clause */
/* Writers and readers that are interrupted half-way, which single-stepping makes certain. */
#include <sys/ptrace.h>

#include "children.h"
#include "recording.h"

#define FULL (RING_SIZE + 10)
#define VICTIMS 12
#define LAP 8 /* After this many GCs the writer reuses its place for the totals. */

static void write_when_stepped(void)
{
    rtss_recorder *recorder = create_exported("test");
    record_series(recorder, 1, FULL);
    CHECK(ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0);
    raise(SIGSTOP);
    record_series(recorder, FULL + 1, UINT64_MAX);
}

static void step(pid_t child)
{
    CHECK(ptrace(PTRACE_SINGLESTEP, child, NULL, NULL) == 0 && WIFSTOPPED(status_of(child)));
}

/* How many instructions it takes to record two GCs. `visit` runs after each. */
static long step_through_two_gcs(void (*visit)(pid_t))
{
    pid_t child = stopped_child(write_when_stepped);
    rtss_source *progress = open_process(child);
    long steps = 0;
    for (; sample(progress).gcs < FULL + 2; steps++) {
        step(child);
        if (visit)
            visit(child);
    }
    rtss_close(progress);
    end(child);
    return steps;
}

/* A new source starts with the oldest GC, which is the one being overwritten. */
static void read_afresh(pid_t child)
{
    rtss_source *fresh = open_process(child);
    rtss_stats stats = sample(fresh);
    check_sample_is_whole(&stats);
    uint64_t last = 0;
    OK(next_whole_gc(fresh, &last));
    CHECK(last <= stats.gcs - RING_SIZE + 2);
    rtss_close(fresh);
}

static void a_writer_stopped_at_any_instruction_is_read_whole(void)
{
    CHECK(step_through_two_gcs(read_afresh) > 100);
}

static void a_writer_killed_in_mid_update_leaves_whole_gcs(void)
{
    long steps = step_through_two_gcs(NULL);
    pid_t children[VICTIMS];
    rtss_source *sources[VICTIMS];
    for (long i = 0; i < VICTIMS; i++) {
        children[i] = stopped_child(write_when_stepped);
        sources[i] = open_process(children[i]);
        for (long left = steps / 2 * (i + 1) / VICTIMS; left > 0; left--)
            step(children[i]);
        end(children[i]);
        rtss_stats stats = RTSS_STATS_INIT;
        if (rtss_read(sources[i], &stats, NULL) == RTSS_OK)
            check_sample_is_whole(&stats);
    }
    usleep(NOTICE_US);
    for (long i = 0; i < VICTIMS; i++) {
        uint64_t last = 0;
        int given = 0;
        while (next_whole_gc(sources[i], &last) == RTSS_OK)
            given++;
        CHECK(given >= RING_SIZE - 1 && last >= FULL);
        CHECK(next_whole_gc(sources[i], &last) == RTSS_ERR_NO_PROCESS);
        rtss_close(sources[i]);
    }
}

static void write_in_laps(void)
{
    rtss_recorder *recorder = create_exported("test");
    record_series(recorder, 1, LAP);
    CHECK(ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0);
    for (uint64_t n = LAP;; n += LAP) {
        raise(SIGSTOP);
        record_series(recorder, n + 1, n + LAP - 1);
        raise(SIGSTOP);
        record_series(recorder, n + LAP, n + LAP);
    }
}

static pid_t lapping_writer;

static void read_when_stepped(void)
{
    rtss_source *source = open_process(lapping_writer);
    CHECK(ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0);
    for (;;) {
        raise(SIGSTOP);
        rtss_stats stats = sample(source);
        check_sample_is_whole(&stats);
    }
}

/* Resume a traced child. True if it has reached its next raise(SIGSTOP). */
static int resume(pid_t child, enum __ptrace_request how)
{
    CHECK(ptrace(how, child, NULL, NULL) == 0);
    int status = status_of(child);
    CHECK(WIFSTOPPED(status));
    return WSTOPSIG(status) == SIGSTOP;
}

static int ends_within(pid_t child, long steps)
{
    while (steps-- > 0)
        if (resume(child, PTRACE_SINGLESTEP))
            return 1;
    return 0;
}

static void a_reader_that_the_writer_laps_starts_again(void)
{
    pid_t writer = lapping_writer = stopped_child(write_in_laps);
    pid_t reader = stopped_child(read_when_stepped);
    for (long read = 100; read < 900; read += 150) {
        int wrote_all = 0;
        for (long written = 0; !wrote_all; written += 70) {
            int read_all = ends_within(reader, read);
            CHECK(resume(writer, PTRACE_CONT));
            wrote_all = ends_within(writer, written);
            CHECK(read_all || resume(reader, PTRACE_CONT));
            CHECK(wrote_all || resume(writer, PTRACE_CONT));
        }
    }
    end(reader);
    end(writer);
}

int main(int argc, char **argv)
{
    static const test_case cases[] = {
        TEST_CASE(a_writer_stopped_at_any_instruction_is_read_whole),
        TEST_CASE(a_writer_killed_in_mid_update_leaves_whole_gcs),
        TEST_CASE(a_reader_that_the_writer_laps_starts_again),
    };
    return run_case(cases, sizeof cases, argc, argv);
}
