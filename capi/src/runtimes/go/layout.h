/* SPDX-License-Identifier: BSD-3-Clause */
/* Where each release of Go keeps what we read. The numbers are in abi/go-layouts.json. */
#ifndef RTSSI_GO_LAYOUT_H
#define RTSSI_GO_LAYOUT_H

#include <stdint.h>

/* Offsets in the runtime's variables and types. abi/go-layout.go gives Go's names for them. */
typedef struct rtssi_go_layout {
    const char *release; /* Such as "1.22". */
    struct {
        uint16_t in_stacks, heap_stats_size; /* The first of three records, and the step. */
        uint16_t last_gc_unix, pause_total_ns, pause_ns, pause_end;
        uint16_t numgc, numforcedgc, last_gc_nanotime;
    } memstats;
    struct {
        uint16_t memory_limit, last_heap_goal, heap_live, globals_scan, heap_marked;
        uint16_t assist_time, idle_mark_time, heap_in_use, heap_free, total_alloc;
    } controller;
    struct {
        uint16_t stwprocs, maxprocs, mark_termination, end, pause_ns, heap1, heap2;
    } work;
    struct {
        uint16_t ngsys, free_lock, free_list, second_free_list, free_count;
        uint16_t second_free_count; /* 0 where one count covers both lists. */
    } sched;
    struct {
        uint16_t free_count;
    } p;
    struct {
        uint16_t funcnametab, pclntable, ftab, text, noptrdata, bss, noptrbss;
    } moduledata;
} rtssi_go_layout;

/* Such as "1.19 to 1.27". */
extern const char rtssi_go_releases[];

/* The layout for a version such as "1.22.3" or "1.27rc1", or NULL. */
const rtssi_go_layout *rtssi_go_layout_of(const char *version);

#endif
