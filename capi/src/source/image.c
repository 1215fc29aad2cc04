/* SPDX-License-Identifier: BSD-3-Clause */
#include "source/image.h"

#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_HEADERS 64
#define MAX_ADDRESS (UINT64_C(1) << 57) /* Linux gives no process more, so sums cannot wrap. */
#define CHUNK_SIZE ((size_t)64 * 1024)

static bool read_at(const rtssi_image *image, uint64_t address, uint64_t offset, void *into,
                    size_t length)
{
    if (image->file < 0)
        return rtssi_process_peek(image->process, (rtssi_range){address, into, length});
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

rtssi_image_result rtssi_image_load(rtssi_image *image)
{
    Elf64_Ehdr header;
    Elf64_Phdr headers[MAX_HEADERS];
    image->read_only_count = 0;
    image->bss_start = image->bss_end = 0;
    if (!read_at(image, image->base, 0, &header, sizeof header))
        return why_unread();
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return RTSSI_IMAGE_DAMAGED;
    if (header.e_ident[EI_CLASS] == ELFCLASS32)
        return RTSSI_IMAGE_32_BIT;
    if (header.e_phentsize != sizeof *headers || header.e_phnum > MAX_HEADERS ||
        header.e_phoff >= MAX_ADDRESS)
        return RTSSI_IMAGE_DAMAGED;
    if (!read_at(image, image->base + header.e_phoff, header.e_phoff, headers,
                 header.e_phnum * sizeof *headers))
        return why_unread();
    image->machine = header.e_machine;
    return add_segments(image, headers, header.e_phnum);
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
    for (size_t i = 0; i < image->read_only_count; i++) {
        const rtssi_segment *segment = &image->read_only[i];
        if (address >= segment->start && address < segment->end)
            return read_segment(image, segment, address, into, length);
    }
    return 0;
}

struct search {
    rtssi_matcher *match;
    const void *wanted;
    bool code_only;
    unsigned char *buffer;
};

static bool search_segment(rtssi_image *image, const rtssi_segment *segment,
                           const struct search *search, uint64_t *address)
{
    rtssi_chunk chunk = {.bytes = search->buffer, .address = RTSSI_MIN(*address, segment->end)};
    while (chunk.address > segment->start && image->budget > 0) {
        image->budget -= RTSSI_MIN(image->budget, CHUNK_SIZE);
        chunk.starts = (size_t)RTSSI_MIN(chunk.address - segment->start, CHUNK_SIZE);
        chunk.address -= chunk.starts;
        chunk.length = read_segment(image, segment, chunk.address, search->buffer,
                                    chunk.starts + RTSSI_MAX_MATCH_LENGTH);
        if (chunk.length == 0)
            return false;
        const unsigned char *found = search->match(&chunk, search->wanted);
        if (found) {
            *address = chunk.address + (uint64_t)(found - chunk.bytes);
            return true;
        }
    }
    return false;
}

static bool search_image(rtssi_image *image, struct search search, uint64_t *address)
{
    bool found = false;
    search.buffer = malloc(CHUNK_SIZE + RTSSI_MAX_MATCH_LENGTH);
    for (size_t i = image->read_only_count; search.buffer && !found && i-- > 0;)
        if (image->read_only[i].executable || !search.code_only)
            found = search_segment(image, &image->read_only[i], &search, address);
    free(search.buffer);
    return found;
}

bool rtssi_image_find_code(rtssi_image *image, rtssi_matcher *match, const void *wanted,
                           uint64_t *address)
{
    return search_image(image, (struct search){match, wanted, true, NULL}, address);
}

struct needle {
    const void *bytes;
    size_t size;
};

static const unsigned char *match_bytes(const rtssi_chunk *chunk, const void *wanted)
{
    const struct needle *needle = wanted;
    const unsigned char *at = chunk->bytes;
    const unsigned char *end = at + RTSSI_MIN(chunk->length, chunk->starts + needle->size - 1);
    const unsigned char *last = NULL;
    while ((at = memmem(at, (size_t)(end - at), needle->bytes, needle->size)))
        last = at++;
    return last;
}

bool rtssi_image_find_bytes(rtssi_image *image, const void *bytes, size_t size, uint64_t *address)
{
    struct needle needle = {bytes, size};
    return search_image(image, (struct search){match_bytes, &needle, false, NULL}, address);
}
