/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/capabilities.h"

enum {
    /* In a gc_thread. Its first workspace opens with the first generation and the thread itself. */
    CAP = 0,
    NEAR_WORKSPACE = 192,
    FAR_WORKSPACE = 256, /* In the threaded runtime up to 9.0. */
};

/* The address of a gc_thread's Capability, or 0 if `thread` is no gc_thread. */
static uint64_t capability_of(rtssi_target *target, uint64_t generations, uint64_t thread)
{
    const uint64_t workspace[] = {generations, thread};
    unsigned char raw[FAR_WORKSPACE + sizeof workspace];
    bool fits = rtssi_target_peek(target, thread, raw, sizeof raw) &&
                (memcmp(raw + NEAR_WORKSPACE, workspace, sizeof workspace) == 0 ||
                 memcmp(raw + FAR_WORKSPACE, workspace, sizeof workspace) == 0);
    return fits ? rtssi_load64(raw + CAP) : 0;
}

static void add_sign(rtssi_ghc_capabilities *c, uint64_t address, size_t length, uint64_t value)
{
    c->signs[c->sign_count].address = address;
    c->signs[c->sign_count].length = length;
    c->signs[c->sign_count++].value = value;
}

/* The array does not hold its length, so it ends at the first word that is not the next thread. */
static void count_capabilities(rtssi_ghc_capabilities *c, rtssi_target *target)
{
    uint64_t array = rtssi_target_follow(target, c->variable);
    uint64_t last_enabled = 0;
    uint64_t first_disabled = 0;
    uint64_t thread = 0;
    c->count = c->enabled = 0;
    c->sign_count = 0;
    for (; c->count < RTSSI_GHC_MAX_CAPABILITIES; c->count++) {
        thread = rtssi_target_follow(target, array + sizeof thread * c->count);
        uint64_t capability = capability_of(target, c->generations, thread);
        unsigned char raw[GHC_CAP_DISABLED - GHC_CAP_NUMBER + 1];
        if (!capability ||
            !rtssi_target_peek(target, capability + GHC_CAP_NUMBER, raw, sizeof raw) ||
            rtssi_load32(raw) != c->count || raw[GHC_CAP_DISABLED - GHC_CAP_NUMBER] > 1)
            break;
        c->gc_threads[c->count] = thread;
        c->addresses[c->count] = capability;
        if (!raw[GHC_CAP_DISABLED - GHC_CAP_NUMBER]) {
            c->enabled++;
            last_enabled = capability;
        } else if (!first_disabled) {
            first_disabled = capability;
        }
    }
    add_sign(c, c->variable, sizeof array, array);
    if (c->enabled == 0 || c->count == RTSSI_GHC_MAX_CAPABILITIES) {
        c->count = c->enabled = 0;
        return;
    }
    add_sign(c, array + sizeof thread * c->count, sizeof thread, thread);
    if (c->enabled > 1)
        add_sign(c, last_enabled + GHC_CAP_DISABLED, 1, 0);
    if (first_disabled) {
        uint64_t is_true = 0;
        memset(&is_true, 1, 1); /* The first byte, in either byte order. */
        add_sign(c, first_disabled + GHC_CAP_DISABLED, 1, is_true);
    }
}

struct search {
    rtssi_target *target;
    rtssi_ghc_capabilities *found;
};

static bool take_array(uint64_t variable, uint64_t array, const unsigned char *raw, void *context)
{
    (void)array;
    struct search *search = context;
    uint64_t thread = rtssi_load64(raw);
    const rtssi_region *region = rtssi_map_region_at(rtssi_target_map(search->target), thread);
    if (!region || !region->writable ||
        !capability_of(search->target, search->found->generations, thread))
        return false;
    search->found->variable = variable;
    return true;
}

void rtssi_ghc_find_capabilities(const rtssi_ghc_bss *bss, rtssi_target *target, uint64_t near,
                                 const rtssi_ghc_generations *generations,
                                 rtssi_ghc_capabilities *capabilities)
{
    capabilities->generations = generations->address;
    struct search search = {target, capabilities};
    if (rtssi_ghc_bss_any_pointer(bss, target, near, sizeof(uint64_t), take_array, &search))
        count_capabilities(capabilities, target);
}

size_t rtssi_ghc_stamp_ranges(const rtssi_ghc_capabilities *capabilities, uint64_t release,
                              bool threaded, rtssi_ghc_stamps *stamps, rtssi_range *ranges)
{
    const rtssi_ghc_thread_layout *layout = rtssi_ghc_thread_layout_of(release);
    uint64_t started = threaded ? layout->threaded_gc_start_elapsed : layout->gc_start_elapsed;
    for (size_t i = 0; i < capabilities->count; i++)
        ranges[i] = (rtssi_range){capabilities->gc_threads[i] + started -
                                      offsetof(rtssi_ghc_stamps, started_ns),
                                  &stamps[i], sizeof *stamps};
    return capabilities->count;
}

rtssi_ghc_stamps rtssi_ghc_latest_stamps(const rtssi_ghc_stamps *stamps, size_t count)
{
    rtssi_ghc_stamps latest = {0};
    for (size_t i = 0; i < count; i++) {
        latest.asked_ns = RTSSI_MAX(latest.asked_ns, stamps[i].asked_ns);
        latest.started_ns = RTSSI_MAX(latest.started_ns, stamps[i].started_ns);
    }
    return latest;
}

size_t rtssi_ghc_sign_ranges(const rtssi_ghc_capabilities *capabilities,
                             uint64_t values[RTSSI_GHC_MAX_SIGNS], rtssi_range *ranges)
{
    for (size_t i = 0; i < capabilities->sign_count; i++) {
        values[i] = 0;
        ranges[i] = (rtssi_range){capabilities->signs[i].address, &values[i],
                                  capabilities->signs[i].length};
    }
    return capabilities->sign_count;
}

void rtssi_ghc_update_capabilities(rtssi_ghc_capabilities *capabilities, rtssi_target *target,
                                   const uint64_t *values)
{
    bool has_changed = !values;
    for (size_t i = 0; values && i < capabilities->sign_count; i++)
        has_changed |= values[i] != capabilities->signs[i].value;
    if (capabilities->variable && (has_changed || capabilities->may_be_changing))
        count_capabilities(capabilities, target);
    /* The runtime lists a new thread before it fills it in, so the next read counts again. */
    capabilities->may_be_changing = has_changed;
}
