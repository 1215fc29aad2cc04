/* SPDX-License-Identifier: BSD-3-Clause */
#include "linux/memory.h"

#include <elf.h>
#include <errno.h>
#include <inttypes.h>
#include <sys/uio.h>

static bool read_ranges(rtssi_process *process, const rtssi_range *ranges, size_t count)
{
    struct iovec local[RTSSI_MAX_RANGES + 1] = {0};
    struct iovec remote[RTSSI_MAX_RANGES + 1] = {0};
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        local[i] = (struct iovec){ranges[i].into, ranges[i].length};
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): an address in the other process */
        remote[i] = (struct iovec){(void *)(uintptr_t)ranges[i].address, ranges[i].length};
        total += ranges[i].length;
    }

    ssize_t got = process_vm_readv(process->thread, local, count, remote, count, 0);
    if (got < 0 && errno == ESRCH) {
        if (!rtssi_process_change_thread(process)) {
            errno = ESRCH;
            return false;
        }
        got = process_vm_readv(process->thread, local, count, remote, count, 0);
    }
    if (got >= 0 && (size_t)got < total)
        errno = EFAULT;
    return got >= 0 && (size_t)got == total;
}

bool rtssi_process_peek(rtssi_process *process, rtssi_range range)
{
    return read_ranges(process, &range, 1);
}

rtss_status rtssi_memory_read(rtssi_memory *memory, const rtssi_range *ranges, size_t count,
                              rtss_error *error)
{
    unsigned char mark[sizeof memory->mark] = {0};
    rtssi_range all[RTSSI_MAX_RANGES + 1];
    memcpy(all, ranges, count * sizeof *ranges);
    all[count] = (rtssi_range){memory->mark_address, mark, sizeof mark};
    bool marked = memory->mark_address != 0;
    int cause = read_ranges(memory->process, all, count + marked) ? 0 : errno;
    if (cause == 0 && marked && memcmp(mark, memory->mark, sizeof mark) == 0)
        return RTSS_OK;

    rtss_status status = rtssi_process_check_closely(memory->process, error);
    if (status != RTSS_OK)
        return status;
    if (cause == EFAULT)
        return RTSSI_FAIL(error, RTSS_ERR_BAD_DATA,
                          "process %d has no memory at 0x%" PRIx64 ", where its runtime should be: "
                          "if it unloaded the runtime, attach again once that is back",
                          memory->process->pid, ranges[0].address);
    if (cause != 0)
        return rtssi_process_fail(memory->process, cause, "read the memory", error);
    memcpy(memory->mark, mark, sizeof mark);
    return RTSS_OK;
}

/*
 * The auxiliary vector lies between the start of the stack and the arguments. /proc/PID/auxv is
 * simpler, but its file mode shuts out a reader that has only CAP_SYS_PTRACE.
 */
rtss_status rtssi_memory_open(rtssi_memory *memory, rtssi_process *process, rtss_error *error)
{
    uint64_t words[1280]; /* Up to 8 KiB of random padding lies above the vector. */
    uint64_t end = process->arguments_start & ~UINT64_C(7);
    uint64_t start = process->stack_start;
    *memory = (rtssi_memory){.process = process};
    if (start == 0 || start >= end)
        return RTSS_OK;

    size_t length = (size_t)RTSSI_MIN(end - start, sizeof words);
    rtssi_range range = {end - length, words, length};
    rtss_status status = rtssi_memory_read(memory, &range, 1, error);
    for (size_t i = 1; status == RTSS_OK && i < length / 8; i++)
        if (words[i - 1] == AT_RANDOM && words[i] > start && words[i] < end)
            memory->mark_address = words[i];
    return status == RTSS_ERR_BAD_DATA ? RTSS_OK : status;
}
