/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/go/variables.h"

static bool is_in(rtssi_span span, uint64_t address)
{
    return address >= span.start && address < span.end;
}

static bool uses(const rtssi_references *code, uint64_t address)
{
    for (size_t i = 0; i < code->count; i++)
        if (code->items[i].address == address)
            return true;
    return false;
}

/* The one address in `section` at which the code uses all of a variable's `members`, or 0. */
static uint64_t find_variable(const rtssi_references *code, rtssi_span section,
                              const uint16_t *members, size_t count)
{
    uint64_t found = 0;
    for (size_t i = 0; i < code->count; i++) {
        uint64_t base = code->items[i].address - members[0];
        bool fits = is_in(section, code->items[i].address);
        for (size_t m = 1; fits && m < count; m++)
            fits = uses(code, base + members[m]);
        if (fits && found && base != found)
            return 0;
        found = fits ? base : found;
    }
    return found;
}

#define FIND_VARIABLE(code, section, members)                                                      \
    find_variable(code, section, members, RTSSI_COUNT(members))

static void find_collector(const rtssi_go_functions *f, const rtssi_go_layout *l,
                           rtssi_go_variables *found)
{
    const uint16_t memstats[] = {l->memstats.last_gc_unix,    l->memstats.pause_total_ns,
                                 l->memstats.pause_ns,        l->memstats.pause_end,
                                 l->memstats.numgc,           l->memstats.numforcedgc,
                                 l->memstats.last_gc_nanotime};
    const uint16_t controller[] = {l->controller.last_heap_goal, l->controller.heap_live,
                                   l->controller.globals_scan,   l->controller.assist_time,
                                   l->controller.idle_mark_time, l->controller.heap_in_use};
    const uint16_t work[] = {l->work.stwprocs, l->work.maxprocs, l->work.mark_termination,
                             l->work.end,      l->work.pause_ns, l->work.heap1,
                             l->work.heap2};
    rtssi_references code;
    rtssi_go_accesses_of(f, "runtime.gcMarkTermination", &code);
    found->memstats = FIND_VARIABLE(&code, f->noptrbss, memstats);
    found->controller = FIND_VARIABLE(&code, f->noptrbss, controller);
    found->work = FIND_VARIABLE(&code, f->bss, work);
}

static void find_scheduler(const rtssi_go_functions *f, const rtssi_go_layout *l,
                           rtssi_go_variables *found)
{
    const uint16_t sched[] = {
        l->sched.free_lock, l->sched.free_list, l->sched.second_free_list, l->sched.free_count,
        l->sched.second_free_count ? l->sched.second_free_count : l->sched.free_count};
    const uint16_t word[] = {0};
    const uint16_t slice[] = {0, sizeof(uint64_t)}; /* Its address and its length. */
    rtssi_references code;
    rtssi_go_accesses_of(f, "runtime.gfget", &code);
    found->sched = FIND_VARIABLE(&code, f->bss, sched);
    rtssi_go_accesses_of(f, "runtime.forEachGRace", &code);
    found->allglen = FIND_VARIABLE(&code, f->noptrbss, word);
    rtssi_go_accesses_of(f, "runtime.preemptall", &code);
    found->allp = FIND_VARIABLE(&code, f->bss, slice);
}

rtssi_go_variables rtssi_go_find_variables(const rtssi_go_functions *functions,
                                           const rtssi_go_layout *layout)
{
    rtssi_go_variables found = {0};
    find_collector(functions, layout, &found);
    find_scheduler(functions, layout, &found);
    return found;
}
