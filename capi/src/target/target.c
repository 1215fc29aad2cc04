/* SPDX-License-Identifier: BSD-3-Clause */
/* What all back ends share. */
#include "linux/cgroup.h"
#include "target/back_end.h"

/* No processor has smaller pages. */
#define PAGE_BOUNDARY 4096

void rtssi_target_close(rtssi_target *target)
{
    if (!target)
        return;
    rtssi_target_end_search(target);
    target->back_end->close(target);
}

const rtssi_identity *rtssi_target_identity(const rtssi_target *target)
{
    return &target->identity;
}

rtss_status rtssi_target_check(rtssi_target *target, rtss_error *error)
{
    return target->back_end->check(target, error);
}

rtss_status rtssi_target_fail(const rtssi_target *target, int cause, const char *action,
                              rtss_error *error)
{
    return target->back_end->fail(target, cause, action, error);
}

rtss_status rtssi_target_begin_search(rtssi_target *target, rtssi_log log, rtss_error *error)
{
    rtssi_target_end_search(target);
    target->log = log;
    rtss_status status = target->back_end->load_map(target, &target->map, error);
    if (status == RTSS_OK && !rtssi_map_find_modules(&target->map))
        return RTSSI_FAIL_MEMORY(error);
    if (status == RTSS_OK)
        RTSSI_STEP(target, "process %d (%s) has %zu regions of memory, and code in %zu modules",
                   RTSSI_PID_AND_NAME(target), target->map.region_count, target->map.module_count);
    return status;
}

void rtssi_target_end_search(rtssi_target *target)
{
    rtssi_map_release(&target->map);
    target->log = (rtssi_log){0};
}

const rtssi_map *rtssi_target_map(const rtssi_target *target)
{
    return &target->map;
}

const rtssi_log *rtssi_target_log(const rtssi_target *target)
{
    return &target->log;
}

int rtssi_target_open_module(const rtssi_target *target, const rtssi_module *module)
{
    return module->path[0] ? target->back_end->open_module(target, module) : -1;
}

int rtssi_target_open_file(const rtssi_target *target, const char *path)
{
    return target->back_end->open_file ? target->back_end->open_file(target, path) : -1;
}

uint64_t rtssi_target_room_for_copy(void)
{
    return rtssi_memory_room();
}

bool rtssi_target_has_room(uint64_t bytes)
{
    rtssi_room_refusal unused;
    return rtssi_has_room("", bytes, &unused);
}

rtss_status rtssi_target_pause(rtssi_target *target, rtssi_stop *stop, rtss_error *error)
{
    return target->back_end->pause(target, stop, error);
}

rtss_status rtssi_target_resume(rtssi_target *target, rtssi_stop *stop, rtss_error *error)
{
    return target->identity.is_running ? rtssi_stop_end(stop, error) : RTSS_OK;
}

rtss_status rtssi_target_read(rtssi_target *target, const rtssi_range *ranges, size_t count,
                              rtss_error *error)
{
    return target->back_end->read(target, ranges, count, error);
}

size_t rtssi_target_gather(rtssi_target *target, const rtssi_range *ranges, size_t count)
{
    return target->back_end->gather(target, ranges, count);
}

void rtssi_target_gather_all(rtssi_target *target, const rtssi_range *ranges, size_t count)
{
    for (size_t done = 0; done < count; done++) {
        done += rtssi_target_gather(target, ranges + done, count - done);
        if (done < count)
            memset(ranges[done].into, 0, ranges[done].length);
    }
}

bool rtssi_target_peek(rtssi_target *target, uint64_t address, void *into, size_t length)
{
    return rtssi_target_gather(target, &(rtssi_range){address, into, length}, 1) == 1;
}

uint64_t rtssi_target_follow(rtssi_target *target, uint64_t address)
{
    uint64_t pointer;
    return rtssi_target_peek(target, address, &pointer, sizeof pointer) ? pointer : 0;
}

/* A page at a time, because the one after the string may not be mapped. */
bool rtssi_target_read_string(rtssi_target *target, uint64_t address, char *text, size_t capacity)
{
    for (size_t length = 0, step; length < capacity; length += step) {
        step = RTSSI_MIN(PAGE_BOUNDARY - (size_t)(address + length) % PAGE_BOUNDARY,
                         capacity - length);
        if (!rtssi_target_peek(target, address + length, text + length, step)) {
            text[length] = '\0';
            return false;
        }
        if (memchr(text + length, '\0', step))
            return true;
    }
    text[capacity - 1] = '\0';
    errno = ENAMETOOLONG;
    return false;
}
