/* SPDX-License-Identifier: BSD-3-Clause */
#include "linux/fork.h"

#include <pthread.h>
#include <stddef.h>

unsigned rtssi_fork_count;
static bool counting;

static void count(void)
{
    rtssi_fork_count++;
}

static void start(void)
{
    counting = pthread_atfork(NULL, NULL, count) == 0;
}

bool rtssi_count_forks(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return counting;
}
