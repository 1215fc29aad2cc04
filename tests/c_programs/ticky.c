/* SPDX-License-Identifier: BSD-3-Clause */
/* Counting with ticky.h. Built plain, and with -DRTSS_TICKY_ATOMIC. */
#define RTSS_TICKY

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <rtsstats/record.h>
#include <rtsstats/ticky.h>

#include "check.h"

#define THREADS 8
#define FUNCTIONS 500
#define TICKS 100000

RTSS_TICKY_COUNTER(f, "f", 2, "Li");
RTSS_TICKY_COUNTER(g, "g", 0, "");

static rtss_ticky *own(void)
{
    rtss_ticky *ticky;
    CHECK(rtss_ticky_read_self(&ticky, NULL) == RTSS_OK);
    return ticky;
}

static uint64_t first_entries(void)
{
    rtss_ticky *ticky = own();
    uint64_t entries = rtss_ticky_counter_at(ticky, 0)->entries;
    rtss_ticky_free(ticky);
    return entries;
}

static void enter(void)
{
    RTSS_TICK_ENTER(f);
}

static void count_one_of_each(void)
{
    enter();
    RTSS_TICK_ALLOC(f, 24);
    RTSS_TICK_ALLOCD(f, 16);
    RTSS_TICK_ALLOC_TOP(8);
}

static void count_globals(void)
{
    RTSS_TICK("ALLOC_CON_ctr", 2);
    RTSS_TICK("ALLOC_CON_ctr", 3);
    RTSS_TICK("mine", 7);
    for (int value = 6; value < 12;)
        RTSS_TICK_HISTOGRAM("RET_NEW_hst", value++);
}

static void report(void)
{
    count_one_of_each();
    count_globals();
    rtss_ticky *ticky = own();
    CHECK(rtss_ticky_write_report(ticky, STDOUT_FILENO, NULL) == RTSS_OK);
    CHECK(rtss_ticky_write_report(ticky, -1, NULL) == RTSS_ERR_SYSTEM);
    rtss_ticky_free(ticky);
}

static void rest(void)
{
    printf("%d\n", getpid());
    CHECK(fflush(stdout) == 0 && getchar() == EOF);
}

/* Some counters are older than the export, and some younger. */
static void exported(void)
{
    count_one_of_each();
    rtss_recorder *recorder;
    CHECK(rtss_recorder_create("ticker", NULL, &recorder, NULL) == RTSS_OK);
    CHECK(rtss_recorder_export(recorder, NULL) == RTSS_OK);
    count_globals();
    rest();
}

static void unexported(void)
{
    count_one_of_each();
    count_globals();
    rest();
}

/* The parent comes to 2 entries, and the child to 4. */
static void forked(void)
{
    enter();
    pid_t child = fork();
    CHECK(child >= 0);
    for (int i = 0; i < (child ? 1 : 3); i++)
        enter();
    CHECK(first_entries() == (child ? 2 : 4));
    rest();
    int status = 0;
    CHECK(!child || (wait(&status) == child && status == 0));
}

static void *race(void *barrier)
{
    pthread_barrier_wait(barrier);
    for (int i = 0; i < TICKS; i++)
        enter();
    pthread_barrier_wait(barrier);
    for (uint32_t i = 0; i < FUNCTIONS; i++)
        __atomic_fetch_add(rtss_ticky_register("h", i, NULL), 1, __ATOMIC_RELAXED);
    return NULL;
}

static void threads(void)
{
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, THREADS);
    pthread_t racers[THREADS];
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&racers[i], NULL, race, &barrier) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(racers[i], NULL);
    rtss_ticky *ticky = own();
    for (size_t i = 1; i <= FUNCTIONS; i++)
        CHECK(rtss_ticky_counter_at(ticky, i)->entries == THREADS);
    CHECK(!rtss_ticky_counter_at(ticky, FUNCTIONS + 1));
    rtss_ticky_free(ticky);
    printf("%g\n", (double)first_entries() / THREADS / TICKS);
}

static void three_samples(void)
{
    enter();
    RTSS_TICK_ALLOC(f, 8);
    rtss_ticky *first = own();
    RTSS_TICK_ENTER(g);
    rtss_ticky *second = own();
    RTSS_TICK_ALLOC(f, 32);
    rtss_ticky *steps[] = {NULL, first, second, own(), NULL};
    CHECK(rtss_ticky_write_eventlog(second, first, STDOUT_FILENO, NULL) == RTSS_ERR_INVALID);
    for (int i = 0; i < 4; i++) {
        CHECK(rtss_ticky_write_eventlog(steps[i], steps[i + 1], STDOUT_FILENO, NULL) == RTSS_OK);
        rtss_ticky_free(steps[i]);
    }
}

static void bad_name(void)
{
    RTSS_TICK("not a name", 1);
    rtss_ticky *ticky;
    CHECK(rtss_ticky_read_self(&ticky, NULL) == RTSS_ERR_BAD_DATA && !ticky);
}

int main(int argc, char **argv)
{
    static const test_case cases[] = {
        TEST_CASE(report),  TEST_CASE(exported),      TEST_CASE(unexported), TEST_CASE(forked),
        TEST_CASE(threads), TEST_CASE(three_samples), TEST_CASE(bad_name),
    };
    return run_case(cases, sizeof cases, argc, argv);
}
