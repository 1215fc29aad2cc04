/* SPDX-License-Identifier: BSD-3-Clause */
/* A recorder and other processes: forks, writers that end, and exports that fail. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "children.h"
#include "recording.h"

static rtss_recorder *recorder;
static rtss_source *source;

static void check_count(rtss_source *from, uint64_t gcs)
{
    rtss_stats stats = sample(from);
    check_sample_is_whole(&stats);
    CHECK(stats.gcs == gcs);
}

/* Writers that end */

static void export_and_stop(void)
{
    recorder = create_exported("test");
    record_series(recorder, 1, 2);
    raise(SIGSTOP);
}

/* The pause is the promise under test. A slow machine only makes it longer. */
static void check_gone_in_time(void)
{
    usleep(NOTICE_US);
    rtss_stats stats = RTSS_STATS_INIT;
    CHECK(rtss_read(source, &stats, NULL) == RTSS_ERR_NO_PROCESS);
}

static void death_is_noticed_within_100_ms_even_unreaped(void)
{
    pid_t child = stopped_child(export_and_stop);
    source = open_process(child);
    check_count(source, 2);
    siginfo_t info;
    CHECK(kill(child, SIGKILL) == 0 && waitid(P_PID, (id_t)child, &info, WEXITED | WNOWAIT) == 0);
    check_gone_in_time();
}

static void export_and_exec(void)
{
    export_and_stop();
    execlp("sh", "sh", "-c", "kill -STOP $$", NULL);
}

static void export_and_destroy(void)
{
    export_and_stop();
    rtss_recorder_destroy(recorder);
    raise(SIGSTOP);
}

static void check_ended_by(void (*body)(void))
{
    pid_t child = stopped_child(body);
    source = open_process(child);
    check_count(source, 2);
    CHECK(kill(child, SIGCONT) == 0 && WIFSTOPPED(status_of(child)));
    check_gone_in_time();
    rtss_source *again;
    CHECK(rtss_open_pid(child, NULL, &again, NULL) == RTSS_ERR_NO_STATS);
    finish(child);
}

static void an_exec_ends_the_recorder(void)
{
    check_ended_by(export_and_exec);
}

static void destroying_ends_the_export(void)
{
    check_ended_by(export_and_destroy);
}

/* Forks */

static void begin_parent(void)
{
    recorder = create_exported("test");
    record_series(recorder, 1, 2);
    source = open_own(NULL);
}

static void check_parent_is_untouched(void)
{
    rtss_source *outside = open_process(getpid());
    check_count(outside, 2);
    rtss_stats stats = sample(outside);
    CHECK(!RTSS_HAS(&stats, user_counter_0) && !RTSS_HAS(&stats, nursery_free_bytes));
    rtss_close(outside);
}

static void record_as_child(void)
{
    record_series(recorder, 3, 5);
    OK(rtss_record_add(recorder, RTSS_USER_COUNTER(0), 1));
    check_count(source, 5);
    CHECK(sample(source).pid == (uint64_t)getpid());
    raise(SIGSTOP);
    rtss_recorder_destroy(recorder);
}

static void a_forked_child_carries_on_in_its_own_segment(void)
{
    begin_parent();
    pid_t child = stopped_child(record_as_child);
    check_parent_is_untouched();
    record_series(recorder, 3, 9);
    rtss_source *of_child = open_process(child);
    check_count(of_child, 5);
    rtss_close(of_child);
    finish(child);
    check_count(source, 9);
}

static void a_child_of_a_private_recorder_stays_private(void)
{
    recorder = create("test", RTSS_RECORDER_TIMING);
    record_series(recorder, 1, 2);
    source = open_own(NULL);
    pid_t child = stopped_child(record_as_child);
    rtss_source *of_child;
    CHECK(rtss_open_pid(child, NULL, &of_child, NULL) == RTSS_ERR_NO_STATS);
    finish(child);
    check_count(source, 2);
}

static void a_child_starts_from_the_moment_of_the_fork(void)
{
    begin_parent();
    for (uint64_t gcs = 2; gcs < 20000; gcs += 2000) {
        pid_t child = fork();
        if (child == 0) {
            record_series(recorder, gcs + 1, gcs + 1);
            check_count(source, gcs + 1);
            _exit(0);
        }
        record_series(recorder, gcs + 1, gcs + 2000);
        CHECK(status_of(child) == 0);
    }
}

static void a_fork_without_handlers_cannot_write(void)
{
    begin_parent();
    pid_t child = _Fork();
    if (child == 0) {
        rtss_gc_details gc = nth_gc(3);
        REFUSED(rtss_record_gc(recorder, &gc));
        REFUSED(rtss_record_gc_start(recorder));
        REFUSED(rtss_record_set(recorder, RTSS_USER_COUNTER(0), 1));
        REFUSED(rtss_record_add(recorder, RTSS_USER_COUNTER(0), 1));
        REFUSED(rtss_record_update(recorder, 1));
        raise(SIGSTOP);
        rtss_recorder_destroy(recorder);
        _exit(0);
    }
    CHECK(WIFSTOPPED(status_of(child)));
    rtss_source *of_child; /* It has inherited the descriptor, but the figures are not its own. */
    CHECK(rtss_open_pid(child, NULL, &of_child, NULL) == RTSS_ERR_NO_STATS);
    finish(child);
    check_parent_is_untouched();
}

/* Exports that fail, or that nobody asked for */

static void deny_memfd(void)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_memfd_create, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {.len = sizeof rules / sizeof *rules, .filter = rules};
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0);
    CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
}

static void check_export_fails_and_recording_goes_on(void)
{
    record_series(recorder, 1, 1);
    rtss_error error = RTSS_ERROR_INIT;
    CHECK(rtss_recorder_export(recorder, &error) == RTSS_ERR_SYSTEM);
    CHECK(strstr(error.message, "export") && rtss_recorder_flags(recorder) == RTSS_RECORDER_TIMING);
    record_series(recorder, 2, 2);
    check_count(source, 2);
}

static void check_export_waits_for_the_limit(int resource)
{
    recorder = create("test", RTSS_RECORDER_TIMING);
    source = open_own(NULL);
    struct rlimit usual;
    CHECK(getrlimit(resource, &usual) == 0);
    CHECK(setrlimit(resource, &(struct rlimit){3, usual.rlim_max}) == 0);
    check_export_fails_and_recording_goes_on();
    CHECK(setrlimit(resource, &usual) == 0);
    OK(rtss_recorder_export(recorder, NULL));
    check_parent_is_untouched();
}

static void export_fails_without_a_free_descriptor(void)
{
    check_export_waits_for_the_limit(RLIMIT_NOFILE);
}

static void export_fails_under_a_file_size_limit_with_no_signal(void)
{
    check_export_waits_for_the_limit(RLIMIT_FSIZE);
}

static void a_sandbox_that_denies_export_does_not_stop_creation(void)
{
    deny_memfd();
    CHECK(setenv("RTSSTATS_EXPORT", "1", 1) == 0);
    recorder = create("test", RTSS_RECORDER_TIMING);
    source = open_own(NULL);
    check_export_fails_and_recording_goes_on();
}

static void a_child_that_cannot_export_records_in_private(void)
{
    begin_parent();
    deny_memfd();
    finish(stopped_child(record_as_child));
    check_parent_is_untouched();
}

static void export_is_off_until_the_environment_asks(void)
{
    recorder = create("private", 0);
    rtss_error error = RTSS_ERROR_INIT;
    CHECK(rtss_open_pid(getpid(), NULL, &source, &error) == RTSS_ERR_NO_STATS);
    CHECK(strstr(error.message, "RTSSTATS_EXPORT=1") != NULL);
    rtss_recorder_destroy(recorder);

    CHECK(setenv("RTSSTATS_EXPORT", "0", 1) == 0);
    recorder = create("private", 0);
    CHECK(rtss_recorder_flags(recorder) == 0);
    rtss_recorder_destroy(recorder);

    CHECK(setenv("RTSSTATS_EXPORT", "1", 1) == 0);
    recorder = create("public", 0);
    source = open_process(getpid());
    CHECK(strcmp(rtss_runtime_version(source), "public") == 0);
}

static void the_first_recorder_is_the_oldest_not_the_first_exported(void)
{
    recorder = create("older", 0);
    rtss_recorder *newer = create_exported("newer");
    OK(rtss_recorder_export(recorder, NULL));
    source = open_process(getpid());
    CHECK(strcmp(rtss_runtime_version(source), "older") == 0);
    rtss_close(source);

    rtss_options options = RTSS_OPTIONS_INIT;
    options.recorder = "newer";
    OK(rtss_open_pid(getpid(), &options, &source, NULL));
    CHECK(strcmp(rtss_runtime_version(source), "newer") == 0);
    rtss_recorder_destroy(newer);
}

int main(int argc, char **argv)
{
    static const test_case cases[] = {
        TEST_CASE(death_is_noticed_within_100_ms_even_unreaped),
        TEST_CASE(an_exec_ends_the_recorder),
        TEST_CASE(destroying_ends_the_export),
        TEST_CASE(a_forked_child_carries_on_in_its_own_segment),
        TEST_CASE(a_child_of_a_private_recorder_stays_private),
        TEST_CASE(a_child_starts_from_the_moment_of_the_fork),
        TEST_CASE(a_fork_without_handlers_cannot_write),
        TEST_CASE(export_fails_without_a_free_descriptor),
        TEST_CASE(export_fails_under_a_file_size_limit_with_no_signal),
        TEST_CASE(a_sandbox_that_denies_export_does_not_stop_creation),
        TEST_CASE(a_child_that_cannot_export_records_in_private),
        TEST_CASE(export_is_off_until_the_environment_asks),
        TEST_CASE(the_first_recorder_is_the_oldest_not_the_first_exported),
    };
    int status = run_case(cases, sizeof cases, argc, argv);
    rtss_close(source);
    rtss_recorder_destroy(recorder);
    return status;
}
