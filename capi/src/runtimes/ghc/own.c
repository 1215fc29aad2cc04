/* SPDX-License-Identifier: BSD-3-Clause */
/* The reader of the GHC runtime in this process, through the runtime's own functions. */
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

#include "linux/fork.h"
#include "runtimes/ghc/check.h"
#include "runtimes/ghc/derive.h"
#include "runtimes/ghc/find.h"
#include "runtimes/ghc/glance.h"
#include "source/runtime.h"

/* These resolve if the runtime was linked into the program, and are NULL otherwise. */
extern void getRTSStats(void *stats) __attribute__((weak));
extern bool getRTSStatsEnabled(void) __attribute__((weak));
extern unsigned char RtsFlags[] __attribute__((weak));

/* Room for a runtime whose struct is larger than the layout that the caller chose for it. */
#define BUFFER_SIZE 4096

typedef struct own {
    void *library; /* Keeps a runtime that was loaded by dlopen() from being unloaded. */
    void (*get_stats)(void *stats);
    bool (*is_enabled)(void);
    const unsigned char *raw_flags;
    rtssi_ghc_program program;
    rtssi_ghc_flags flags;
    unsigned fork_count;
    rtss_stats previous;
    rtssi_ghc_glancer glancer;
} own;

static int take_library_name(struct dl_phdr_info *library, size_t size, void *name)
{
    (void)size;
    const char *slash = strrchr(library->dlpi_name, '/');
    if (!rtssi_ghc_is_shared_runtime(slash ? slash + 1 : library->dlpi_name))
        return 0;
    *(const char **)name = library->dlpi_name;
    return 1;
}

static bool find_symbols(own *o)
{
    o->get_stats = getRTSStats;
    o->is_enabled = getRTSStatsEnabled;
    o->raw_flags = RtsFlags;
    const char *name = NULL;
    if (!o->get_stats && dl_iterate_phdr(take_library_name, &name))
        o->library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (o->library) {
        /* POSIX's way to make a function pointer of a void pointer. */
        *(void **)&o->get_stats = dlsym(o->library, "getRTSStats");
        *(void **)&o->is_enabled = dlsym(o->library, "getRTSStatsEnabled");
        o->raw_flags = dlsym(o->library, "RtsFlags");
    }
    return o->get_stats && o->is_enabled && o->raw_flags;
}

static bool own_timing(void *state)
{
    return ((own *)state)->is_enabled();
}

static rtss_status own_read(void *state, rtss_stats *stats, rtss_error *error)
{
    own *o = state;
    if (o->fork_count != rtssi_fork_count) /* forkProcess starts the child's figures afresh. */
        rtssi_stats_reset(&o->previous);
    o->fork_count = rtssi_fork_count;

    _Alignas(uint64_t) unsigned char raw[BUFFER_SIZE];
    o->get_stats(raw);
    /* It fills in the current times even with timing off, when GC time would pass for the
     * mutator's. */
    bool timed = o->is_enabled() || rtssi_load64(raw + o->program.layout->gc_elapsed_ns) != 0;
    if (!timed)
        memset(raw + o->program.layout->elapsed_ns, 0, sizeof(int64_t));
    unsigned known = (o->program.threaded ? RTSSI_GHC_THREADED : 0U) |
                     (timed ? RTSSI_GHC_TIMED : 0U) |
                     (o->previous.gcs > 0 ? RTSSI_GHC_COLLECTED : 0U);
    rtssi_ghc_decode(o->program.layout, raw, known, stats);
    if (!rtssi_ghc_widen_counts(stats, &o->previous) || !rtssi_ghc_is_well_formed(stats))
        return RTSSI_FAIL(
            error, RTSS_ERR_BAD_DATA,
            "this process's statistics do not fit GHC's layout %s: choose another (%s)",
            o->program.layout->name, rtssi_ghc_layout_names);

    bool exact = o->program.threaded && o->program.layout->has_lock;
    RTSSI_SET(stats, consistency, exact ? RTSS_CONSISTENCY_EXACT : RTSS_CONSISTENCY_BEST_EFFORT);
    /* getRTSStats() counts these two from the end of start-up. */
    if (RTSS_HAS(stats, cpu_ns))
        stats->cpu_ns += stats->init_cpu_ns;
    if (RTSS_HAS(stats, elapsed_ns))
        stats->elapsed_ns += stats->init_elapsed_ns;
    rtssi_ghc_derive_times(o->program.layout, RTSS_TIMES_AT_SAMPLE, stats);

    /* The kernel makes this copy, which is safe after hs_exit() has freed the storage too. */
    rtssi_ghc_storage_copy copy;
    rtssi_range ranges[RTSSI_GHC_MAX_STORAGE_RANGES];
    size_t count = rtssi_ghc_storage_ranges(&o->program, &copy, ranges);
    bool has_storage = rtssi_target_gather(o->program.target, ranges, count) == count;
    rtssi_ghc_derive(&o->program, o->flags, has_storage ? &copy : NULL, stats, &o->previous);
    return RTSS_OK;
}

static bool own_glance(void *state, rtssi_glance *glance)
{
    own *o = state;
    return rtssi_ghc_glance(&o->program, &o->glancer, glance);
}

/* A newer release of a known series is checked as it would be from another process. */
static rtss_status check_series(rtssi_ghc_program *program, rtss_error *error)
{
    bool is_settled;
    rtss_status status = rtssi_ghc_locate(program, true, error);
    if (status == RTSS_OK)
        status = rtssi_ghc_check_layout(program, &is_settled, error);
    return status;
}

static rtss_status own_open(rtssi_opening *opening, rtss_error *error)
{
    static const unsigned char unset_flags[RTSSI_GHC_FLAGS_SIZE];
    own *o = opening->state = calloc(1, sizeof *o);
    if (!o)
        return RTSSI_FAIL_MEMORY(error);
    if (!find_symbols(o))
        return RTSSI_NOT_HERE;
    if (memcmp(o->raw_flags, unset_flags, sizeof unset_flags) == 0)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "this process has GHC's runtime but has not started it: call hs_init");

    /* The runtime exports no version, so that comes from its code, as in another process. */
    rtssi_ghc_program *program = &o->program;
    program->target = opening->target;
    rtssi_ghc_find(opening->target, true, &program->anchors, NULL);
    (void)snprintf(opening->version, sizeof opening->version, "%s", program->anchors.version);
    rtss_status status =
        rtssi_ghc_choose_layout(program, opening->request->options.ghc_layout, error);
    if (status == RTSS_OK && program->choice == RTSSI_GHC_KNOWN_SERIES)
        status = check_series(program, error);
    else if (status == RTSS_OK && program->anchors.bss_end)
        rtssi_ghc_locate(program, true, NULL); /* The statistics do not depend on this. */
    if (status != RTSS_OK)
        return status;
    o->flags = rtssi_ghc_decode_flags(program->flags_layout, o->raw_flags);
    rtssi_stats_reset(&o->previous);
    return RTSS_OK;
}

static void own_close(void *state)
{
    own *o = state;
    if (o->library)
        dlclose(o->library);
    free(o);
}

const rtssi_reader rtssi_ghc_own_reader = {
    .describes_gcs = true,
    .trust_ns = 50 * RTSSI_MS,
    .open = own_open,
    .read = own_read,
    .glance = own_glance,
    .timing = own_timing,
    .close = own_close,
};
