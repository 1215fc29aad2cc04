/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * GHC's `stats` is a static variable whose symbol is usually stripped. The code that prints it for
 * +RTS -S cannot be stripped, and its format string leads to it.
 *
 * This is no disassembler. It tries each byte as the start of the few instructions that matter,
 * and believes a result only when several agree.
 */
#include "source/ghc/find.h"

/* printRtsInfo() passes this and the version to one call, and the way ("rts_thr") to the next. */
#define VERSION_LABEL "GHC version"
#define VERSION_REACH 24
#define WAY_REACH 96

/* stat_endGC() prints gc.allocated_bytes, gc.copied_bytes and gc.live_bytes with this. */
#define ROW_FORMAT "%9lu %9lu %9lu"
#define ROW_REACH 64
#define LIVE_AFTER_ALLOCATED 8
#define COPIED_AFTER_ALLOCATED 48

/* Around that call, stats_mutex is a first argument 8 times or more, and nothing else thrice. */
#define LOCK_REACH_BEFORE 3000
#define LOCK_REACH_AFTER 1200
#define LOCK_MIN_USES 5

/* The runtime's strings lie together, unless the linker merged one with the program's. */
#define RUNTIME_STRINGS_SIZE (RTSSI_MIB / 8)

/* How many copies of a string, and how many uses of each, are tried. */
#define MAX_TRIES 8

#define MAX_INSTRUCTION 7
#define MOVE_REACH 24

typedef struct operand {
    enum {
        OTHER,
        TAKES_ADDRESS,
        LOADS_FROM,
    } action;
    uint64_t address;
    unsigned reg;
} operand;

enum {
    MOV_IMMEDIATE = 0xb8, /* mov $imm32, %reg: the register is in the low three bits. */
    REX_W = 0x48,
    REX_R = 0x04,
    LEA = 0x8d,
    MOV_LOAD = 0x8b,
    MOV_STORE = 0x89,
    MODRM_REG = 0x38,
    MODRM_RIP_RELATIVE = 0x05,
    MODRM_DIRECT = 0xc0,
    RDI = 7,
};

static inline operand decode(const unsigned char *code, uint64_t address)
{
    if ((code[0] & ~7) == MOV_IMMEDIATE)
        return (operand){TAKES_ADDRESS, rtssi_load32(code + 1), code[0] & 7U};
    if ((code[0] & ~REX_R) != REX_W || (code[1] != LEA && code[1] != MOV_LOAD) ||
        (code[2] & ~MODRM_REG) != MODRM_RIP_RELATIVE)
        return (operand){OTHER, 0, 0};
    int64_t displacement = (int32_t)rtssi_load32(code + 3);
    return (operand){code[1] == LEA ? TAKES_ADDRESS : LOADS_FROM,
                     address + MAX_INSTRUCTION + (uint64_t)displacement,
                     (code[0] & REX_R ? 8U : 0U) | (code[2] & MODRM_REG) >> 3U};
}

static const unsigned char *match_use(const rtssi_chunk *chunk, const void *wanted)
{
    uint64_t target = rtssi_load64(wanted);
    size_t whole = chunk->length < MAX_INSTRUCTION ? 0 : chunk->length - MAX_INSTRUCTION + 1;
    for (size_t i = RTSSI_MIN(chunk->starts, whole); i-- > 0;) {
        /* Comparing the two places for an operand first makes the scan several times faster. */
        const unsigned char *code = chunk->bytes + i;
        uint64_t address = chunk->address + i;
        if (rtssi_load32(code + 1) != (uint32_t)target &&
            rtssi_load32(code + 3) != (uint32_t)(target - address - MAX_INSTRUCTION))
            continue;
        operand found = decode(code, address);
        if (found.action == TAKES_ADDRESS && found.address == target)
            return code;
    }
    return NULL;
}

/* The code around a place. Position i holds a whole instruction if i < count. */
typedef struct window {
    unsigned char code[LOCK_REACH_BEFORE + LOCK_REACH_AFTER + MAX_INSTRUCTION];
    uint64_t address;
    size_t count;
} window;

static void read_window(const rtssi_image *image, uint64_t site, size_t before, size_t after,
                        window *w)
{
    w->address = site - before;
    size_t length = rtssi_image_read(image, w->address, w->code, before + after + MAX_INSTRUCTION);
    w->count = length < MAX_INSTRUCTION ? 0 : length - MAX_INSTRUCTION + 1;
}

static operand operand_at(const window *w, size_t i)
{
    return decode(w->code + i, w->address + i);
}

/* The first string that the window's code points to and that `fits`. */
static bool find_string(const rtssi_image *image, const window *w, bool (*fits)(const char *),
                        char *string, size_t capacity)
{
    for (size_t i = 0; i < w->count; i++) {
        operand found = operand_at(w, i);
        size_t length = found.action == TAKES_ADDRESS
                            ? rtssi_image_read(image, found.address, string, capacity)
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

static bool take_identity(const rtssi_image *image, uint64_t site, rtssi_ghc_runtime *runtime)
{
    window w;
    char way[48];
    read_window(image, site, 0, WAY_REACH, &w);
    if (!find_string(image, &w, is_way, way, sizeof way))
        return false;
    runtime->threaded = strstr(way, "_thr") != NULL;
    read_window(image, site, VERSION_REACH, VERSION_REACH, &w);
    return find_string(image, &w, is_version, runtime->version, sizeof runtime->version);
}

static bool is_in_bss(const rtssi_image *image, uint64_t address)
{
    return address >= image->bss_start && address < image->bss_end && address % 8 == 0;
}

/* The address that position i passes as a first argument, or 0. */
static uint64_t first_argument_at(const window *w, size_t i)
{
    operand found = operand_at(w, i);
    if (found.action != TAKES_ADDRESS)
        return 0;
    /* Position-independent code keeps an address that it needs twice in another register. */
    const unsigned char move_to_rdi[] = {
        REX_W | (found.reg & 8 ? REX_R : 0), MOV_STORE,
        (unsigned char)(MODRM_DIRECT | (found.reg & 7) << 3 | RDI)};
    size_t reach = RTSSI_MIN(w->count - i, MOVE_REACH);
    return found.reg == RDI || memmem(w->code + i, reach, move_to_rdi, sizeof move_to_rdi)
               ? found.address
               : 0;
}

static uint64_t find_lock(const rtssi_image *image, uint64_t site)
{
    window w;
    read_window(image, site, LOCK_REACH_BEFORE, LOCK_REACH_AFTER, &w);
    uint64_t lock = 0;
    for (size_t i = 0; i < w.count; i++) {
        uint64_t candidate = first_argument_at(&w, i);
        if (candidate == lock || !is_in_bss(image, candidate))
            continue;
        size_t uses = 0;
        for (size_t j = i; j < w.count; j++)
            uses += first_argument_at(&w, j) == candidate;
        if (uses >= LOCK_MIN_USES && lock != 0)
            return 0;
        if (uses >= LOCK_MIN_USES)
            lock = candidate;
    }
    return lock;
}

static bool loads_from(const window *w, uint64_t address)
{
    for (size_t i = 0; i < w->count; i++) {
        operand found = operand_at(w, i);
        if (found.action == LOADS_FROM && found.address == address)
            return true;
    }
    return false;
}

static bool take_addresses(const rtssi_image *image, uint64_t site, rtssi_ghc_runtime *runtime)
{
    window w;
    read_window(image, site, ROW_REACH, ROW_REACH, &w);
    for (size_t i = 0; i < w.count; i++) {
        operand found = operand_at(&w, i);
        if (found.action == LOADS_FROM && is_in_bss(image, found.address) &&
            loads_from(&w, found.address + LIVE_AFTER_ALLOCATED) &&
            loads_from(&w, found.address + COPIED_AFTER_ALLOCATED)) {
            runtime->gc_allocated_bytes = found.address;
            runtime->lock = runtime->threaded ? find_lock(image, site) : 0;
            return true;
        }
    }
    return false;
}

typedef bool taker(const rtssi_image *image, uint64_t site, rtssi_ghc_runtime *runtime);

/*
 * Offer `take` each place that uses a string, since the program's own code may use the same one.
 * Returns the address of the copy that it took, which is below `below`, or 0.
 */
static uint64_t any_use(rtssi_image *image, const char *string, uint64_t below, taker *take,
                        rtssi_ghc_runtime *runtime)
{
    size_t size = strlen(string) + 1;
    uint64_t copy = below;
    for (int i = 0; i < MAX_TRIES && rtssi_image_find_bytes(image, string, size, &copy); i++) {
        uint64_t site = UINT64_MAX;
        for (int j = 0; j < MAX_TRIES && rtssi_image_find_code(image, match_use, &copy, &site); j++)
            if (take(image, site, runtime))
                return copy;
    }
    return 0;
}

bool rtssi_ghc_search_x86_64(rtssi_image *image, rtssi_ghc_runtime *runtime)
{
    uint64_t label = any_use(image, VERSION_LABEL, UINT64_MAX, take_identity, runtime);
    if (label == 0)
        return false;
    if (!rtssi_ghc_is_too_old(rtssi_ghc_parse_release(runtime->version)) &&
        !any_use(image, ROW_FORMAT, label + RUNTIME_STRINGS_SIZE, take_addresses, runtime))
        any_use(image, ROW_FORMAT, UINT64_MAX, take_addresses, runtime);
    return true;
}
