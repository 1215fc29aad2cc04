/* SPDX-License-Identifier: BSD-3-Clause */
#include "run/tracer.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "linux/constants.h"
#include "linux/pids.h"
#include "messages.h"
#include "startup.h"

#define OPTIONS                                                                                    \
    (PTRACE_O_TRACEEXIT | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |          \
     PTRACE_O_TRACECLONE | PTRACE_O_TRACESYSGOOD)
#define CANNOT_RUN 126
#define NOT_FOUND 127
/*
 * How long the rest of a job has to take its SIGTSTP, once the command has stopped. A tracee gets
 * no signal while its tracer is stopped, so GHC's handler for Ctrl-Z would otherwise run only after
 * `fg`, and then stop the program for good.
 */
#define SUSPEND_GRACE_NS (100 * RTSSI_MS)

static _Noreturn void exec_command(const tracer *t, char **argv, int start_pipe)
{
    /* SIGKILL cannot be passed on, so the kernel does that for us. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    char byte;
    if (read(start_pipe, &byte, 1) != 1)
        _exit(CANNOT_RUN);
    restore_process();
    signals_restore(&t->signals);
    execvp(argv[0], argv);
    int cause = errno;
    say("cannot run %s: %s", argv[0], strerror(cause));
    _exit(cause == ENOENT ? NOT_FOUND : CANNOT_RUN);
}

bool tracer_start(tracer *t, char **argv)
{
    *t = (tracer){0};
    signals_block(&t->signals);
    /* The child waits for a byte on this pipe, so that it is traced from its first instruction. */
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0 || (t->root = fork()) < 0)
        return false;
    if (t->root == 0) {
        close(ends[1]);
        exec_command(t, argv, ends[0]);
    }
    close(ends[0]);
    t->start_pipe = ends[1];
    if (ptrace(PTRACE_SEIZE, t->root, 0L, (long)OPTIONS) != 0)
        t->refusal = errno;
    return signals_start(&t->signals, t->root, argv);
}

void tracer_release(tracer *t)
{
    signals_flush(&t->signals);
    /* This fails only if the child has been killed, which tracer_next() will tell. */
    ssize_t written = write(t->start_pipe, "", 1);
    (void)written;
    close(t->start_pipe);
}

/* The command has stopped by this signal, or for 0 has been continued. */
static void note_job_state(tracer *t, int stop_signal)
{
    t->stop_signal = stop_signal;
    t->suspend_at_ns = stop_signal ? rtssi_clock(CLOCK_MONOTONIC) + SUSPEND_GRACE_NS : 0;
}

/* Either describe a stop and hold the thread, or let it go on as if it had not been traced. */
static bool take_stop(tracer *t, pid_t thread, int status, trace_event *event)
{
    int cause = status >> 16;
    int signal_number = WSTOPSIG(status);
    if (cause == PTRACE_EVENT_EXEC || cause == PTRACE_EVENT_CLONE || cause == PTRACE_EVENT_EXIT) {
        unsigned long message = 0;
        ptrace(PTRACE_GETEVENTMSG, thread, 0L, &message);
        pid_t pid = rtssi_pid_of_thread(thread);
        *event = (trace_event){TRACE_EXITING, pid, pid == thread, (int)message};
        if (cause != PTRACE_EVENT_EXIT)
            event->kind = cause == PTRACE_EVENT_EXEC ? TRACE_EXEC : TRACE_THREAD;
        t->held = thread;
        return true;
    }
    unsigned long child;
    if (t->tells_forks && cause == PTRACE_EVENT_VFORK &&
        ptrace(PTRACE_GETEVENTMSG, thread, 0L, &child) == 0) {
        *event = (trace_event){.kind = TRACE_VFORKED, .pid = (pid_t)child, .is_leader = true};
        t->held = thread;
        return true;
    }
    bool is_job_stop = cause == PTRACE_EVENT_STOP && signal_number != SIGTRAP;
    bool may_change_job_state = is_job_stop || (cause == PTRACE_EVENT_STOP && t->suspend_at_ns);
    if (may_change_job_state && rtssi_pid_of_thread(thread) == t->root)
        note_job_state(t, is_job_stop ? signal_number : 0);
    if (t->tells_forks && cause == PTRACE_EVENT_STOP && !is_job_stop &&
        rtssi_pid_of_thread(thread) == thread) {
        *event = (trace_event){.kind = TRACE_FORKED, .pid = thread, .is_leader = true};
        t->held = thread;
        return true;
    }
    /* Our copy of a signal to the group must be gone before the sender can see its effect. */
    if (cause == 0)
        signals_flush(&t->signals);
    if (is_job_stop)
        ptrace(PTRACE_LISTEN, thread, 0L, 0L);
    else
        ptrace(PTRACE_CONT, thread, 0L, cause == 0 ? (long)signal_number : 0L);
    return false;
}

static bool has_come(int64_t deadline_ns)
{
    return deadline_ns && rtssi_clock(CLOCK_MONOTONIC) >= deadline_ns;
}

/* Wait for a signal or the deadline, or follow the command into a stop when it is time. */
static void wait_or_suspend(tracer *t, int64_t deadline_ns)
{
    if (has_come(t->suspend_at_ns)) {
        t->suspend_at_ns = 0;
        signals_stop_with_command(&t->signals, t->stop_signal);
    } else if (t->suspend_at_ns && (!deadline_ns || t->suspend_at_ns < deadline_ns)) {
        signals_await(&t->signals, t->suspend_at_ns);
    } else {
        signals_await(&t->signals, deadline_ns);
    }
}

static void release_held(tracer *t)
{
    if (t->held)
        ptrace(PTRACE_CONT, t->held, 0L, 0L);
    t->held = 0;
}

trace_event tracer_next(tracer *t, int64_t deadline_ns)
{
    release_held(t);
    /* Each call takes signals at least once, however many events or ticks there are. */
    signals_await(&t->signals, rtssi_clock(CLOCK_MONOTONIC));
    for (;;) {
        int status;
        trace_event event;
        pid_t thread = t->refusal ? waitpid(t->root, &status, WUNTRACED | WCONTINUED | WNOHANG)
                                  : waitpid(-1, &status, __WALL | WNOHANG);
        if (thread > 0 && !t->refusal && restarts_take(&t->restarts, thread, status))
            continue;
        if (thread < 0 && errno == ECHILD && t->has_ended)
            return (trace_event){.kind = TRACE_DESERTED};
        if (thread <= 0 && has_come(deadline_ns) && !has_come(t->suspend_at_ns))
            return (trace_event){.kind = TRACE_TICK};
        if (thread <= 0) {
            wait_or_suspend(t, deadline_ns);
        } else if (thread == t->root && (WIFEXITED(status) || WIFSIGNALED(status))) {
            signals_end(&t->signals);
            t->has_ended = true;
            t->suspend_at_ns = 0;
            return (trace_event){TRACE_ENDED, thread, true, status};
        } else if (t->refusal) {
            note_job_state(t, WIFSTOPPED(status) ? WSTOPSIG(status) : 0);
        } else if (WIFSTOPPED(status) && take_stop(t, thread, status, &event)) {
            return event;
        }
    }
}

bool tracer_linger(tracer *t, const atomic_bool *is_done, int64_t deadline_ns)
{
    release_held(t);
    while (!atomic_load(is_done) && !has_come(deadline_ns)) {
        int status;
        trace_event ignored;
        pid_t thread = waitpid(-1, &status, __WALL | WNOHANG);
        if (thread > 0 && !restarts_take(&t->restarts, thread, status) && WIFSTOPPED(status) &&
            take_stop(t, thread, status, &ignored))
            release_held(t);
        /* take_stop() may have swallowed the SIGCHLD, so wait only if there was no stop. */
        if (thread <= 0)
            signals_await(&t->signals, deadline_ns);
    }
    restarts_end(&t->restarts);
    return atomic_load(is_done);
}
