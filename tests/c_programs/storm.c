/* SPDX-License-Identifier: BSD-3-Clause */

/*
 * storm READS: record at full speed while a thread and a process each take half of READS samples,
 * and as many single GCs. Any that is torn ends the program. It prints how many samples were new.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "recording.h"

static rtss_recorder *recorder;
static atomic_bool done;
static _Atomic int64_t raises;

static void *collect(void *unused)
{
    for (uint64_t n = 2; !atomic_load_explicit(&done, memory_order_relaxed); n++)
        record_series(recorder, n, n);
    return unused;
}

static void raise_and_lower(void)
{
    OK(rtss_record_add(recorder, RTSS_OFFSET(threads_running), 1));
    OK(rtss_record_add(recorder, RTSS_USER_COUNTER(0), 1));
    OK(rtss_record_add(recorder, RTSS_OFFSET(threads_running), -1));
}

static void read_storm(rtss_source *source, long reads, void (*between)(void))
{
    /* Go on until the writer has been seen at work, however the threads are scheduled. */
    long fresh = 0;
    uint64_t gcs = 0;
    uint64_t last = 0;
    for (long i = 0; i < reads || fresh < 20; i++) {
        rtss_stats stats = sample(source);
        check_sample_is_whole(&stats);
        CHECK(stats.gcs >= gcs && stats.threads_running <= 2);
        fresh += stats.gcs > gcs;
        gcs = stats.gcs;
        rtss_status status = next_whole_gc(source, &last);
        CHECK(status == RTSS_OK || status == RTSS_ERR_ABSENT);
        if (between)
            between();
    }
    printf("%ld\n", fresh);
    rtss_close(source);
}

static void count_a_raise(void)
{
    raise_and_lower();
    atomic_fetch_add_explicit(&raises, 1, memory_order_relaxed);
}

static void *count(void *unused)
{
    for (int i = 0; i < 200000; i++)
        count_a_raise();
    return unused;
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    long reads = strtol(argv[1], NULL, 10) / 2;
    recorder = create_exported("storm");
    record_series(recorder, 1, 1);
    pid_t reader = fork();
    if (reader == 0) {
        read_storm(open_process(getppid()), reads, NULL);
        return 0;
    }

    pthread_t collector;
    pthread_t counter;
    CHECK(pthread_create(&collector, NULL, collect, NULL) == 0);
    CHECK(pthread_create(&counter, NULL, count, NULL) == 0);
    read_storm(open_own(NULL), reads, count_a_raise);
    int status;
    CHECK(waitpid(reader, &status, 0) == reader && status == 0);
    done = 1;
    CHECK(pthread_join(collector, NULL) == 0 && pthread_join(counter, NULL) == 0);

    int64_t value;
    CHECK(rtss_record_get(recorder, RTSS_USER_COUNTER(0), &value) == RTSS_OK && value == raises);
    CHECK(rtss_record_get(recorder, RTSS_OFFSET(threads_running), &value) == RTSS_OK && value == 0);
    rtss_recorder_destroy(recorder);
    return 0;
}
