/* SPDX-License-Identifier: BSD-3-Clause */
#include "target/live.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "linux/descriptors.h"
#include "linux/files.h"
#include "linux/memory.h"
#include "linux/usage.h"
#include "target/back_end.h"
#include "target/live_map.h"

typedef struct live {
    rtssi_target target;
    rtssi_process process;
    rtssi_exec_mark mark;
    rtssi_usage usage;
} live;

static rtssi_process *process_of(const rtssi_target *target)
{
    return &((live *)target)->process;
}

static rtss_status live_load_map(rtssi_target *target, rtssi_map *map, rtss_error *error)
{
    rtss_status status = rtssi_load_live_map(process_of(target), map, error);
    if (status != RTSS_ERR_NO_PROCESS || !rtssi_process_change_thread(process_of(target)))
        return status;
    rtssi_map_release(map);
    return rtssi_load_live_map(process_of(target), map, error);
}

static int live_open_file(const rtssi_target *target, const char *path)
{
    const rtssi_process *process = process_of(target);
    char whole[sizeof(rtssi_proc_path) + PATH_MAX];
    (void)snprintf(whole, sizeof whole, "%s%s", rtssi_process_path(process, "root").text, path);
    return rtssi_open_regular(process->directory, whole);
}

static int live_open_module(const rtssi_target *target, const rtssi_module *module)
{
    const rtssi_process *process = process_of(target);
    if (module->is_program) {
        rtssi_proc_path program = rtssi_process_path(process, "exe");
        return rtssi_open_regular(process->directory, program.text);
    }

    int fd = live_open_file(target, module->path);
    /* The device is not compared: on overlayfs and btrfs, maps and stat(2) give different ones. */
    struct stat file;
    if (fd < 0 || (fstat(fd, &file) == 0 && file.st_ino == module->inode))
        return fd;
    close(fd);
    return -1;
}

static rtss_status live_read(rtssi_target *target, const rtssi_range *ranges, size_t count,
                             rtss_error *error)
{
    return rtssi_memory_read(process_of(target), &((live *)target)->mark, ranges, count, error);
}

static size_t live_gather(rtssi_target *target, const rtssi_range *ranges, size_t count)
{
    return rtssi_memory_gather(process_of(target), ranges, count);
}

static rtss_status live_check(rtssi_target *target, rtss_error *error)
{
    return rtssi_process_check(process_of(target), error);
}

static rtss_status live_fail(const rtssi_target *target, int cause, const char *action,
                             rtss_error *error)
{
    return rtssi_process_fail(process_of(target), cause, action, error);
}

static rtss_status live_pause(rtssi_target *target, rtssi_stop *stop, rtss_error *error)
{
    return rtssi_stop_begin(stop, process_of(target), error);
}

static void live_close(rtssi_target *target)
{
    rtssi_process_close(process_of(target));
    free(target);
}

static const rtssi_back_end live_back_end = {
    .load_map = live_load_map,
    .open_module = live_open_module,
    .open_file = live_open_file,
    .read = live_read,
    .gather = live_gather,
    .check = live_check,
    .fail = live_fail,
    .pause = live_pause,
    .close = live_close,
};

static void identify(live *l)
{
    l->target.identity = (rtssi_identity){
        .pid = l->process.pid, .start_ns = l->process.start_ns, .is_running = true};
    memcpy(l->target.identity.name, l->process.name, sizeof l->process.name);
}

rtss_status rtssi_target_open_pid(int pid, rtssi_target **target, rtss_error *error)
{
    *target = NULL;
    live *l = calloc(1, sizeof *l);
    if (!l)
        return RTSSI_FAIL_MEMORY(error);
    rtss_status status = rtssi_process_open(&l->process, pid, error);
    if (status != RTSS_OK) {
        free(l);
        return status;
    }
    l->target.back_end = &live_back_end;
    identify(l);
    *target = &l->target;
    return RTSS_OK;
}

rtssi_target *rtssi_target_open_self(void)
{
    live *l = calloc(1, sizeof *l);
    if (!l)
        return NULL;
    l->target.back_end = &live_back_end;
    l->process = RTSSI_PROCESS_NONE;
    rtssi_target_reopen_self(&l->target);
    return &l->target;
}

void rtssi_target_reopen_self(rtssi_target *target)
{
    rtssi_process *process = process_of(target);
    rtssi_process_close(process);
    if (rtssi_process_open(process, getpid(), NULL) != RTSS_OK) {
        process->pid = process->thread = getpid();
        process->start_ns = -1;
    }
    identify((live *)target);
}

void rtssi_target_let_go(rtssi_target *target)
{
    rtssi_process_close(process_of(target));
}

const rtssi_process *rtssi_target_process(const rtssi_target *target)
{
    return process_of(target);
}

int64_t rtssi_target_age_ns(const rtssi_target *target)
{
    return rtssi_clock(CLOCK_BOOTTIME) - target->identity.start_ns;
}

uint64_t rtssi_target_inner_pid(const rtssi_target *target)
{
    return rtssi_process_inner_pid(process_of(target));
}

bool rtssi_target_is_asleep(const rtssi_target *target)
{
    return rtssi_process_is_asleep(process_of(target));
}

rtss_status rtssi_target_visit_open_files(const rtssi_target *target, const char *path,
                                          bool (*take)(int fd, void *context), void *context,
                                          rtss_error *error)
{
    return rtssi_visit_open_files(process_of(target), path, take, context, error);
}

rtss_status rtssi_target_find_shared(const rtssi_target *target, const char *name, size_t max_size,
                                     rtssi_shared_taker *take, void *context, rtss_error *error)
{
    char path[64];
    (void)snprintf(path, sizeof path, "/memfd:%s", name);
    /* A server may have a million descriptors, so go through them only if it can help. */
    for (size_t i = 0; i < target->map.region_count; i++)
        if (strcmp(target->map.regions[i].path, path) == 0)
            return rtssi_shared_find(process_of(target), path, max_size, take, context, error);
    return RTSS_OK;
}

static int64_t clock_offset_ns(int directory, const char *path)
{
    char *rest;
    rtssi_proc_value value = rtssi_read_value(directory, path, "monotonic");
    int64_t seconds = strtoll(value.text, &rest, 10);
    return seconds * RTSSI_SECOND + strtoll(rest, NULL, 10);
}

int64_t rtssi_target_clock_offset_ns(const rtssi_target *target)
{
    return clock_offset_ns(process_of(target)->directory, "timens_offsets") -
           clock_offset_ns(AT_FDCWD, "/proc/self/timens_offsets");
}

void rtssi_target_describe_descriptor(const rtssi_target *target, int descriptor, char *text,
                                      size_t capacity)
{
    rtssi_describe_descriptor(process_of(target), descriptor, text, capacity);
}

typedef struct sleeper_search {
    const rtssi_process *process;
    bool (*test)(uint64_t stack_pointer, void *context);
    void *context;
    bool is_found;
} sleeper_search;

static bool test_sleeper(int id, void *context)
{
    sleeper_search *s = context;
    rtssi_call call = rtssi_thread_call(s->process, id);
    s->is_found = call.is_known && s->test(call.stack_pointer, s->context);
    return s->is_found;
}

bool rtssi_target_any_sleeper(const rtssi_target *target,
                              bool (*test)(uint64_t stack_pointer, void *context), void *context)
{
    sleeper_search s = {process_of(target), test, context, false};
    rtssi_visit_threads(s.process, test_sleeper, &s);
    return s.is_found;
}

void rtssi_target_prepare_usage(rtssi_target *target)
{
    rtssi_usage_init(&((live *)target)->usage, process_of(target));
}

void rtssi_target_skip_lazy_free(rtssi_target *target)
{
    ((live *)target)->usage.lazy_free_due_ns = INT64_MAX;
}

void rtssi_target_add_usage(rtssi_target *target, int64_t now_ns, rtss_stats *stats)
{
    rtssi_usage_fill(&((live *)target)->usage, process_of(target), now_ns, stats);
}
