/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * We never collect a stop with waitpid(). That would clear the signal that the thread was about to
 * take, and the signal would be lost if we were then killed.
 */
#include "linux/stop.h"

#include <elf.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/array.h"

#define EVENT_STOP 128 /* PTRACE_EVENT_STOP, which older C libraries lack. */
#define POLL_NS (20 * RTSSI_US)

uint64_t rtssi_stack_pointer(const rtssi_registers *registers)
{
    enum {
        X86_64_COUNT = 27,
        X86_64_SP = 19,
        AARCH64_COUNT = 34,
        AARCH64_SP = 31
    };
    if (registers->count == X86_64_COUNT)
        return registers->words[X86_64_SP];
    return registers->count == AARCH64_COUNT ? registers->words[AARCH64_SP] : 0;
}

static rtssi_proc_value thread_status(const rtssi_process *process, pid_t thread, const char *key)
{
    char path[48];
    (void)snprintf(path, sizeof path, "task/%d/status", thread);
    return rtssi_read_value(process->directory, path, key);
}

static bool has_ended(const rtssi_process *process, pid_t thread)
{
    rtssi_proc_value state = thread_status(process, thread, "State:");
    char letter = state.text[strspn(state.text, " \t")];
    return letter == '\0' || letter == 'Z' || letter == 'X';
}

static uint64_t tracer_of(const rtssi_process *process, pid_t thread)
{
    uint64_t tracer = 0;
    rtssi_parse_number(thread_status(process, thread, "TracerPid:").text, 10, &tracer);
    return tracer;
}

static rtss_status explain_refusal(const rtssi_process *process, pid_t thread, int cause,
                                   rtss_error *error)
{
    uint64_t tracer = tracer_of(process, thread);
    if (tracer)
        return RTSSI_FAIL_OS(
            error, RTSS_ERR_PERMISSION, cause,
            "process %d (%s) cannot be paused, as process %" PRIu64 " already "
            "traces it: detach that debugger, or take a census, which needs no pause",
            process->pid, process->name, tracer);
    return RTSSI_FAIL_OS(
        error, RTSS_ERR_PERMISSION, cause,
        "process %d (%s) cannot be paused, as ptrace is forbidden: run with sudo (in "
        "a container, with --cap-add SYS_PTRACE), or take a census, which needs no pause",
        process->pid, process->name);
}

typedef struct seizure {
    rtssi_stop *stop;
    const rtssi_process *process;
    rtss_status status;
    rtss_error *error;
} seizure;

static bool seize(int id, void *context)
{
    seizure *s = context;
    rtssi_stop *stop = s->stop;
    if (rtssi_index_find(&stop->index, (uint64_t)id) != RTSSI_NO_PLACE)
        return false;
    if (!RTSSI_RESERVE(stop->threads, stop->capacity, stop->count + 1) ||
        !rtssi_index_add(&stop->index, (uint64_t)id, (uint32_t)stop->count)) {
        s->status = RTSSI_FAIL_MEMORY(s->error);
    } else if (ptrace(PTRACE_SEIZE, id, NULL, NULL) == 0) {
        stop->threads[stop->count++] = (rtssi_stopped_thread){.id = id};
        ptrace(PTRACE_INTERRUPT, id, NULL, NULL);
    } else {
        int cause = errno;
        if (cause != ESRCH && !has_ended(s->process, id))
            s->status = explain_refusal(s->process, id, cause, s->error);
    }
    return s->status != RTSS_OK;
}

static rtss_status seize_new_threads(rtssi_stop *stop, const rtssi_process *process,
                                     rtss_error *error)
{
    int directory = openat(process->directory, "task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0)
        return rtssi_process_fail(process, errno, "list the threads", error);
    seizure s = {stop, process, RTSS_OK, error};
    rtssi_any_numbered_entry(directory, seize, &s);
    close(directory);
    return s.status;
}

/* Its parent hears of a traced thread's end only after we have. If we are the parent, that waits.
 */
static void collect_end(const rtssi_process *process, rtssi_stopped_thread *thread)
{
    uint64_t parent = 0;
    rtssi_parse_number(thread_status(process, thread->id, "PPid:").text, 10, &parent);
    if (thread->id != process->pid || parent != (uint64_t)getpid())
        waitpid(thread->id, NULL, __WALL | WNOHANG);
    thread->state = RTSSI_THREAD_FREE;
}

/* Whether the thread has stopped or ended by now. */
static bool has_settled(const rtssi_process *process, rtssi_stopped_thread *thread)
{
    siginfo_t why;
    if (thread->state != RTSSI_THREAD_STOPPING)
        return true;
    /* An exec can cancel the interrupt, or give the first thread's id to one that we do not trace.
     */
    if (ptrace(PTRACE_GETSIGINFO, thread->id, NULL, &why) != 0)
        return ptrace(PTRACE_INTERRUPT, thread->id, NULL, NULL) != 0 ||
               has_ended(process, thread->id);
    thread->state = RTSSI_THREAD_STOPPED;
    thread->signal = why.si_code >> 8 == EVENT_STOP ? 0 : why.si_signo;
    struct iovec into = {thread->registers.words, sizeof thread->registers.words};
    if (ptrace(PTRACE_GETREGSET, thread->id, (uintptr_t)NT_PRSTATUS, &into) == 0)
        thread->registers.count = into.iov_len / sizeof(uint64_t);
    return true;
}

static rtss_status await_threads(rtssi_stop *stop, const rtssi_process *process,
                                 int64_t deadline_ns, rtss_error *error)
{
    for (size_t settled = 0; settled < stop->count;) {
        if (rtssi_clock(CLOCK_MONOTONIC) >= deadline_ns)
            return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                              "the threads of process %d (%s) did not all stop within the longest "
                              "pause allowed: try again, or raise --max-pause",
                              process->pid, process->name);
        if (has_settled(process, &stop->threads[settled]))
            settled++;
        else
            rtssi_nap(POLL_NS);
    }
    return RTSS_OK;
}

/* A signal that ends us may come at any time, since our end lets the process go. */
static void hold_our_signals(rtssi_stop *stop)
{
    const int ending[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t held;
    sigfillset(&held);
    for (size_t i = 0; i < RTSSI_COUNT(ending); i++)
        sigdelset(&held, ending[i]);
    sigprocmask(SIG_BLOCK, &held, &stop->our_mask);
}

/*
 * During an exec, Linux makes PTRACE_SEIZE wait for the exec, and the exec wait for us to collect
 * any other thread that we trace. An exec nearly always comes from the main thread, so that stops
 * first.
 */
rtss_status rtssi_stop_begin(rtssi_stop *stop, const rtssi_process *process, int64_t deadline_ns,
                             rtss_error *error)
{
    hold_our_signals(stop);
    stop->start_ns = rtssi_clock(CLOCK_MONOTONIC);
    seizure main_thread = {stop, process, RTSS_OK, error};
    seize(process->pid, &main_thread);
    rtss_status status = main_thread.status;
    /* A thread may start another until it has stopped, so we look until there is no new one. */
    for (size_t known = SIZE_MAX; status == RTSS_OK && known != stop->count;) {
        known = stop->count;
        status = await_threads(stop, process, deadline_ns, error);
        if (status == RTSS_OK)
            status = seize_new_threads(stop, process, error);
    }
    return status;
}

/* Returns whether all are free. The first thread goes last, as its end is told only after theirs.
 */
static bool release_settled(rtssi_stop *stop, const rtssi_process *process)
{
    bool all_are_free = true;
    for (size_t i = stop->count; i-- > 0;) {
        rtssi_stopped_thread *thread = &stop->threads[i];
        if (thread->state == RTSSI_THREAD_FREE)
            continue;
        bool is_settled = has_settled(process, thread);
        if (is_settled && thread->state == RTSSI_THREAD_STOPPED) {
            /* This fails only for a thread that has been killed, and that will soon have ended. */
            bool is_free = ptrace(PTRACE_DETACH, thread->id, NULL, (uintptr_t)thread->signal) == 0;
            thread->state = is_free ? RTSSI_THREAD_FREE : RTSSI_THREAD_STOPPING;
        } else if (is_settled && (i > 0 || all_are_free)) {
            collect_end(process, thread);
        }
        all_are_free &= thread->state == RTSSI_THREAD_FREE;
    }
    return all_are_free;
}

int64_t rtssi_stop_end(rtssi_stop *stop, const rtssi_process *process)
{
    bool all_are_free = release_settled(stop, process);
    int64_t length_ns = rtssi_clock(CLOCK_MONOTONIC) - stop->start_ns;
    sigprocmask(SIG_SETMASK, &stop->our_mask, NULL);
    /* A thread that is deep in the kernel stops when it comes out, and only then can be let go. */
    while (!all_are_free) {
        rtssi_nap(RTSSI_MS);
        all_are_free = release_settled(stop, process);
    }
    free(stop->threads);
    rtssi_index_release(&stop->index);
    *stop = (rtssi_stop){0};
    return length_ns;
}
