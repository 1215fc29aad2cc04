/* SPDX-License-Identifier: BSD-3-Clause */
/* Writers that are stopped or killed in mid-update, which single-stepping makes certain. */
#include <sys/ptrace.h>

#include "children.h"
#include "recording.h"

#define FULL (RING_SIZE + 10)
#define VICTIMS 12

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

int main(int argc, char **argv)
{
    static const test_case cases[] = {
        TEST_CASE(a_writer_stopped_at_any_instruction_is_read_whole),
        TEST_CASE(a_writer_killed_in_mid_update_leaves_whole_gcs),
    };
    return run_case(cases, sizeof cases, argc, argv);
}
