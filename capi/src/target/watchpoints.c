/* SPDX-License-Identifier: BSD-3-Clause */
#include "target/watchpoints.h"

#include <fcntl.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/array.h"

/* Older headers lack these two. The second came with Linux 4.17. */
#define CLOSE_ON_EXEC 8UL
#define MODIFY_ATTRIBUTES _IOW('$', 11, struct perf_event_attr *)

#define BUFFER_PAGES 4
/* Each watchpoint of each thread is a descriptor, so with more threads there is only one. */
#define THREADS_WITH_ALL_SLOTS 48
/* A watchpoint needs an address even while it is off. */
#define IDLE_ADDRESS 4096

/* The registers to record: their bits for perf, and their places for ptrace. */
#ifdef __aarch64__
enum {
    FIRST_BIT = 19,
    SAVED = 10,
    FIRST_PLACE = 19,
    PLACE_STEP = 1,
    PLACES = 34
};
#else
enum {
    FIRST_BIT = 20,
    SAVED = 4,
    FIRST_PLACE = 3,
    PLACE_STEP = -1,
    PLACES = 27
};
#endif

typedef struct rtssi_watched_thread {
    pid_t id;
    bool is_listed;
    int events[RTSSI_MAX_WATCHPOINTS]; /* -1 for none. All write to the buffer of the first. */
    struct perf_event_mmap_page *buffer;
} watched;

typedef struct record {
    struct perf_event_header header;
    uint64_t instruction, address, abi, registers[SAVED];
} record;

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static struct perf_event_attr attributes_for(uint64_t address)
{
    return (struct perf_event_attr){.type = PERF_TYPE_BREAKPOINT,
                                    .size = sizeof(struct perf_event_attr),
                                    .bp_type = HW_BREAKPOINT_W,
                                    .bp_addr = address ? address : IDLE_ADDRESS,
                                    .bp_len = HW_BREAKPOINT_LEN_8,
                                    .sample_period = 1,
                                    .sample_type =
                                        PERF_SAMPLE_IP | PERF_SAMPLE_ADDR | PERF_SAMPLE_REGS_USER,
                                    .sample_regs_user = ((UINT64_C(1) << SAVED) - 1) << FIRST_BIT,
                                    .disabled = address == 0,
                                    .exclude_kernel = 1,
                                    .exclude_hv = 1};
}

static void close_thread(const watched *t)
{
    if (t->buffer)
        munmap(t->buffer, (1 + BUFFER_PAGES) * page_size());
    for (size_t i = 0; i < RTSSI_MAX_WATCHPOINTS; i++)
        if (t->events[i] >= 0)
            close(t->events[i]);
}

/* False, with errno set, if that failed. */
static bool open_slot(watched *t, size_t slot, uint64_t address)
{
    struct perf_event_attr attributes = attributes_for(address);
    int event = (int)syscall(SYS_perf_event_open, &attributes, t->id, -1, -1, CLOSE_ON_EXEC);
    t->events[slot] = event;
    if (event < 0 || ioctl(event, MODIFY_ATTRIBUTES, &attributes) != 0)
        return false;
    if (slot > 0)
        return ioctl(event, PERF_EVENT_IOC_SET_OUTPUT, t->events[0]) == 0;
    void *buffer =
        mmap(NULL, (1 + BUFFER_PAGES) * page_size(), PROT_READ | PROT_WRITE, MAP_SHARED, event, 0);
    t->buffer = buffer == MAP_FAILED ? NULL : buffer;
    return t->buffer != NULL;
}

/* Returns an errno, or 0. The first thread shows how many watchpoints the processor has free. */
static int add_thread(rtssi_watchpoints *w, pid_t id)
{
    if (!RTSSI_RESERVE(w->threads, w->capacity, w->count + 1))
        return ENOMEM;
    watched t = {.id = id, .is_listed = true, .events = {-1, -1, -1, -1}};
    for (size_t slot = 0; slot < w->slots; slot++) {
        if (open_slot(&t, slot, w->addresses[slot]))
            continue;
        int cause = errno;
        if (cause == ENOSPC && slot > 0 && w->count == 0) {
            w->slots = slot;
            break;
        }
        close_thread(&t);
        return cause;
    }
    w->threads[w->count++] = t;
    return 0;
}

static bool list_thread(int id, void *context)
{
    rtssi_watchpoints *w = context;
    for (size_t i = 0; i < w->count; i++) {
        if (w->threads[i].id == id) {
            w->threads[i].is_listed = true;
            return false;
        }
    }
    int cause = add_thread(w, id);
    if (cause != 0 && cause != ESRCH && rtssi_thread_state(w->process, id) != 'Z')
        w->refusal = cause;
    return false;
}

static bool count_thread(int id, void *context)
{
    (void)id;
    ++*(size_t *)context;
    return false;
}

static rtss_status explain(const rtssi_watchpoints *w, rtss_error *error)
{
    const rtssi_process *p = w->process;
    int cause = w->refusal;
    if (cause == EACCES || cause == EPERM || cause == ENOSYS)
        return RTSSI_FAIL_OS(error, RTSS_ERR_PERMISSION, cause,
                             "perf events on process %d (%s) are forbidden: run with sudo, or set "
                             "sysctl kernel.perf_event_paranoid=2; in a container, add "
                             "--cap-add PERFMON, or profile from the host",
                             p->pid, p->name);
    if (cause == EMFILE || cause == ENFILE || cause == ENOMEM)
        return rtssi_process_fail(p, cause, "watch the memory", error);
    return RTSSI_FAIL_OS(error, RTSS_ERR_NO_STATS, cause,
                         "no hardware watchpoint can be set in process %d (%s): detach any "
                         "debugger, or use Linux 4.17 or later on a machine that has watchpoints",
                         p->pid, p->name);
}

rtss_status rtssi_watchpoints_update(rtssi_watchpoints *w, rtss_error *error)
{
    size_t count = 0;
    if (w->slots == 0 && rtssi_visit_threads(w->process, count_thread, &count))
        w->slots = count <= THREADS_WITH_ALL_SLOTS ? RTSSI_MAX_WATCHPOINTS : 1;
    for (size_t i = 0; i < w->count; i++)
        w->threads[i].is_listed = false;
    if (!rtssi_visit_threads(w->process, list_thread, w))
        return RTSS_OK; /* It has ended, which the caller will see. */
    for (size_t i = w->count; i-- > 0;) {
        if (!w->threads[i].is_listed) {
            close_thread(&w->threads[i]);
            w->threads[i] = w->threads[--w->count];
        }
    }
    return w->count == 0 && w->refusal ? explain(w, error) : RTSS_OK;
}

void rtssi_watchpoints_move(rtssi_watchpoints *w, const uint64_t addresses[RTSSI_MAX_WATCHPOINTS])
{
    for (size_t slot = 0; slot < w->slots; slot++) {
        struct perf_event_attr attributes = attributes_for(addresses[slot]);
        for (size_t i = 0; i < w->count && addresses[slot] != w->addresses[slot]; i++)
            ioctl(w->threads[i].events[slot], MODIFY_ATTRIBUTES, &attributes);
        w->addresses[slot] = addresses[slot];
    }
}

/* A record may go on at the start of the buffer. */
static record record_at(const watched *t, uint64_t position)
{
    size_t page = page_size();
    const unsigned char *data = (const unsigned char *)t->buffer + page;
    size_t offset = (size_t)(position % (BUFFER_PAGES * page));
    size_t first = RTSSI_MIN(sizeof(record), BUFFER_PAGES * page - offset);
    record r;
    memcpy(&r, data + offset, first);
    memcpy((unsigned char *)&r + first, data, sizeof r - first);
    return r;
}

void rtssi_watchpoints_collect(rtssi_watchpoints *w,
                               void (*take)(const rtssi_hit *hit, void *context), void *context)
{
    for (size_t i = 0; i < w->count; i++) {
        const watched *t = &w->threads[i];
        uint64_t end = __atomic_load_n(&t->buffer->data_head, __ATOMIC_ACQUIRE);
        for (uint64_t at = t->buffer->data_tail; at < end;) {
            record r = record_at(t, at);
            at += RTSSI_MAX(r.header.size, sizeof r.header);
            rtssi_hit hit = {r.address, r.instruction, {.count = PLACES}};
            for (int j = 0; j < SAVED; j++)
                hit.registers.words[FIRST_PLACE + j * PLACE_STEP] = r.registers[j];
            if (r.header.type == PERF_RECORD_SAMPLE && r.header.size == sizeof r)
                take(&hit, context);
        }
        __atomic_store_n(&t->buffer->data_tail, end, __ATOMIC_RELEASE);
    }
}

void rtssi_watchpoints_release(rtssi_watchpoints *w)
{
    for (size_t i = 0; i < w->count; i++)
        close_thread(&w->threads[i]);
    free(w->threads);
    *w = (rtssi_watchpoints){.process = w->process, .refusal = w->refusal};
}
