/* SPDX-License-Identifier: BSD-3-Clause */
#include "target/core.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "linux/files.h"
#include "target/back_end.h"
#include "target/core_file.h"
#include "target/image.h"

#define FIRST_PAGE 4096
#define MAX_OPEN_FILES 500

/* A region, and where its bytes are: the first in the core, and the rest in the file that it maps.
 */
typedef struct piece {
    rtssi_region region;
    uint64_t core_offset, core_length;
    int file; /* -1 if there is none that we can trust. */
    bool owns_file;
} piece;

typedef struct core {
    rtssi_target target;
    rtssi_core_file file;
    piece *pieces; /* In order of address. */
    size_t count;
    const char *program_path; /* As the core names it. */
} core;

static const piece *piece_at(const core *c, uint64_t address)
{
    for (size_t low = 0, high = c->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (address < c->pieces[middle].region.start)
            high = middle;
        else if (address >= c->pieces[middle].region.end)
            low = middle + 1;
        else
            return &c->pieces[middle];
    }
    return NULL;
}

/* Returns how much was read, which is 0 after a failure. */
static size_t read_some(const core *c, uint64_t address, void *into, size_t length)
{
    const piece *p = piece_at(c, address);
    if (!p)
        return 0;
    uint64_t offset = address - p->region.start;
    bool is_in_core = offset < p->core_length;
    /* The file has only the first values of what the process could write to. */
    if (!is_in_core && (p->file < 0 || p->region.writable))
        return 0;
    length =
        (size_t)RTSSI_MIN(length, is_in_core ? p->core_length - offset : p->region.end - address);
    ssize_t got = is_in_core ? pread(c->file.fd, into, length, (off_t)(p->core_offset + offset))
                             : pread(p->file, into, length, (off_t)(p->region.offset + offset));
    return got > 0 ? (size_t)got : 0;
}

static size_t core_gather(rtssi_target *target, const rtssi_range *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t done = 0, got; done < ranges[i].length; done += got) {
            got = read_some((const core *)target, ranges[i].address + done,
                            (char *)ranges[i].into + done, ranges[i].length - done);
            if (got == 0) {
                errno = EFAULT;
                return i;
            }
        }
    }
    return count;
}

static rtss_status core_read(rtssi_target *target, const rtssi_range *ranges, size_t count,
                             rtss_error *error)
{
    size_t done = core_gather(target, ranges, count);
    if (done == count)
        return RTSS_OK;
    return RTSSI_FAIL(error, RTSS_ERR_BAD_DATA,
                      "the core of process %d (%s) lacks the memory at 0x%" PRIx64
                      ": take it again, "
                      "with the default /proc/PID/coredump_filter",
                      RTSSI_PID_AND_NAME(target), ranges[done].address);
}

static rtss_status core_load_map(rtssi_target *target, rtssi_map *map, rtss_error *error)
{
    const core *c = (const core *)target;
    map->regions = calloc(c->count + 1, sizeof *map->regions);
    if (!map->regions)
        return RTSSI_FAIL_MEMORY(error);
    for (; map->region_count < c->count; map->region_count++)
        map->regions[map->region_count] = c->pieces[map->region_count].region;
    map->program_path = c->program_path;
    return RTSS_OK;
}

static int core_open_module(const rtssi_target *target, const rtssi_module *module)
{
    const piece *p = piece_at((const core *)target, module->base);
    return p && p->file >= 0 ? fcntl(p->file, F_DUPFD_CLOEXEC, 0) : -1;
}

static rtss_status core_check(rtssi_target *target, rtss_error *error)
{
    (void)target, (void)error; /* A core never changes. */
    return RTSS_OK;
}

static rtss_status core_fail(const rtssi_target *target, int cause, const char *action,
                             rtss_error *error)
{
    return RTSSI_FAIL_OS(error, RTSS_ERR_BAD_DATA, cause,
                         "cannot %s of process %d (%s) from its core: %s", action,
                         RTSSI_PID_AND_NAME(target), strerror(cause));
}

static rtss_status core_pause(rtssi_target *target, rtssi_stop *stop, rtss_error *error)
{
    (void)error;
    const core *c = (const core *)target;
    stop->threads = c->file.threads;
    stop->count = c->file.thread_count;
    return RTSS_OK;
}

static void core_close(rtssi_target *target)
{
    core *c = (core *)target;
    for (size_t i = 0; c->pieces && i < c->count; i++)
        if (c->pieces[i].owns_file)
            close(c->pieces[i].file);
    free(c->pieces);
    rtssi_core_file_close(&c->file);
    free(c);
}

static const rtssi_back_end core_back_end = {
    .load_map = core_load_map,
    .open_module = core_open_module,
    .read = core_read,
    .gather = core_gather,
    .check = core_check,
    .fail = core_fail,
    .pause = core_pause,
    .close = core_close,
};

/* The kernel describes every region. gcore leaves out those of files that the process has not
 * changed. */
static void join_lists(core *c)
{
    const Elf64_Phdr *load = c->file.loads;
    const Elf64_Phdr *loads_end = load + c->file.load_count;
    const rtssi_core_mapping *mapping = c->file.mappings;
    const rtssi_core_mapping *mappings_end = mapping + c->file.mapping_count;
    while (load < loads_end || mapping < mappings_end) {
        uint64_t start = RTSSI_MIN(load < loads_end ? load->p_vaddr : UINT64_MAX,
                                   mapping < mappings_end ? mapping->start : UINT64_MAX);
        piece p = {.region = {.start = start, .path = "", .readable = true}, .file = -1};
        if (load < loads_end && load->p_vaddr == start) {
            p.region.end = start + load->p_memsz;
            p.region.writable = load->p_flags & PF_W;
            p.region.executable = load->p_flags & PF_X;
            p.core_offset = load->p_offset;
            p.core_length = load++->p_filesz;
        }
        if (mapping < mappings_end && mapping->start == start) {
            p.region.end = mapping->end;
            p.region.offset = mapping->offset;
            p.region.path = mapping++->path;
        }
        if (c->file.entry >= start && c->file.entry < p.region.end && p.region.path[0])
            c->program_path = p.region.path;
        if (c->count == 0 || c->pieces[c->count - 1].region.end <= start)
            c->pieces[c->count++] = p;
    }
}

/* A core has the first page of each ELF file, and with it the sizes of its parts and any build id.
 */
static bool is_same_file(const core *c, const piece *first, int fd)
{
    char theirs[FIRST_PAGE] = "";
    char ours[FIRST_PAGE] = "";
    ssize_t length = pread(fd, ours, sizeof ours, 0);
    return length >= SELFMAG && memcmp(ours, ELFMAG, SELFMAG) == 0 &&
           read_some(c, first->region.start, theirs, (size_t)length) == (size_t)length &&
           memcmp(theirs, ours, (size_t)length) == 0;
}

static bool starts_elf_file(const core *c, const piece *p)
{
    char magic[SELFMAG];
    return p->region.path[0] && p->region.offset == 0 &&
           read_some(c, p->region.start, magic, sizeof magic) == sizeof magic &&
           memcmp(magic, ELFMAG, SELFMAG) == 0;
}

/* Give the file to the pieces that follow its first, and mark its code, where the core does not. */
static void share_file(core *c, piece *first, int fd)
{
    rtssi_image image = {.file = fd, .base = first->region.start};
    bool is_loaded = rtssi_image_load(&image) == RTSSI_IMAGE_OK;
    first->owns_file = true;
    for (piece *p = first; p < c->pieces + c->count; p++) {
        if (!p->region.path[0])
            continue;
        if (strcmp(p->region.path, first->region.path) != 0 ||
            (p != first && starts_elf_file(c, p)))
            break;
        p->file = fd;
        for (size_t i = 0; is_loaded && i < image.read_only_count; i++)
            p->region.executable |= image.read_only[i].executable &&
                                    image.read_only[i].start < p->region.end &&
                                    image.read_only[i].end > p->region.start;
    }
}

static rtss_status refuse_program(const core *c, const char *path, bool is_missing,
                                  rtss_error *error)
{
    if (is_missing)
        return RTSSI_FAIL_OS(
            error, RTSS_ERR_SYSTEM, errno,
            "cannot read the core's program %.200s (%s): say where it is with --exe", path,
            strerror(errno));
    return RTSSI_FAIL(
        error, RTSS_ERR_BAD_DATA,
        "%.200s is not the program that process %d (%s) ran: give that very build with --exe", path,
        RTSSI_PID_AND_NAME(&c->target));
}

static rtss_status open_files(core *c, const char *program, rtssi_log log, rtss_error *error)
{
    bool has_program = false;
    size_t opened = 0;
    for (piece *p = c->pieces; p < c->pieces + c->count && opened < MAX_OPEN_FILES; p++) {
        if (p->file >= 0 || !starts_elf_file(c, p))
            continue;
        bool is_program = c->program_path && strcmp(p->region.path, c->program_path) == 0;
        const char *path = is_program && program ? program : p->region.path;
        int fd = rtssi_open_regular(AT_FDCWD, path);
        if (fd >= 0 && is_same_file(c, p, fd)) {
            share_file(c, p, fd);
            has_program |= is_program;
            opened++;
            continue;
        }
        if (fd >= 0)
            close(fd);
        if (is_program)
            return refuse_program(c, path, fd < 0, error);
        rtssi_log_line(&log, RTSS_LOG_NOTE, "the library %.200s is %s, so its code is left out",
                       path, fd < 0 ? "not here" : "not the one that the process had");
    }
    return has_program
               ? RTSS_OK
               : RTSSI_FAIL(error, RTSS_ERR_BAD_DATA,
                            "%.200s does not show which program it is of: take it again, with "
                            "the default /proc/PID/coredump_filter",
                            c->file.path);
}

rtss_status rtssi_target_open_core(const char *path, const char *program, rtssi_log log,
                                   rtssi_target **target, rtss_error *error)
{
    *target = NULL;
    core *c = calloc(1, sizeof *c);
    if (!c)
        return RTSSI_FAIL_MEMORY(error);
    rtss_status status = rtssi_core_file_open(&c->file, path, error);
    c->target = (rtssi_target){.back_end = &core_back_end, .identity = c->file.identity};
    if (status == RTSS_OK) {
        c->pieces = calloc(c->file.load_count + c->file.mapping_count + 1, sizeof *c->pieces);
        status = c->pieces ? RTSS_OK : RTSSI_FAIL_MEMORY(error);
    }
    if (status == RTSS_OK) {
        join_lists(c);
        status = open_files(c, program, log, error);
    }
    if (status == RTSS_OK)
        *target = &c->target;
    else
        core_close(&c->target);
    return status;
}
