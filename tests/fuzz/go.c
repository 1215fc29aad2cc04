/* SPDX-License-Identifier: BSD-3-Clause */
/* A Go program's file, which is also its memory, through to a sample. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtimes/go/read.h"
#include "target/back_end.h"

/* As in go_seed.py. */
#define BASE UINT64_C(0x400000)
#define BSS_SIZE UINT64_C(0x20000)

static const uint8_t *input;
static size_t input_size;

/* The file repeats to the end of the variables, so that the fuzzer chooses their values too. */
static size_t gather(rtssi_target *target, const rtssi_range *ranges, size_t count)
{
    (void)target;
    errno = EFAULT;
    for (size_t i = 0; i < count; i++) {
        uint64_t offset = ranges[i].address - BASE;
        if (offset > 2 * BSS_SIZE || ranges[i].length > BSS_SIZE)
            return i;
        for (size_t at = 0; at < ranges[i].length; at++)
            ((uint8_t *)ranges[i].into)[at] = input[(offset + at) % input_size];
    }
    return count;
}

static rtss_status read_ranges(rtssi_target *target, const rtssi_range *ranges, size_t count,
                               rtss_error *error)
{
    (void)error;
    return gather(target, ranges, count) == count ? RTSS_OK : RTSS_ERR_BAD_DATA;
}

static rtss_status fail(const rtssi_target *target, int cause, const char *action,
                        rtss_error *error)
{
    (void)target, (void)cause, (void)action, (void)error;
    return RTSS_ERR_BAD_DATA;
}

static int open_module(const rtssi_target *target, const rtssi_module *module)
{
    (void)target, (void)module;
    int file = memfd_create("program", 0);
    if (file < 0 || write(file, input, input_size) != (ssize_t)input_size)
        abort();
    return file;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    input = data;
    input_size = size;
    static const rtssi_back_end back_end = {
        .gather = gather, .read = read_ranges, .fail = fail, .open_module = open_module};
    rtssi_region regions[] = {
        {.start = BASE, .end = BASE + BSS_SIZE, .path = "/program", .writable = true},
        {.start = BASE + BSS_SIZE, .end = BASE + 2 * BSS_SIZE, .path = "", .writable = true}};
    rtssi_module program = {.base = BASE, .path = "/program", .is_program = true};
    rtssi_target target = {
        .back_end = &back_end,
        .map = {.regions = regions, .region_count = 2, .modules = &program, .module_count = 1}};

    const rtssi_reader *reader = &rtssi_go_process_reader;
    rtssi_opening opening = {.request = &(rtssi_request){.last_try = true}, .target = &target};
    rtss_stats stats;
    if (reader->open(&opening, NULL) == RTSS_OK &&
        reader->read(opening.state, &stats, NULL) == RTSS_OK) {
        rtss_gc_details gc;
        if (stats.gc_elapsed_ns < 0 ||
            (reader->read_gc(opening.state, 0, &gc) && gc.number > stats.gcs))
            abort();
    }
    if (opening.state)
        reader->close(opening.state);
    return 0;
}
