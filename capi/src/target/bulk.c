/* SPDX-License-Identifier: BSD-3-Clause */
#include "target/bulk.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>

#include "linux/memory.h"

#define RANGES_PER_TURN 16
#define MAX_HELPERS 3
#define BYTES_PER_HELPER (8 * RTSSI_MIB)

typedef struct job {
    pid_t pid;
    const rtssi_range *ranges;
    size_t count;
    atomic_size_t next;
} job;

typedef struct turn {
    const rtssi_range *ranges;
    size_t count; /* 0 when the job is done. */
} turn;

/* A helper leaves the target's state alone. It ends at a turn that fails, which we then take. */
typedef struct helper {
    job *job;
    pthread_t thread;
    turn left;
} helper;

static turn take_turn(job *j)
{
    size_t first = atomic_fetch_add(&j->next, RANGES_PER_TURN);
    return first < j->count
               ? (turn){j->ranges + first, RTSSI_MIN(j->count - first, RANGES_PER_TURN)}
               : (turn){0};
}

static void *help(void *context)
{
    helper *h = context;
    do
        h->left = take_turn(h->job);
    while (h->left.count > 0 &&
           rtssi_memory_gather_from(h->job->pid, h->left.ranges, h->left.count) == h->left.count);
    return NULL;
}

/* Each starts on another core than ours, where the kernel would often queue a new thread. */
static size_t start_helpers(job *j, helper *helpers)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < j->count; i++)
        bytes += j->ranges[i].length;
    cpu_set_t others;
    pthread_attr_t attributes;
    int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof others, &others) != 0 ||
        pthread_attr_init(&attributes) != 0)
        return 0;
    CPU_CLR((size_t)own, &others);
    uint64_t wanted =
        RTSSI_MIN(bytes / BYTES_PER_HELPER, (uint64_t)RTSSI_MIN(CPU_COUNT(&others), MAX_HELPERS));
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    size_t count = 0;
    for (; count < wanted; count++) {
        helpers[count] = (helper){.job = j};
        if (pthread_create(&helpers[count].thread, &attributes, help, &helpers[count]) != 0)
            break;
        pthread_setaffinity_np(helpers[count].thread, sizeof others, &others);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return count;
}

rtss_status rtssi_read_bulk(rtssi_target *target, const rtssi_range *ranges, size_t count,
                            const rtssi_stop *stop, const volatile int *cancel, rtss_error *error)
{
    const rtssi_identity *identity = rtssi_target_identity(target);
    job j = {.pid = identity->pid, .ranges = ranges, .count = count};
    helper helpers[MAX_HELPERS];
    size_t helper_count = identity->is_running ? start_helpers(&j, helpers) : 0;
    rtss_status status = RTSS_OK;
    for (turn t; status == RTSS_OK && (t = take_turn(&j)).count > 0;) {
        status = cancel && __atomic_load_n(cancel, __ATOMIC_RELAXED)
                     ? RTSS_ERR_ABSENT
                     : rtssi_stop_check(stop, error);
        if (status == RTSS_OK)
            status = rtssi_target_read(target, t.ranges, t.count, error);
    }
    atomic_store(&j.next, count);
    for (helper *h = helpers; h < helpers + helper_count; h++) {
        pthread_join(h->thread, NULL);
        if (status == RTSS_OK && h->left.count > 0)
            status = rtssi_target_read(target, h->left.ranges, h->left.count, error);
    }
    return status;
}
