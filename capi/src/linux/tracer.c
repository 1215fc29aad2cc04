/* SPDX-License-Identifier: BSD-3-Clause */
#include "linux/tracer.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "linux/procfs.h"

#define JOB_STACK_SIZE ((size_t)256 * 1024)
#define POLL_NS (20 * RTSSI_US)
#define SIGNAL_WAIT_NS (20 * RTSSI_MS)

static int run_in_process(void *context)
{
    rtssi_tracer *tracer = context;
    setsid(); /* Out of reach of what is sent to our whole group. */
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    pthread_sigmask(SIG_UNBLOCK, &alarm, NULL);
    tracer->was_refused = !tracer->job(tracer, tracer->context);
    return 0;
}

/* The process borrows this thread's stack and errno. CLONE_VFORK holds the thread meanwhile. */
static void *run_in_thread(void *context)
{
    rtssi_tracer *tracer = context;
    _Alignas(16) char stack[JOB_STACK_SIZE];
    pid_t process = clone(run_in_process, stack + sizeof stack,
                          CLONE_VM | CLONE_VFORK | CLONE_FILES | CLONE_FS, tracer);
    if (process > 0)
        waitpid(process, NULL, __WALL);
    if (process < 0 || tracer->was_refused) {
        tracer->is_thread = true;
        tracer->was_refused = !tracer->job(tracer, tracer->context);
    }
    tracer->has_ended = true;
    return NULL;
}

rtss_status rtssi_tracer_start(rtssi_tracer *tracer, rtssi_tracer_job *job, void *context,
                               rtss_error *error)
{
    *tracer = (rtssi_tracer){.job = job, .context = context, .owner = getpid()};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 4 * JOB_STACK_SIZE);
    /* None of the caller's signal handlers may run there. */
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    int cause = pthread_create(&tracer->thread, &attributes, run_in_thread, tracer);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    pthread_attr_destroy(&attributes);
    if (cause == 0)
        return RTSS_OK;
    return RTSSI_FAIL_OS(error, RTSS_ERR_SYSTEM, cause,
                         "cannot start the thread that pauses a process: raise the limit on "
                         "processes, such as a container's pids.max");
}

void rtssi_tracer_dismiss(rtssi_tracer *tracer)
{
    tracer->is_dismissed = true;
    pthread_join(tracer->thread, NULL);
}

bool rtssi_tracer_is_wanted(const rtssi_tracer *tracer)
{
    return !tracer->is_dismissed && (tracer->is_thread || getppid() == tracer->owner);
}

bool rtssi_tracer_owner_is_stopped(const rtssi_tracer *tracer)
{
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/%d/status", tracer->owner);
    return strstr(rtssi_read_value(AT_FDCWD, path, "State:").text, "T (") != NULL;
}

/* A thread must not take SIGCHLD, which may be the caller's. */
void rtssi_tracer_await_stop(const rtssi_tracer *tracer)
{
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    struct timespec limit = rtssi_timespec(SIGNAL_WAIT_NS);
    if (tracer->is_thread)
        rtssi_nap(POLL_NS);
    else
        sigtimedwait(&child, NULL, &limit);
}

void rtssi_tracer_set_fuse(const rtssi_tracer *tracer, int64_t ns)
{
    struct timespec length = rtssi_timespec(ns);
    struct itimerval timer = {.it_value = {length.tv_sec, length.tv_nsec / RTSSI_US}};
    if (!tracer->is_thread)
        setitimer(ITIMER_REAL, &timer, NULL);
}
