/* SPDX-License-Identifier: BSD-3-Clause */
/* The memory of a small GHC program, for the census, the threads, the stacks and the retainers. */
#include <stdlib.h>

#include "runtimes/ghc/heap/census.h"
#include "runtimes/ghc/heap/retainers.h"
#include "runtimes/ghc/threads/stacks.h"
#include "runtimes/ghc/threads/threads.h"
#include "table/table.h"
#include "target/back_end.h"

#define CODE 0x400000
#define DATA 0x401000
#define MALLOC 0x600000
#define HEAP RTSSI_GHC_HEAP_ADDRESS

static const rtssi_region regions[] = {
    {.start = CODE, .end = DATA, .path = "/program", .executable = true},
    {.start = DATA, .end = DATA + 4096, .offset = 4096, .path = "/program", .writable = true},
    {.start = MALLOC, .end = MALLOC + 4096, .path = "", .writable = true},
    {.start = HEAP, .end = HEAP + RTSSI_MIB, .path = "", .writable = true},
};

/* The input fills these in turn, as in heap_seed.py. All other memory is zero. */
static const struct {
    uint64_t address, length;
} windows[] = {{CODE, 1024},         {DATA, 256},          {MALLOC, 1024},      {HEAP + 256, 256},
               {HEAP + 0x4000, 768}, {HEAP + 0x5000, 128}, {HEAP + 0x6000, 128}};

static const uint8_t *input;
static size_t input_size;

static bool read_range(const rtssi_range *range)
{
    const rtssi_region *r = regions;
    while (r < regions + RTSSI_COUNT(regions) &&
           (range->address < r->start || range->address >= r->end))
        r++;
    if (r == regions + RTSSI_COUNT(regions) || range->length > r->end - range->address)
        return false;
    memset(range->into, 0, range->length);
    uint64_t offset = 0;
    for (size_t i = 0; i < RTSSI_COUNT(windows) && offset < input_size;
         offset += windows[i++].length) {
        uint64_t start = RTSSI_MAX(range->address, windows[i].address);
        uint64_t end =
            RTSSI_MIN(range->address + range->length,
                      windows[i].address + RTSSI_MIN(windows[i].length, input_size - offset));
        if (start < end)
            memcpy((char *)range->into + (start - range->address),
                   input + offset + (start - windows[i].address), end - start);
    }
    return true;
}

static size_t gather(rtssi_target *target, const rtssi_range *ranges, size_t count)
{
    (void)target;
    size_t done = 0;
    while (done < count && read_range(&ranges[done]))
        done++;
    return done;
}

static rtss_status read_all(rtssi_target *target, const rtssi_range *ranges, size_t count,
                            rtss_error *error)
{
    (void)error;
    return gather(target, ranges, count) == count ? RTSS_OK : RTSS_ERR_BAD_DATA;
}

static rtss_status load_map(rtssi_target *target, rtssi_map *map, rtss_error *error)
{
    (void)target, (void)error;
    map->regions = memcpy(malloc(sizeof regions), regions, sizeof regions);
    map->region_count = RTSSI_COUNT(regions);
    return RTSS_OK;
}

static int open_module(const rtssi_target *target, const rtssi_module *module)
{
    (void)target, (void)module;
    return -1;
}

static rtss_status check(rtssi_target *target, rtss_error *error)
{
    (void)target, (void)error;
    return RTSS_OK;
}

/* One thread, whose registers are the last bytes of the input. */
static rtss_status pause_target(rtssi_target *target, rtssi_stop *stop, rtss_error *error)
{
    (void)target, (void)error;
    static rtssi_stopped_thread thread = {.hold = RTSSI_THREAD_STOPPED};
    thread.registers.count = RTSSI_MIN(input_size / 8, 4);
    memcpy(thread.registers.words, input + input_size - 8 * thread.registers.count,
           8 * thread.registers.count);
    *stop = (rtssi_stop){.threads = &thread, .count = 1};
    return RTSS_OK;
}

static const rtssi_back_end back_end = {.load_map = load_map,
                                        .open_module = open_module,
                                        .read = read_all,
                                        .gather = gather,
                                        .check = check,
                                        .pause = pause_target};

static bool makes(const char *name,
                  rtss_status (*fill)(rtssi_ghc_heap *, rtss_table *, rtss_error *))
{
    static rtssi_ghc_program program;
    rtssi_target target = {.back_end = &back_end};
    program = (rtssi_ghc_program){
        .target = &target,
        .anchors = {.bss_start = DATA, .bss_end = DATA + 256},
        .layout = rtssi_ghc_layout_of(RTSSI_GHC_RELEASE(9, 6, 6)),
        .stats_address = DATA + 1024,
        .release = RTSSI_GHC_RELEASE(9, 6, 6),
        .generations = {MALLOC + 512, 2, 232},
        .capabilities = {.count = 1, .addresses = {DATA + 128 - GHC_CAP_CURRENT_TSO}}};
    rtss_table_options options = RTSS_TABLE_OPTIONS_INIT;
    options.flags = RTSS_TABLE_VALUES;
    rtssi_ghc_names names = {.program = &program};
    rtssi_ghc_series series = {0};
    rtssi_ghc_heap heap = {.target = &target,
                           .program = &program,
                           .layout = rtssi_ghc_heap_layout_of(program.release),
                           .options = &options,
                           .infos = {.program = &program},
                           .names = &names,
                           .series = &series,
                           .cache = {.target = &target}};
    rtss_table *table;
    rtssi_table_new(name, &table, NULL);
    bool has_rows = fill(&heap, table, NULL) == RTSS_OK && rtss_table_row_count(table) > 0;
    rtss_table_free(table);
    rtssi_ghc_heap_close(&heap);
    rtssi_ghc_names_release(&names);
    rtssi_ghc_series_release(&series);
    return has_rows;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input = data;
    input_size = size;
    int made = makes("heap", rtssi_ghc_take_census) + makes("threads", rtssi_ghc_count_threads) +
               makes("retainers", rtssi_ghc_find_retainers) +
               makes("stacks", rtssi_ghc_take_stacks);
    /* For the test that the seed is a heap, without which little would be fuzzed. */
    if (made < 4 && getenv("MUST_BE_A_HEAP"))
        abort();
    return 0;
}
