/* SPDX-License-Identifier: BSD-3-Clause */
#include "run/tracer.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "linux/constants.h"
#include "linux/pids.h"
#include "messages.h"
#include "startup.h"

#define OPTIONS                                                                                    \
    (PTRACE_O_TRACEEXIT | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |          \
     PTRACE_O_TRACECLONE)
#define CANNOT_RUN 126
#define NOT_FOUND 127
/* How long the rest of a job has to take its SIGTSTP, once the command has stopped. */
#define SUSPEND_GRACE_NS (100 * RTSSI_MS)

static const int passed_on[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

static void mask_signal(int how, int signal_number)
{
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, signal_number);
    sigprocmask(how, &one, NULL);
}

static _Noreturn void become(char **argv, int go, const sigset_t *mask, bool ignores_children)
{
    char byte;
    while (read(go, &byte, 1) < 0 && errno == EINTR)
        continue;
    restore_process();
    if (ignores_children)
        (void)signal(SIGCHLD, SIG_IGN);
    sigprocmask(SIG_SETMASK, mask, NULL);
    execvp(argv[0], argv);
    int cause = errno;
    say("cannot run %s: %s", argv[0], strerror(cause));
    _exit(cause == ENOENT ? NOT_FOUND : CANNOT_RUN);
}

bool tracer_start(tracer *t, char **argv)
{
    *t = (tracer){0};
    sigset_t usual;
    sigemptyset(&t->awaited);
    sigaddset(&t->awaited, SIGCHLD);
    for (size_t i = 0; i < RTSSI_COUNT(passed_on); i++)
        sigaddset(&t->awaited, passed_on[i]);
    sigprocmask(SIG_BLOCK, &t->awaited, &usual);
    bool ignores_children = signal(SIGCHLD, SIG_DFL) == SIG_IGN;

    /* The child waits until this pipe is closed, so that it is traced from its first instruction.
     */
    int go[2];
    if (pipe2(go, O_CLOEXEC) != 0 || (t->root = fork()) < 0)
        return false;
    if (t->root == 0) {
        close(go[1]);
        become(argv, go[0], &usual, ignores_children);
    }
    /*
     * A tracee gets no signal while its tracer is stopped. So GHC's handler for Ctrl-Z would run
     * only after `fg`, and then stop the program for good. Ours stays pending until it has run.
     */
    if (ptrace(PTRACE_SEIZE, t->root, 0L, (long)OPTIONS) == 0)
        mask_signal(SIG_BLOCK, SIGTSTP);
    else
        t->refusal = errno;
    close(go[0]);
    close(go[1]);
    return true;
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
    bool is_job_stop = cause == PTRACE_EVENT_STOP && signal_number != SIGTRAP;
    if (is_job_stop && thread == t->root)
        t->suspend_at_ns = rtssi_clock(CLOCK_MONOTONIC) + SUSPEND_GRACE_NS;
    if (is_job_stop)
        ptrace(PTRACE_LISTEN, thread, 0L, 0L);
    else
        ptrace(PTRACE_CONT, thread, 0L, cause == 0 ? (long)signal_number : 0L);
    return false;
}

/* False once the deadline has come. */
static bool await_signal(const tracer *t, int64_t deadline_ns)
{
    int64_t rest = deadline_ns - rtssi_clock(CLOCK_MONOTONIC);
    struct timespec timeout = rtssi_timespec(RTSSI_MAX(rest, 0));
    siginfo_t sent;
    int signal_number = sigtimedwait(&t->awaited, &sent, deadline_ns ? &timeout : NULL);
    /* What the terminal sends has reached the command already, but a hang-up goes to the leader. */
    bool is_our_hang_up = signal_number == SIGHUP && getsid(0) == getpid();
    if (signal_number > 0 && signal_number != SIGCHLD && (sent.si_code <= 0 || is_our_hang_up))
        kill(t->root, signal_number);
    return deadline_ns == 0 || rest > 0;
}

/* The same, but stop here when it is time, if a SIGTSTP is pending. A SIGCONT discards that. */
static bool await_or_suspend(tracer *t, int64_t deadline_ns)
{
    if (!t->suspend_at_ns || (deadline_ns && deadline_ns < t->suspend_at_ns))
        return await_signal(t, deadline_ns);
    if (!await_signal(t, t->suspend_at_ns)) {
        t->suspend_at_ns = 0;
        mask_signal(SIG_UNBLOCK, SIGTSTP);
        mask_signal(SIG_BLOCK, SIGTSTP);
    }
    return true;
}

trace_event tracer_next(tracer *t, int64_t deadline_ns)
{
    if (t->held)
        ptrace(PTRACE_CONT, t->held, 0L, 0L);
    t->held = 0;
    for (;;) {
        int status;
        trace_event event;
        pid_t thread = waitpid(-1, &status, __WALL | WNOHANG);
        if (thread == t->root && !WIFSTOPPED(status))
            return (trace_event){TRACE_ENDED, thread, true, status};
        if (thread > 0 && WIFSTOPPED(status) && take_stop(t, thread, status, &event))
            return event;
        if (thread <= 0 && !await_or_suspend(t, deadline_ns))
            return (trace_event){.kind = TRACE_TICK};
    }
}

int tracer_imitate(int status)
{
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    (void)signal(WTERMSIG(status), SIG_DFL);
    mask_signal(SIG_UNBLOCK, WTERMSIG(status));
    (void)raise(WTERMSIG(status));
    return 128 + WTERMSIG(status);
}
