/* SPDX-License-Identifier: BSD-3-Clause */
#include "linux/memory.h"

#include <elf.h>
#include <errno.h>
#include <inttypes.h>
#include <sys/uio.h>

#define RANGES_PER_CALL 128

/* One system call for `count` ranges and an optional last one. Returns how many were read whole. */
static size_t read_once(pid_t thread, const rtssi_range *ranges, size_t count,
                        const rtssi_range *last)
{
    struct iovec local[RANGES_PER_CALL + 1];
    struct iovec remote[RANGES_PER_CALL + 1];
    size_t total = count + (last != NULL);
    if (total == 0)
        return 0;
    for (size_t i = 0; i < total; i++) {
        const rtssi_range *range = i < count ? &ranges[i] : last;
        local[i] = (struct iovec){range->into, range->length};
        remote[i] = (struct iovec){(void *)(uintptr_t)range->address, range->length};
    }

    ssize_t got = process_vm_readv(thread, local, total, remote, total, 0);
    if (got < 0)
        return 0;
    size_t whole = 0;
    for (size_t left = (size_t)got; whole < total && local[whole].iov_len <= left; whole++)
        left -= local[whole].iov_len;
    if (whole < total)
        errno = EFAULT;
    return whole;
}

static size_t read_batch(rtssi_process *process, const rtssi_range *ranges, size_t count,
                         const rtssi_range *last)
{
    size_t whole = read_once(process->thread, ranges, count, last);
    if (whole > 0 || (count == 0 && !last) || errno != ESRCH)
        return whole;
    if (rtssi_process_change_thread(process))
        return read_once(process->thread, ranges, count, last);
    errno = ESRCH;
    return 0;
}

static size_t read_ranges(rtssi_process *process, const rtssi_range *ranges, size_t count,
                          const rtssi_range *last)
{
    size_t done = 0;
    for (; count - done > RANGES_PER_CALL; done += RANGES_PER_CALL) {
        size_t whole = read_batch(process, ranges + done, RANGES_PER_CALL, NULL);
        if (whole < RANGES_PER_CALL)
            return done + whole;
    }
    return done + read_batch(process, ranges + done, count - done, last);
}

size_t rtssi_memory_gather(rtssi_process *process, const rtssi_range *ranges, size_t count)
{
    return read_ranges(process, ranges, count, NULL);
}

size_t rtssi_memory_gather_from(pid_t thread, const rtssi_range *ranges, size_t count)
{
    return read_once(thread, ranges, RTSSI_MIN(count, RANGES_PER_CALL), NULL);
}

/*
 * The auxiliary vector lies between the start of the stack and the arguments. /proc/PID/auxv is
 * simpler, but its file mode shuts out a reader that has only CAP_SYS_PTRACE.
 */
static uint64_t find_mark(rtssi_process *process)
{
    uint64_t words[1280]; /* Up to 8 KiB of random padding lies above the vector. */
    uint64_t end = process->arguments_start & ~UINT64_C(7);
    uint64_t start = process->stack_start;
    if (start == 0 || start >= end)
        return 0;

    size_t length = (size_t)RTSSI_MIN(end - start, sizeof words);
    if (rtssi_memory_gather(process, &(rtssi_range){end - length, words, length}, 1) == 0)
        return 0;
    uint64_t address = 0;
    for (size_t i = 1; i < length / 8; i++)
        if (words[i - 1] == AT_RANDOM && words[i] > start && words[i] < end)
            address = words[i];
    return address;
}

rtss_status rtssi_memory_read(rtssi_process *process, rtssi_exec_mark *mark,
                              const rtssi_range *ranges, size_t count, rtss_error *error)
{
    if (!mark->was_sought)
        *mark = (rtssi_exec_mark){.was_sought = true, .address = find_mark(process)};
    unsigned char bytes[sizeof mark->bytes] = {0};
    bool is_marked = mark->address != 0;
    rtssi_range marked = {mark->address, bytes, sizeof bytes};
    size_t done = read_ranges(process, ranges, count, is_marked ? &marked : NULL);
    int cause = done == count + is_marked ? 0 : errno;
    if (cause == 0 && is_marked && memcmp(bytes, mark->bytes, sizeof bytes) == 0)
        return RTSS_OK;

    rtss_status status = rtssi_process_check_closely(process, error);
    if (status != RTSS_OK)
        return status;
    if (cause == EFAULT)
        return RTSSI_FAIL(error, RTSS_ERR_BAD_DATA,
                          "process %d has no memory at 0x%" PRIx64 ", where its runtime should be: "
                          "if it unloaded the runtime, attach again once that is back",
                          process->pid, done < count ? ranges[done].address : mark->address);
    if (cause != 0)
        return rtssi_process_fail(process, cause, "read the memory", error);
    memcpy(mark->bytes, bytes, sizeof bytes);
    return RTSS_OK;
}
