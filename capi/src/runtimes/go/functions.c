/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/go/functions.h"

#include "target/symbols.h"

/* runtime.moduledata describes the table. This covers the members that we use. */
#define MODULE_SIZE 256
/* The linker puts small variables first, so it is found long before this. */
#define MAX_SEARCH (64 * RTSSI_MIB)
#define CHUNK_SIZE 8192
/* The names follow a header of no more than this size. */
#define MAX_HEADER_SIZE 256
/* The offset of nameOff in runtime._func. */
#define RECORD_NAME 4

/* It starts with the table's address, and holds that of the section .noptrdata. */
static bool is_module(const unsigned char *bytes, const rtssi_go_layout *layout, uint64_t noptrdata)
{
    return rtssi_load64(bytes + layout->moduledata.noptrdata) == noptrdata &&
           rtssi_load64(bytes + layout->moduledata.funcnametab) - rtssi_load64(bytes) <=
               MAX_HEADER_SIZE;
}

/* It has had a section of its own since 1.26. */
static bool find_module(const rtssi_image *image, const rtssi_go_layout *layout,
                        unsigned char module[MODULE_SIZE])
{
    rtssi_span noptrdata;
    rtssi_span place;
    if (!rtssi_image_section(image, ".noptrdata", &noptrdata))
        return false;
    if (!rtssi_image_section(image, ".go.module", &place))
        place = noptrdata;

    unsigned char chunk[CHUNK_SIZE + MODULE_SIZE];
    uint64_t size = RTSSI_MIN(place.end - place.start, MAX_SEARCH);
    for (uint64_t done = 0; done < size; done += CHUNK_SIZE) {
        size_t length = (size_t)RTSSI_MIN(size - done, sizeof chunk);
        if (!rtssi_target_peek(image->target, place.start + done, chunk, length))
            return false;
        for (size_t at = 0; at + MODULE_SIZE <= length; at += sizeof(uint64_t)) {
            if (is_module(chunk + at, layout, noptrdata.start)) {
                memcpy(module, chunk + at, MODULE_SIZE);
                return true;
            }
        }
    }
    return false;
}

typedef struct slice {
    uint64_t address, length;
} slice;

static slice slice_at(const unsigned char *bytes)
{
    return (slice){rtssi_load64(bytes), rtssi_load64(bytes + sizeof(uint64_t))};
}

/* Read up to `most` items of a slice, from the file where it can. Returns how many. */
static size_t read_slice(const rtssi_image *image, slice from, void *into, size_t item_size,
                         size_t most)
{
    size_t count = (size_t)RTSSI_MIN(from.length, most);
    size_t length = count * item_size;
    bool is_read = rtssi_image_read(image, from.address, into, length) == length ||
                   rtssi_target_peek(image->target, from.address, into, length);
    return is_read ? count : 0;
}

static rtssi_span span_at(const unsigned char *pair)
{
    return (rtssi_span){rtssi_load64(pair), rtssi_load64(pair + sizeof(uint64_t))};
}

bool rtssi_go_functions_load(rtssi_go_functions *f, const rtssi_image *image,
                             const rtssi_go_layout *layout)
{
    unsigned char module[MODULE_SIZE];
    if (!find_module(image, layout, module))
        return false;
    f->image = image;
    f->text = rtssi_load64(module + layout->moduledata.text);
    f->bss = span_at(module + layout->moduledata.bss);
    f->noptrbss = span_at(module + layout->moduledata.noptrbss);
    f->count = read_slice(image, slice_at(module + layout->moduledata.ftab), f->index,
                          sizeof *f->index, RTSSI_COUNT(f->index));
    f->names_size = read_slice(image, slice_at(module + layout->moduledata.funcnametab), f->names,
                               1, sizeof f->names);
    /* That slice starts with the whole index, which is large in a large program. */
    slice records = slice_at(module + layout->moduledata.pclntable);
    if (f->count == 0 || f->index[0].record > records.length)
        return false;
    records = (slice){records.address + f->index[0].record, records.length - f->index[0].record};
    f->records_size = read_slice(image, records, f->records, 1, sizeof f->records);
    return true;
}

static bool has_name(const rtssi_go_functions *f, uint64_t record, const char *name)
{
    if (record + RECORD_NAME + sizeof(uint32_t) > f->records_size)
        return false;
    uint64_t start = rtssi_load32(f->records + record + RECORD_NAME);
    size_t size = strlen(name) + 1;
    return start + size <= f->names_size && memcmp(f->names + start, name, size) == 0;
}

void rtssi_go_accesses_of(const rtssi_go_functions *f, const char *name, rtssi_references *found)
{
    found->count = 0;
    /* A function ends where the next starts. The index has one more entry for the last. */
    for (size_t i = 0; i + 1 < f->count; i++) {
        if (has_name(f, f->index[i].record - f->index[0].record, name)) {
            rtssi_find_accesses(f->image, f->text + f->index[i].entry,
                                f->text + f->index[i + 1].entry, found);
            return;
        }
    }
}
