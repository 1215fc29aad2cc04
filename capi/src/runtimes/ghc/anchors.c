/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * GHC's `stats` is a static variable whose symbol is usually stripped. The code that prints it for
 * +RTS -S cannot be stripped, and its format string leads to it. Each reach below is in bytes of
 * code around the use of a string.
 */
#include "runtimes/ghc/anchors.h"

#include "runtimes/ghc/layout.h"
#include "target/processor.h"

/* printRtsInfo() passes this and the version to one call, and the way ("rts_thr") to the next. */
#define VERSION_LABEL "GHC version"
#define VERSION_REACH 40
#define WAY_REACH 128

/* stat_endGC() prints gc.allocated_bytes, gc.copied_bytes and gc.live_bytes with this. */
#define ROW_FORMAT "%9lu %9lu %9lu"
#define ROW_REACH 72
#define LIVE_AFTER_ALLOCATED 8
#define COPIED_AFTER_ALLOCATED 48

/* Around that call, stats_mutex is a first argument 8 times or more, and nothing else thrice. */
#define FUNCTION_REACH_BEFORE 3000
#define FUNCTION_REACH_AFTER 1200
#define LOCK_MIN_USES 5

/* The runtime's strings lie together, unless the linker merged one with the program's. */
#define RUNTIME_STRINGS_SIZE (RTSSI_MIB / 8)

/* The runtime is linked after all Haskell code. Only C libraries, such as libc, come later. */
#define RUNTIME_CODE_REACH RTSSI_MIB
#define PROBE_STEP (RTSSI_MIB / 16)
#define PROBE_SIZE 2048
/* Less read-only data than this is searched as quickly as it is probed. */
#define WORTH_PROBING (4 * RTSSI_MIB)

/* How many copies of a string, and how many uses of each, are tried. */
#define MAX_TRIES 8

bool rtssi_ghc_has_label(rtssi_image *image)
{
    uint64_t address = UINT64_MAX;
    return rtssi_image_find_bytes(image, VERSION_LABEL, sizeof VERSION_LABEL, &address);
}

bool rtssi_ghc_way_has(const rtssi_ghc_anchors *anchors, const char *part)
{
    size_t length = strlen(part);
    for (const char *c = anchors->way; (c = strchr(c, '_')); c++)
        if (strncmp(c + 1, part, length) == 0 && (c[length + 1] == '_' || c[length + 1] == '\0'))
            return true;
    return false;
}

bool rtssi_ghc_is_loaded(const rtssi_ghc_anchors *anchors, uint64_t address)
{
    for (size_t i = 0; i < anchors->loaded_count; i++)
        if (anchors->loaded[i] == address)
            return true;
    return false;
}

/* The first string that the code points to and that `fits`. */
static bool find_string(const rtssi_image *image, const rtssi_references *code,
                        bool (*fits)(const char *), char *string, size_t capacity)
{
    for (const rtssi_reference *each = code->items; each < code->items + code->count; each++) {
        size_t length = each->action == RTSSI_TAKES_ADDRESS
                            ? rtssi_image_read(image, each->address, string, capacity)
                            : 0;
        if (memchr(string, '\0', length) && fits(string))
            return true;
    }
    string[0] = '\0';
    return false;
}

static bool is_version(const char *string)
{
    return rtssi_ghc_parse_release(string) != 0;
}

static bool is_way(const char *string)
{
    return strncmp(string, "rts_", strlen("rts_")) == 0;
}

static bool take_identity(const rtssi_image *image, uint64_t site, rtssi_ghc_anchors *anchors)
{
    rtssi_references code;
    rtssi_find_references(image, site, site + WAY_REACH, &code);
    if (!find_string(image, &code, is_way, anchors->way, sizeof anchors->way))
        return false;
    rtssi_find_references(image, site - VERSION_REACH, site + VERSION_REACH, &code);
    return find_string(image, &code, is_version, anchors->version, sizeof anchors->version);
}

static bool is_in_bss(const rtssi_image *image, uint64_t address)
{
    return address >= image->bss_start && address < image->bss_end && address % 8 == 0;
}

static uint64_t find_lock(const rtssi_image *image, const rtssi_references *code)
{
    const rtssi_reference *end = code->items + code->count;
    uint64_t lock = 0;
    for (const rtssi_reference *each = code->items; each < end; each++) {
        if (!each->is_first_argument || each->address == lock || !is_in_bss(image, each->address))
            continue;
        size_t uses = 0;
        for (const rtssi_reference *other = each; other < end; other++)
            uses += other->is_first_argument && other->address == each->address;
        if (uses >= LOCK_MIN_USES && lock != 0)
            return 0;
        if (uses >= LOCK_MIN_USES)
            lock = each->address;
    }
    return lock;
}

static void take_loads(const rtssi_image *image, const rtssi_references *code,
                       rtssi_ghc_anchors *anchors)
{
    anchors->loaded_count = 0;
    for (const rtssi_reference *each = code->items; each < code->items + code->count; each++)
        if (each->action == RTSSI_LOADS_WORD && is_in_bss(image, each->address) &&
            !rtssi_ghc_is_loaded(anchors, each->address) &&
            anchors->loaded_count < RTSSI_COUNT(anchors->loaded))
            anchors->loaded[anchors->loaded_count++] = each->address;
}

static bool take_addresses(const rtssi_image *image, uint64_t site, rtssi_ghc_anchors *anchors)
{
    rtssi_references code;
    rtssi_find_references(image, site - ROW_REACH, site + ROW_REACH, &code);
    take_loads(image, &code, anchors);
    for (size_t i = 0; i < anchors->loaded_count && !anchors->gc_allocated_bytes; i++)
        if (rtssi_ghc_is_loaded(anchors, anchors->loaded[i] + LIVE_AFTER_ALLOCATED) &&
            rtssi_ghc_is_loaded(anchors, anchors->loaded[i] + COPIED_AFTER_ALLOCATED))
            anchors->gc_allocated_bytes = anchors->loaded[i];
    anchors->loaded_count = 0;
    if (!anchors->gc_allocated_bytes)
        return false;

    rtssi_find_references(image, site - FUNCTION_REACH_BEFORE, site + FUNCTION_REACH_AFTER, &code);
    take_loads(image, &code, anchors);
    if (rtssi_ghc_way_has(anchors, "thr"))
        anchors->lock = find_lock(image, &code);
    return true;
}

typedef bool taker(const rtssi_image *image, uint64_t site, rtssi_ghc_anchors *anchors);

/*
 * Offer `take` each place that uses a string, since the program's own code may use the same one.
 * Returns the address of the copy that it took, which is below `below`, or 0.
 */
static uint64_t any_use(rtssi_image *image, const char *string, uint64_t below, taker *take,
                        rtssi_ghc_anchors *anchors)
{
    size_t size = strlen(string) + 1;
    uint64_t copy = below;
    for (int i = 0; i < MAX_TRIES && rtssi_image_find_bytes(image, string, size, &copy); i++) {
        uint64_t site = UINT64_MAX;
        for (int j = 0; j < MAX_TRIES && rtssi_find_use(image, copy, &site); j++)
            if (take(image, site, anchors))
                return copy;
    }
    return 0;
}

/* The first address within `data` that a little code takes, or 0. */
static uint64_t probe(const rtssi_image *image, uint64_t site, const rtssi_segment *data)
{
    rtssi_references code;
    rtssi_find_references(image, site, site + PROBE_SIZE, &code);
    for (const rtssi_reference *each = code.items; each < code.items + code.count; each++)
        if (each->address >= data->start && each->address < data->end)
            return each->address;
    return 0;
}

/*
 * Megabytes of tables may follow the runtime's strings. So look for the label first around the data
 * that the end of the code uses. Returns the address of a copy, or 0.
 */
static uint64_t guess_label(const rtssi_image *image)
{
    if (image->read_only_count < 2)
        return 0;
    const rtssi_segment *data = &image->read_only[image->read_only_count - 1];
    const rtssi_segment *code = data - 1;
    if (!code->executable || data->end - data->start < WORTH_PROBING)
        return 0;
    uint64_t reach = RTSSI_MIN(RUNTIME_CODE_REACH, code->end - code->start);
    for (uint64_t back = PROBE_STEP; back <= reach; back += PROBE_STEP) {
        uint64_t used = probe(image, code->end - back, data);
        uint64_t label = used + RUNTIME_STRINGS_SIZE / 2;
        rtssi_image nearby = *image;
        nearby.budget = RUNTIME_STRINGS_SIZE;
        if (used && rtssi_image_find_bytes(&nearby, VERSION_LABEL, sizeof VERSION_LABEL, &label))
            return label;
    }
    return 0;
}

/* Take the version and the way. Returns the address of the label that led to them, or 0. */
static uint64_t identify(rtssi_image *image, rtssi_ghc_anchors *anchors)
{
    uint64_t guess = guess_label(image);
    uint64_t label = guess ? any_use(image, VERSION_LABEL, guess + 1, take_identity, anchors) : 0;
    return label ? label : any_use(image, VERSION_LABEL, UINT64_MAX, take_identity, anchors);
}

bool rtssi_ghc_find_anchors(rtssi_image *image, rtssi_ghc_anchors *anchors)
{
    *anchors = (rtssi_ghc_anchors){
        .data_start = image->data_start, .bss_start = image->bss_start, .bss_end = image->bss_end};
    uint64_t label = rtssi_processor_of(image) ? identify(image, anchors) : 0;
    if (label == 0) {
        anchors->way[0] = '\0';
        return false;
    }
    if (!rtssi_ghc_is_too_old(rtssi_ghc_parse_release(anchors->version)) &&
        !any_use(image, ROW_FORMAT, label + RUNTIME_STRINGS_SIZE, take_addresses, anchors))
        any_use(image, ROW_FORMAT, UINT64_MAX, take_addresses, anchors);
    return true;
}
