/* SPDX-License-Identifier: BSD-3-Clause */
#include "target/core_file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/array.h"
#include "linux/files.h"

#define MAX_NOTES_MIB 256
#define MAX_ADDRESS (UINT64_C(1) << 57)
#define NOTE_FILES 0x46494c45 /* NT_FILE, which older C libraries lack. */

/* Offsets in the notes, which are the same on every 64-bit processor. */
enum {
    PROCESS_PID = 24,
    PROCESS_NAME = 40,
    THREAD_REGISTERS = 112,
    THREAD_TAIL = 8,
};

static rtss_status refuse(const rtssi_core_file *core, const char *why, rtss_error *error)
{
    return RTSSI_FAIL(error, RTSS_ERR_BAD_DATA, "%.200s %s", core->path, why);
}

static rtss_status refuse_cut(const rtssi_core_file *core, uint64_t size, rtss_error *error)
{
    return RTSSI_FAIL(error, RTSS_ERR_BAD_DATA,
                      "%.200s is cut off at byte %" PRIu64
                      ": check the room on the disk, `ulimit -c` "
                      "and the limits in coredump.conf, and take the core again",
                      core->path, size);
}

static void take_process(rtssi_core_file *core, const char *note, size_t size)
{
    char *name = core->identity.name;
    if (size < PROCESS_NAME + sizeof core->identity.name)
        return;
    core->identity.pid = (int)(rtssi_load32(note + PROCESS_PID) & INT32_MAX);
    memcpy(name, note + PROCESS_NAME, sizeof core->identity.name - 1);
    for (; *name; name++)
        if (*name < ' ' || *name > '~')
            *name = '?';
}

static bool take_thread(rtssi_core_file *core, const char *note, size_t size)
{
    if (size < THREAD_REGISTERS + THREAD_TAIL)
        return true;
    if (!RTSSI_RESERVE(core->threads, core->thread_capacity, core->thread_count + 1))
        return false;
    rtssi_stopped_thread thread = {.hold = RTSSI_THREAD_STOPPED};
    thread.registers.count =
        RTSSI_MIN((size - THREAD_REGISTERS - THREAD_TAIL) / 8, RTSSI_MAX_REGISTERS);
    memcpy(thread.registers.words, note + THREAD_REGISTERS, 8 * thread.registers.count);

    core->threads[core->thread_count++] = thread;
    return true;
}

static void take_entry(rtssi_core_file *core, const char *note, size_t size)
{
    for (size_t at = 0; at + 16 <= size; at += 16)
        if (rtssi_load64(note + at) == AT_ENTRY)
            core->entry = rtssi_load64(note + at + 8);
}

/* A count and a page size; a start, an end and an offset in pages for each; and then the paths. */
static bool take_mappings(rtssi_core_file *core, char *note, size_t size)
{
    uint64_t count = size >= 16 ? rtssi_load64(note) : 0;
    if (core->mappings || count == 0 || count > (size - 16) / 24)
        return true;
    core->mappings = calloc((size_t)count, sizeof *core->mappings);
    if (!core->mappings)
        return false;
    char *path = note + 16 + 24 * count;
    uint64_t last_end = 0;
    for (const char *row = note + 16; count-- > 0; row += 24) {
        char *path_end = memchr(path, '\0', (size_t)(note + size - path));
        if (!path_end)
            break;
        rtssi_drop_deleted_mark(path);
        rtssi_core_mapping mapping = {rtssi_load64(row), rtssi_load64(row + 8),
                                      rtssi_load64(row + 16) * rtssi_load64(note + 8), path};
        if (mapping.start >= last_end && mapping.start < mapping.end && mapping.end < MAX_ADDRESS &&
            mapping.offset < MAX_ADDRESS) {
            core->mappings[core->mapping_count++] = mapping;
            last_end = mapping.end;
        }
        path = path_end + 1;
    }
    return true;
}

/* False if memory ran out. */
static bool take_notes(rtssi_core_file *core, size_t length)
{
    bool has_memory = true;
    Elf64_Nhdr header;
    for (uint64_t at = 0; has_memory && at + sizeof header <= length;) {
        memcpy(&header, core->notes + at, sizeof header);
        const char *owner = core->notes + at + sizeof header;
        uint64_t start = at + sizeof header + ((uint64_t)header.n_namesz + 3) / 4 * 4;
        at = start + ((uint64_t)header.n_descsz + 3) / 4 * 4;
        if (at > length || header.n_namesz != sizeof "CORE" ||
            memcmp(owner, "CORE", sizeof "CORE") != 0)
            continue;
        char *note = core->notes + start;
        if (header.n_type == NT_PRPSINFO)
            take_process(core, note, header.n_descsz);
        else if (header.n_type == NT_AUXV)
            take_entry(core, note, header.n_descsz);
        else if (header.n_type == NT_PRSTATUS)
            has_memory = take_thread(core, note, header.n_descsz);
        else if (header.n_type == NOTE_FILES)
            has_memory = take_mappings(core, note, header.n_descsz);
    }
    return has_memory;
}

static rtss_status read_notes(rtssi_core_file *core, const Elf64_Phdr *header, rtss_error *error)
{
    if (header->p_filesz > MAX_NOTES_MIB * RTSSI_MIB)
        return refuse(core, "has over 256 MiB of notes, which is the limit", error);
    size_t length = (size_t)header->p_filesz;
    core->notes = malloc(length + 1);
    if (core->notes &&
        pread(core->fd, core->notes, length, (off_t)header->p_offset) != (ssize_t)length)
        return refuse(core, "has notes that cannot be read: copy it again", error);
    return core->notes && take_notes(core, length) ? RTSS_OK : RTSSI_FAIL_MEMORY(error);
}

static int by_address(const void *left, const void *right)
{
    const Elf64_Phdr *a = left;
    const Elf64_Phdr *b = right;
    return (a->p_vaddr > b->p_vaddr) - (a->p_vaddr < b->p_vaddr);
}

/* This leaves only the headers of memory in `loads`. */
static rtss_status take_headers(rtssi_core_file *core, size_t count, uint64_t size,
                                rtss_error *error)
{
    qsort(core->loads, count, sizeof *core->loads, by_address);
    rtss_status status = RTSS_OK;
    uint64_t last_end = 0;
    for (size_t i = 0; i < count && status == RTSS_OK; i++) {
        Elf64_Phdr header = core->loads[i];
        if (header.p_filesz > 0 &&
            (header.p_offset > size || header.p_filesz > size - header.p_offset))
            return refuse_cut(core, size, error);
        if (header.p_type == PT_NOTE && !core->notes)
            status = read_notes(core, &header, error);
        if (header.p_type == PT_LOAD && header.p_vaddr >= last_end &&
            header.p_vaddr < MAX_ADDRESS && header.p_memsz > 0 && header.p_memsz < MAX_ADDRESS &&
            header.p_filesz <= header.p_memsz) {
            core->loads[core->load_count++] = header;
            last_end = header.p_vaddr + header.p_memsz;
        }
    }
    if (status == RTSS_OK && core->mapping_count == 0)
        return refuse(core,
                      "does not list the files of its process: take it with gcore, or with Linux "
                      "3.7 or later",
                      error);
    return status;
}

rtss_status rtssi_core_file_open(rtssi_core_file *core, const char *path, rtss_error *error)
{
    *core = (rtssi_core_file){
        .path = path, .fd = rtssi_open_regular(AT_FDCWD, path), .identity = {.start_ns = -1}};
    struct stat file;
    if (core->fd < 0 || fstat(core->fd, &file) != 0)
        return rtssi_refuse_path(path, error);
    Elf64_Ehdr header;
    if (pread(core->fd, &header, sizeof header, 0) != sizeof header ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_type != ET_CORE)
        return refuse(
            core,
            "is not a core file: if it is compressed, unpack it first, as `coredumpctl dump` does",
            error);
    if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_phentsize != sizeof(Elf64_Phdr))
        return refuse(core, "is not the core of a 64-bit process, and only those can be read",
                      error);
    if (header.e_phnum == PN_XNUM)
        return refuse(core, "has over 65,534 regions of memory, which is the limit", error);
    size_t length = header.e_phnum * sizeof *core->loads;
    core->loads = malloc(length + 1);
    if (!core->loads)
        return RTSSI_FAIL_MEMORY(error);
    if (header.e_phoff >= MAX_ADDRESS ||
        pread(core->fd, core->loads, length, (off_t)header.e_phoff) != (ssize_t)length)
        return refuse_cut(core, (uint64_t)file.st_size, error);
    return take_headers(core, header.e_phnum, (uint64_t)file.st_size, error);
}

void rtssi_core_file_close(rtssi_core_file *core)
{
    if (core->fd >= 0)
        close(core->fd);
    free(core->loads);
    free(core->mappings);
    free(core->threads);
    free(core->notes);
}
