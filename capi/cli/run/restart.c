/* SPDX-License-Identifier: BSD-3-Clause */
#include "run/restart.h"

#if defined(__x86_64__)

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>

#include "core/array.h"
#include "core/util.h"
#include "linux/procfs.h"

/* From the kernel, as old C libraries lack them. */
#define RESTART_UNLESS_HANDLED 514 /* ERESTARTNOHAND */
#define GET_SIGNAL_MASK 0x420a
#define SET_SIGNAL_MASK 0x420b
#define CALL_IO_URING_ENTER 426
#define CALL_EPOLL_PWAIT2 441
#define CODE_SEGMENT_64 0x33
#define CALL_INSTRUCTION_SIZE 2
#define CALL_STOP (SIGTRAP | 0x80)

#define BIT(signal_number) (UINT64_C(1) << ((signal_number)-1))
#define FAILED_WITH(cause) ((unsigned long long)-(cause))

struct restart {
    pid_t thread;
    uint64_t ignored, own_mask;
    bool has_entered;
};

/* Those that signal(7) lists. EINTR from any of them means that it has done nothing. */
static const unsigned calls_that_fail[] = {
    SYS_epoll_wait, SYS_epoll_pwait, CALL_EPOLL_PWAIT2, SYS_rt_sigtimedwait,
    SYS_semop,      SYS_semtimedop,  SYS_io_getevents,  CALL_IO_URING_ENTER,
    SYS_accept,     SYS_accept4,     SYS_connect,       SYS_sendfile,
    SYS_read,       SYS_readv,       SYS_recvfrom,      SYS_recvmsg,
    SYS_recvmmsg,   SYS_write,       SYS_writev,        SYS_sendto,
    SYS_sendmsg,    SYS_sendmmsg,    SYS_splice,
};

static bool was_interrupted(pid_t thread, struct user_regs_struct *registers)
{
    if (ptrace(PTRACE_GETREGS, thread, 0L, registers) != 0 || registers->cs != CODE_SEGMENT_64 ||
        (registers->rax != FAILED_WITH(EINTR) &&
         registers->rax != FAILED_WITH(RESTART_UNLESS_HANDLED)))
        return false;
    for (size_t i = 0; i < RTSSI_COUNT(calls_that_fail); i++)
        if (registers->orig_rax == calls_that_fail[i])
            return true;
    return false;
}

static uint64_t signals_ignored_by(pid_t thread)
{
    rtssi_proc_path path;
    (void)snprintf(path.text, sizeof path.text, "/proc/%d/status", thread);
    uint64_t by_default = BIT(SIGCHLD) | BIT(SIGURG) | BIT(SIGWINCH) | BIT(SIGCONT);
    return rtssi_read_number(path.text, "SigIgn:", 16) |
           (by_default & ~rtssi_read_number(path.text, "SigCgt:", 16));
}

static void set_mask(pid_t thread, uint64_t mask)
{
    ptrace(SET_SIGNAL_MASK, thread, sizeof mask, &mask);
}

/* The thread is about to get a signal. If a handler runs after all, the call still fails. */
static bool start_again(restarts *r, pid_t thread, int signal_number)
{
    struct user_regs_struct registers;
    if (!was_interrupted(thread, &registers))
        return false;
    uint64_t ignored = signals_ignored_by(thread);
    if (!(ignored & BIT(signal_number)) || !RTSSI_RESERVE(r->calls, r->capacity, r->count + 1))
        return false;
    r->calls[r->count++] = (struct restart){.thread = thread, .ignored = ignored};
    registers.rax = FAILED_WITH(RESTART_UNLESS_HANDLED);
    ptrace(PTRACE_SETREGS, thread, 0L, &registers);
    ptrace(PTRACE_SYSCALL, thread, 0L, 0L);
    return true;
}

static bool enter(struct restart *call)
{
    if (ptrace(GET_SIGNAL_MASK, call->thread, sizeof call->own_mask, &call->own_mask) != 0)
        return false;
    set_mask(call->thread, call->own_mask | call->ignored);
    call->has_entered = true;
    ptrace(PTRACE_SYSCALL, call->thread, 0L, 0L);
    return true;
}

bool restarts_take(restarts *r, pid_t thread, int status)
{
    bool is_at_call = WIFSTOPPED(status) && WSTOPSIG(status) == CALL_STOP;
    for (size_t i = 0; i < r->count; i++) {
        struct restart *call = &r->calls[i];
        if (call->thread != thread)
            continue;
        if (is_at_call && !call->has_entered && enter(call))
            return true;
        if (is_at_call && call->has_entered)
            set_mask(thread, call->own_mask);
        *call = r->calls[--r->count];
        break;
    }
    if (is_at_call)
        ptrace(PTRACE_CONT, thread, 0L, 0L);
    bool is_signal = WIFSTOPPED(status) && status >> 16 == 0;
    return is_at_call || (is_signal && start_again(r, thread, WSTOPSIG(status)));
}

static void give_mask_back(const struct restart *call)
{
    int status;
    struct user_regs_struct registers;
    if (ptrace(PTRACE_INTERRUPT, call->thread, 0L, 0L) != 0 ||
        waitpid(call->thread, &status, __WALL) < 0 || !WIFSTOPPED(status))
        return;
    set_mask(call->thread, call->own_mask);
    if (was_interrupted(call->thread, &registers)) {
        registers.rax = registers.orig_rax;
        registers.rip -= CALL_INSTRUCTION_SIZE;
        ptrace(PTRACE_SETREGS, call->thread, 0L, &registers);
    }
    ptrace(PTRACE_DETACH, call->thread, 0L, 0L);
}

void restarts_end(restarts *r)
{
    for (size_t i = 0; i < r->count; i++)
        if (r->calls[i].has_entered)
            give_mask_back(&r->calls[i]);
    free(r->calls);
    *r = (restarts){0};
}

#else

bool restarts_take(restarts *r, pid_t thread, int status)
{
    (void)r, (void)thread, (void)status;
    return false;
}

void restarts_end(restarts *r)
{
    (void)r;
}

#endif
