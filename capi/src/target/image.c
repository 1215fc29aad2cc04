/* SPDX-License-Identifier: BSD-3-Clause */
#include "target/image.h"

#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "target/lanes.h"
#include "target/misses.h"

#define MAX_ADDRESS (UINT64_C(1) << 57) /* Linux gives no process more, so sums cannot wrap. */
#define CHUNK_SIZE ((size_t)64 * 1024)
#define STRIDE ((size_t)4 * RTSSI_LANES)

static bool read_at(const rtssi_image *image, uint64_t address, uint64_t offset, void *into,
                    size_t length)
{
    if (image->file < 0)
        return rtssi_target_peek(image->target, address, into, length);
    errno = EFAULT;
    return pread(image->file, into, length, (off_t)offset) == (ssize_t)length;
}

static rtssi_image_result add_segment(rtssi_image *image, const Elf64_Phdr *header)
{
    uint64_t start = header->p_vaddr + image->bias;
    if (start >= MAX_ADDRESS || header->p_offset >= MAX_ADDRESS || header->p_memsz >= MAX_ADDRESS ||
        header->p_filesz > header->p_memsz)
        return RTSSI_IMAGE_DAMAGED;
    uint64_t end = start + header->p_filesz;

    if (header->p_flags & PF_W) {
        image->data_start = RTSSI_MIN(image->data_start, start);
        if (end - start > image->data.end - image->data.start)
            image->data = (rtssi_segment){start, end, header->p_offset, false};
        if (header->p_memsz - header->p_filesz > image->bss_end - image->bss_start) {
            image->bss_start = end;
            image->bss_end = start + header->p_memsz;
        }
    } else if (image->read_only_count < RTSSI_MAX_SEGMENTS) {
        image->read_only[image->read_only_count++] =
            (rtssi_segment){start, end, header->p_offset, header->p_flags & PF_X};
    }
    return RTSSI_IMAGE_OK;
}

static rtssi_image_result add_segments(rtssi_image *image, const Elf64_Phdr *headers, size_t count)
{
    rtssi_image_result result = RTSSI_IMAGE_DAMAGED;
    const Elf64_Phdr *first = NULL;
    for (const Elf64_Phdr *header = headers; header < headers + count; header++) {
        if (header->p_type != PT_LOAD)
            continue;
        if (!first)
            first = header;
        image->bias = image->base - (first->p_vaddr - first->p_offset);
        result = add_segment(image, header);
        if (result != RTSSI_IMAGE_OK)
            break;
    }
    return result;
}

static rtssi_image_result why_unread(void)
{
    return errno == EFAULT ? RTSSI_IMAGE_DAMAGED : RTSSI_IMAGE_UNREADABLE;
}

/* Where the program headers are, in either class of file. */
static Elf64_Ehdr widen_file_header(const Elf64_Ehdr *header)
{
    if (header->e_ident[EI_CLASS] != ELFCLASS32)
        return *header;
    Elf32_Ehdr narrow;
    memcpy(&narrow, header, sizeof narrow);
    return (Elf64_Ehdr){.e_machine = narrow.e_machine,
                        .e_phoff = narrow.e_phoff,
                        .e_phentsize = narrow.e_phentsize,
                        .e_phnum = narrow.e_phnum};
}

/* In place, so from the last to the first. */
static void widen_program_headers(Elf64_Phdr *headers, size_t count)
{
    while (count-- > 0) {
        Elf32_Phdr narrow;
        memcpy(&narrow, (const char *)headers + count * sizeof narrow, sizeof narrow);
        headers[count] = (Elf64_Phdr){.p_type = narrow.p_type,
                                      .p_flags = narrow.p_flags,
                                      .p_offset = narrow.p_offset,
                                      .p_vaddr = narrow.p_vaddr,
                                      .p_filesz = narrow.p_filesz,
                                      .p_memsz = narrow.p_memsz};
    }
}

rtssi_image_result rtssi_image_load(rtssi_image *image)
{
    Elf64_Ehdr header;
    Elf64_Phdr headers[RTSSI_MAX_PROGRAM_HEADERS];
    image->read_only_count = 0;
    image->data_start = UINT64_MAX;
    image->bss_start = image->bss_end = 0;
    image->data = (rtssi_segment){0};
    if (!read_at(image, image->base, 0, &header, sizeof header))
        return why_unread();
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return RTSSI_IMAGE_DAMAGED;
    image->is_32_bit = header.e_ident[EI_CLASS] == ELFCLASS32;
    header = widen_file_header(&header);
    size_t entry_size = image->is_32_bit ? sizeof(Elf32_Phdr) : sizeof(Elf64_Phdr);
    if (header.e_phentsize != entry_size || header.e_phoff >= MAX_ADDRESS)
        return RTSSI_IMAGE_DAMAGED;
    if (header.e_phnum > RTSSI_MAX_PROGRAM_HEADERS)
        return RTSSI_IMAGE_TOO_MANY_HEADERS;
    if (!read_at(image, image->base + header.e_phoff, header.e_phoff, headers,
                 header.e_phnum * entry_size))
        return why_unread();
    if (image->is_32_bit)
        widen_program_headers(headers, header.e_phnum);
    image->machine = header.e_machine;
    return add_segments(image, headers, header.e_phnum);
}

rtssi_image_result rtssi_image_open(rtssi_image *image, rtssi_target *target,
                                    const rtssi_module *module, uint64_t budget)
{
    *image = (rtssi_image){.target = target,
                           .file = rtssi_target_open_module(target, module),
                           .base = module->base,
                           .budget = budget};
    return rtssi_image_load(image);
}

void rtssi_image_close(rtssi_image *image)
{
    if (image->file >= 0)
        close(image->file);
    image->file = -1;
}

const rtssi_segment *rtssi_image_segment_at(const rtssi_image *image, uint64_t address)
{
    for (size_t i = 0; i < image->read_only_count; i++)
        if (address >= image->read_only[i].start && address < image->read_only[i].end)
            return &image->read_only[i];
    return NULL;
}

uint64_t rtssi_image_linked_pointer(const rtssi_image *image, uint64_t address)
{
    bool is_in_data = address >= image->data_start && address < image->bss_start;
    return is_in_data && image->target ? rtssi_target_follow(image->target, address) : 0;
}

static size_t read_segment(const rtssi_image *image, const rtssi_segment *segment, uint64_t address,
                           void *into, size_t length)
{
    length = (size_t)RTSSI_MIN(length, segment->end - address);
    uint64_t offset = segment->offset + (address - segment->start);
    return read_at(image, address, offset, into, length) ? length : 0;
}

size_t rtssi_image_read(const rtssi_image *image, uint64_t address, void *into, size_t length)
{
    const rtssi_segment *segment = rtssi_image_segment_at(image, address);
    return segment ? read_segment(image, segment, address, into, length) : 0;
}

bool rtssi_image_read_data(const rtssi_image *image, uint64_t address, void *into, size_t length)
{
    return address >= image->data.start && address < image->data.end &&
           read_segment(image, &image->data, address, into, length) == length;
}

const char *rtssi_image_string(const rtssi_image *image, uint64_t address, char *text,
                               size_t capacity)
{
    text[rtssi_image_read(image, address, text, capacity - 1)] = '\0';
    return text;
}

struct search {
    rtssi_matcher *match;
    const void *wanted;
    bool code_only;
    unsigned char *buffer;
    bool has_gap; /* Something could not be read. */
};

static bool search_segment(rtssi_image *image, const rtssi_segment *segment, struct search *search,
                           uint64_t *address)
{
    rtssi_chunk chunk = {.bytes = search->buffer, .address = RTSSI_MIN(*address, segment->end)};
    while (chunk.address > segment->start && image->budget > 0) {
        image->budget -= RTSSI_MIN(image->budget, CHUNK_SIZE);
        chunk.starts = (size_t)RTSSI_MIN(chunk.address - segment->start, CHUNK_SIZE);
        chunk.address -= chunk.starts;
        chunk.length = read_segment(image, segment, chunk.address, search->buffer,
                                    chunk.starts + RTSSI_MAX_MATCH_LENGTH);
        if (chunk.length == 0) {
            search->has_gap = true;
            return false;
        }
        const unsigned char *found = search->match(&chunk, search->wanted);
        if (found) {
            *address = chunk.address + (uint64_t)(found - chunk.bytes);
            return true;
        }
    }
    return false;
}

static bool search_image(rtssi_image *image, struct search *search, uint64_t *address)
{
    bool found = false;
    search->buffer = malloc(CHUNK_SIZE + RTSSI_MAX_MATCH_LENGTH);
    search->has_gap = !search->buffer;
    for (size_t i = image->read_only_count; search->buffer && !found && i-- > 0;)
        if (image->read_only[i].executable || !search->code_only)
            found = search_segment(image, &image->read_only[i], search, address);
    free(search->buffer);
    return found;
}

bool rtssi_image_find_code(rtssi_image *image, rtssi_matcher *match, const void *wanted,
                           uint64_t *address)
{
    return search_image(
        image, &(struct search){.match = match, .wanted = wanted, .code_only = true}, address);
}

struct needle {
    const unsigned char *bytes;
    size_t size;
};

/* Whether the needle's first and middle bytes are found at any of a stride of places. */
static bool may_hold(const unsigned char *bytes, struct needle needle)
{
    size_t middle = needle.size / 2;
    rtssi_lanes both = {0};
#pragma GCC unroll 4
    for (size_t i = 0; i < STRIDE; i += RTSSI_LANES)
        both |= (rtssi_lanes)((RTSSI_LANES_AT(bytes + i) == needle.bytes[0]) &
                              (RTSSI_LANES_AT(bytes + i + middle) == needle.bytes[middle]));
    return rtssi_any_lane(&both);
}

/* This is several times faster than memmem(), and runs backwards. */
static const unsigned char *match_bytes(const rtssi_chunk *chunk, const void *wanted)
{
    const struct needle *needle = wanted;
    size_t whole = chunk->length < needle->size ? 0 : chunk->length - needle->size + 1;
    size_t end = RTSSI_MIN(chunk->starts, whole);
    for (size_t start; end > 0; end = start) {
        start = end - RTSSI_MIN(end, STRIDE);
        if (start > 0 && !may_hold(chunk->bytes + start, *needle))
            continue;
        for (size_t i = end; i-- > start;)
            if (chunk->bytes[i] == needle->bytes[0] &&
                memcmp(chunk->bytes + i, needle->bytes, needle->size) == 0)
                return chunk->bytes + i;
    }
    return NULL;
}

bool rtssi_image_find_bytes(rtssi_image *image, const void *bytes, size_t size, uint64_t *address)
{
    struct needle needle = {bytes, size};
    struct search search = {.match = match_bytes, .wanted = &needle};
    uint64_t key = *address == UINT64_MAX ? rtssi_miss_key(image->file, bytes, size) : 0;
    if (rtssi_miss_is_known(key))
        return false;
    bool found = search_image(image, &search, address);
    if (!found && !search.has_gap && image->budget > 0)
        rtssi_miss_remember(key);
    return found;
}
