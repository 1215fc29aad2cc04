/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * We never collect a stop with waitpid(). That would clear the signal that the thread was about to
 * take, and the signal would be lost if the tracer were then killed.
 */
#include "linux/thread.h"

#include <elf.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#define EVENT_STOP 128 /* PTRACE_EVENT_STOP, which older C libraries lack. */
/* The kernel's ERESTARTNOHAND: make the call again, unless a signal handler runs first. */
#define RESTART_UNLESS_HANDLED 514
#define AARCH64_SVC 0xd4000001 /* The instruction that makes a system call. */

/* Places in the kernel's lists of registers. */
enum {
    X86_64_RESULT = 10,
    X86_64_CALL = 15,
    X86_64_IP = 16,
    X86_64_SP = 19,
    X86_64_COUNT = 27,
    AARCH64_RESULT = 0,
    AARCH64_LINK = 30,
    AARCH64_SP = 31,
    AARCH64_IP = 32,
    AARCH64_COUNT = 34,
    AARCH64_INSTRUCTION_SIZE = 4,
};

uint64_t rtssi_register(const rtssi_registers *registers, size_t on_x86_64, size_t on_aarch64)
{
    if (registers->count == X86_64_COUNT)
        return registers->words[on_x86_64];
    return registers->count == AARCH64_COUNT ? registers->words[on_aarch64] : 0;
}

uint64_t rtssi_link_register(const rtssi_registers *registers)
{
    return registers->count == AARCH64_COUNT ? registers->words[AARCH64_LINK] : 0;
}

uint64_t rtssi_stack_pointer(const rtssi_registers *registers)
{
    return rtssi_register(registers, X86_64_SP, AARCH64_SP);
}

uint64_t rtssi_instruction_pointer(const rtssi_registers *registers)
{
    return rtssi_register(registers, X86_64_IP, AARCH64_IP);
}

bool rtssi_visit_threads(const rtssi_process *process, bool (*visit)(int id, void *context),
                         void *context)
{
    int directory = openat(process->directory, "task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0)
        return false;
    rtssi_any_numbered_entry(directory, visit, context);
    close(directory);
    return true;
}

static rtssi_proc_path path_of(pid_t id, const char *name)
{
    rtssi_proc_path path;
    (void)snprintf(path.text, sizeof path.text, "task/%d/%s", id, name);
    return path;
}

static uint64_t status_number(const rtssi_process *process, pid_t id, const char *key)
{
    uint64_t number = 0;
    rtssi_proc_value value = rtssi_read_value(process->directory, path_of(id, "status").text, key);
    rtssi_parse_number(value.text, 10, &number);
    return number;
}

int rtssi_thread_open_state(const rtssi_process *process, pid_t id)
{
    return openat(process->directory, path_of(id, "stat").text, O_RDONLY | O_CLOEXEC);
}

char rtssi_thread_read_state(int descriptor)
{
    char text[128] = "";
    const char *name_end =
        pread(descriptor, text, sizeof text - 1, 0) > 0 ? strrchr(text, ')') : NULL;
    return (char)(name_end && name_end[1] && name_end[2] != 'X' ? name_end[2] : 'Z');
}

char rtssi_thread_state(const rtssi_process *process, pid_t id)
{
    int descriptor = rtssi_thread_open_state(process, id);
    if (descriptor < 0)
        return 'Z';
    char state = rtssi_thread_read_state(descriptor);
    close(descriptor);
    return state;
}

uint64_t rtssi_thread_switches(const rtssi_process *process, pid_t id)
{
    return status_number(process, id, "voluntary_ctxt_switches:");
}

rtssi_call rtssi_thread_call(const rtssi_process *process, pid_t id)
{
    char text[256];
    uint64_t words[9];
    if (!rtssi_read_text(process->directory, path_of(id, "syscall").text, text, sizeof text))
        return (rtssi_call){0};
    const char *rest = text;
    for (size_t i = 0; i < RTSSI_COUNT(words); i++) {
        char *end;
        words[i] = strtoull(rest, &end, 0);
        if (end == rest)
            return (rtssi_call){0};
        rest = end;
    }
    rtssi_call call = {.is_known = true,
                       .number = words[0],
                       .stack_pointer = words[7],
                       .return_address = words[8]};
    memcpy(call.arguments, words + 1, sizeof call.arguments);
    return call;
}

static bool is_socket(const rtssi_process *process, uint64_t descriptor)
{
    char path[32];
    char start[sizeof "socket:"] = "";
    (void)snprintf(path, sizeof path, "fd/%d", (int)descriptor);
    return readlinkat(process->directory, path, start, sizeof start - 1) > 0 &&
           strcmp(start, "socket:") == 0;
}

/* These are all that the threads of a runtime wait in. */
bool rtssi_call_resumes_exactly(const rtssi_process *process, const rtssi_call *call)
{
    switch (call->number) {
#ifdef SYS_poll
    case SYS_poll:
    case SYS_select:
#endif
    case SYS_clock_nanosleep:
    case SYS_futex:
    case SYS_nanosleep:
    case SYS_ppoll:
    case SYS_pselect6:
    case SYS_restart_syscall:
    case SYS_wait4:
    case SYS_waitid:
        return true;
#ifdef SYS_epoll_wait
    case SYS_epoll_wait:
#endif
    case SYS_epoll_pwait: /* Its timeout would start anew. */
        return (int32_t)call->arguments[3] < 0;
    case SYS_read: /* And so would a socket's. */
        return !is_socket(process, call->arguments[0]);
    default:
        return false;
    }
}

int rtssi_thread_seize(const rtssi_process *process, rtssi_stopped_thread *thread)
{
    int cause = ptrace(PTRACE_SEIZE, thread->id, NULL, NULL) == 0 ? 0 : errno;
    thread->hold = cause == 0 ? RTSSI_THREAD_SEIZED : RTSSI_THREAD_FREE;
    return cause == 0 || cause == ESRCH || rtssi_thread_state(process, thread->id) == 'Z' ? 0
                                                                                          : cause;
}

void rtssi_thread_interrupt(rtssi_stopped_thread *thread)
{
    if (thread->hold != RTSSI_THREAD_SEIZED)
        return;
    ptrace(PTRACE_INTERRUPT, thread->id, NULL, NULL);
    thread->hold = RTSSI_THREAD_STOPPING;
}

/* The kernel resumes most calls itself, but those such as epoll_wait() would fail with EINTR. */
static void resume_failed_call(const rtssi_stopped_thread *thread)
{
    rtssi_registers changed = thread->registers;
    uint64_t *words = changed.words;
    if ((int64_t)rtssi_register(&changed, X86_64_RESULT, AARCH64_RESULT) != -EINTR)
        return;
    if (changed.count == X86_64_COUNT) {
        /* close() has freed its descriptor in spite of that result. */
        if ((int64_t)words[X86_64_CALL] < 0 || words[X86_64_CALL] == SYS_close)
            return;
        words[X86_64_RESULT] = (uint64_t)-RESTART_UNLESS_HANDLED;
    } else { /* The result has taken the place of the first argument. */
        if (!thread->call.is_known || thread->call.return_address != words[AARCH64_IP] ||
            thread->call.stack_pointer != words[AARCH64_SP])
            return;
        words[AARCH64_RESULT] = thread->call.arguments[0];
        words[AARCH64_IP] -= AARCH64_INSTRUCTION_SIZE;
    }
    struct iovec from = {words, changed.count * sizeof *words};
    ptrace(PTRACE_SETREGSET, thread->id, (uintptr_t)NT_PRSTATUS, &from);
}

bool rtssi_thread_settle(const rtssi_process *process, rtssi_stopped_thread *thread)
{
    siginfo_t why;
    if (thread->hold != RTSSI_THREAD_STOPPING)
        return true;
    if (ptrace(PTRACE_GETSIGINFO, thread->id, NULL, &why) != 0) {
        /* An exec can cancel the interrupt, or give the thread's id to one that is not traced. */
        if (ptrace(PTRACE_INTERRUPT, thread->id, NULL, NULL) == 0 &&
            rtssi_thread_state(process, thread->id) != 'Z')
            return false;
        thread->hold = RTSSI_THREAD_FREE;
        return true;
    }
    bool is_event = why.si_code >> 8 == EVENT_STOP;
    thread->signal = is_event ? 0 : why.si_signo;
    struct iovec into = {thread->registers.words, sizeof thread->registers.words};
    if (ptrace(PTRACE_GETREGSET, thread->id, (uintptr_t)NT_PRSTATUS, &into) == 0)
        thread->registers.count = into.iov_len / sizeof(uint64_t);
    /* Any other event is a stop by SIGSTOP or Ctrl-Z, whose EINTR is not of our making. */
    if (!is_event || why.si_signo == SIGTRAP)
        resume_failed_call(thread);
    thread->hold = RTSSI_THREAD_STOPPED;
    return true;
}

bool rtssi_thread_release(rtssi_stopped_thread *thread)
{
    if (thread->hold != RTSSI_THREAD_STOPPED)
        return true;
    bool is_detached = ptrace(PTRACE_DETACH, thread->id, NULL, (uintptr_t)thread->signal) == 0;
    thread->hold = RTSSI_THREAD_FREE;
    return is_detached;
}

size_t rtssi_thread_read(const rtssi_stopped_thread *thread, uint64_t address, void *words,
                         size_t count)
{
    struct iovec local = {words, count * sizeof(uint64_t)};
    struct iovec remote = {(void *)(uintptr_t)address, local.iov_len};
    ssize_t length = process_vm_readv(thread->id, &local, 1, &remote, 1, 0);
    return length > 0 ? (size_t)length / sizeof(uint64_t) : 0;
}

bool rtssi_thread_is_in_call(const rtssi_stopped_thread *thread)
{
    const rtssi_registers *r = &thread->registers;
    if (r->count != AARCH64_COUNT)
        return (int64_t)r->words[X86_64_CALL] >= 0;
    uint64_t two = 0; /* The instruction before, and the one that a call will resume with. */
    rtssi_thread_read(thread, r->words[AARCH64_IP] - AARCH64_INSTRUCTION_SIZE, &two, 1);
    return (uint32_t)two == AARCH64_SVC || two >> 32 == AARCH64_SVC;
}

rtss_status rtssi_thread_explain(const rtssi_process *process, pid_t id, int cause,
                                 rtss_error *error)
{
    uint64_t tracer = status_number(process, id, "TracerPid:");
    if (tracer)
        return RTSSI_FAIL_OS(
            error, RTSS_ERR_PERMISSION, cause,
            "process %d (%s) cannot be paused, as process %" PRIu64 " already "
            "traces it: detach that debugger, or use a command that needs no pause",
            process->pid, process->name, tracer);
    return RTSSI_FAIL_OS(error, RTSS_ERR_PERMISSION, cause,
                         "process %d (%s) cannot be paused, as ptrace is forbidden: run with sudo "
                         "(in a container, with --cap-add SYS_PTRACE), or use a command that needs "
                         "no pause",
                         process->pid, process->name);
}
