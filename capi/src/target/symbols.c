/* SPDX-License-Identifier: BSD-3-Clause */
#include "target/symbols.h"

#include <elf.h>
#include <unistd.h>

#define SYMBOLS_PER_READ 1024
#define MAX_SECTION_NAME 32
#define MAX_DYNAMIC_ENTRIES 65536

static bool read_section_header(int file, const Elf64_Ehdr *header, size_t index,
                                Elf64_Shdr *section)
{
    uint64_t offset = header->e_shoff + index * sizeof *section;
    return index < header->e_shnum &&
           pread(file, section, sizeof *section, (off_t)offset) == sizeof *section;
}

static bool read_file_header(int file, Elf64_Ehdr *header)
{
    return pread(file, header, sizeof *header, 0) == sizeof *header &&
           header->e_shentsize == sizeof(Elf64_Shdr);
}

static bool open_table(rtssi_symbols *symbols, const rtssi_image *image, uint32_t preferred)
{
    Elf64_Ehdr header;
    if (!read_file_header(image->file, &header))
        return false;
    Elf64_Shdr section;
    Elf64_Shdr table = {0};
    for (size_t i = 0; read_section_header(image->file, &header, i, &section); i++)
        if (section.sh_type == preferred || (section.sh_type == SHT_DYNSYM && !table.sh_type))
            table = section;
    Elf64_Shdr names;
    if (!table.sh_type || !read_section_header(image->file, &header, table.sh_link, &names))
        return false;
    *symbols = (rtssi_symbols){.image = image,
                               .offset = table.sh_offset,
                               .count = table.sh_size / sizeof(Elf64_Sym),
                               .names_offset = names.sh_offset,
                               .names_size = names.sh_size};
    return true;
}

bool rtssi_symbols_open(rtssi_symbols *symbols, const rtssi_image *image)
{
    return open_table(symbols, image, SHT_SYMTAB);
}

bool rtssi_symbols_open_exported(rtssi_symbols *symbols, const rtssi_image *image)
{
    return open_table(symbols, image, SHT_DYNSYM);
}

void rtssi_symbols_visit(rtssi_symbols *symbols, rtssi_symbol_visitor *visit, void *context)
{
    Elf64_Sym some[SYMBOLS_PER_READ];
    for (uint64_t done = 0; done < symbols->count; done += SYMBOLS_PER_READ) {
        size_t count = (size_t)RTSSI_MIN(symbols->count - done, SYMBOLS_PER_READ);
        off_t offset = (off_t)(symbols->offset + done * sizeof *some);
        if (pread(symbols->image->file, some, count * sizeof *some, offset) !=
            (ssize_t)(count * sizeof *some))
            return;
        for (const Elf64_Sym *entry = some; entry < some + count; entry++) {
            rtssi_symbol symbol = {.address = symbols->image->bias + entry->st_value,
                                   .size = entry->st_size,
                                   .name_offset = entry->st_name,
                                   .is_variable = ELF64_ST_TYPE(entry->st_info) == STT_OBJECT};
            if (entry->st_shndx != SHN_UNDEF && entry->st_shndx < SHN_LORESERVE &&
                entry->st_name != 0)
                visit(symbols, &symbol, context);
        }
    }
}

const char *rtssi_symbol_name(rtssi_symbols *symbols, const rtssi_symbol *symbol)
{
    uint64_t start = symbol->name_offset;
    if (start >= symbols->names_size)
        return "";
    uint64_t end = RTSSI_MIN(start + RTSSI_MAX_SYMBOL_NAME, symbols->names_size);
    if (start < symbols->window_start || end > symbols->window_start + symbols->window_size) {
        size_t size = (size_t)RTSSI_MIN(symbols->names_size - start, sizeof symbols->window - 1);
        ssize_t got = pread(symbols->image->file, symbols->window, size,
                            (off_t)(symbols->names_offset + start));
        symbols->window_start = start;
        symbols->window_size = got > 0 ? (uint64_t)got : 0;
        symbols->window[symbols->window_size] = '\0';
    }
    return symbols->window + (start - symbols->window_start);
}

static bool find_section(int file, const char *name, Elf64_Shdr *section)
{
    Elf64_Ehdr header;
    Elf64_Shdr names;
    if (!read_file_header(file, &header) ||
        !read_section_header(file, &header, header.e_shstrndx, &names))
        return false;
    for (size_t i = 0; read_section_header(file, &header, i, section); i++) {
        char its_name[MAX_SECTION_NAME + 1] = "";
        off_t offset = (off_t)(names.sh_offset + section->sh_name);
        if (pread(file, its_name, MAX_SECTION_NAME, offset) > 0 && strcmp(its_name, name) == 0)
            return true;
    }
    return false;
}

bool rtssi_image_section(const rtssi_image *image, const char *name, rtssi_span *span)
{
    Elf64_Shdr section;
    if (!find_section(image->file, name, &section))
        return false;
    span->start = image->bias + section.sh_addr;
    span->end = span->start + section.sh_size;
    return true;
}

size_t rtssi_image_read_section(const rtssi_image *image, const char *name, void *into,
                                size_t capacity)
{
    Elf64_Shdr section;
    if (!find_section(image->file, name, &section) || section.sh_type == SHT_NOBITS)
        return 0;
    ssize_t got = pread(image->file, into, (size_t)RTSSI_MIN(section.sh_size, capacity),
                        (off_t)section.sh_offset);
    return got > 0 ? (size_t)got : 0;
}

bool rtssi_image_needs(const rtssi_image *image, bool (*is_wanted)(const char *library))
{
    Elf64_Ehdr header;
    Elf64_Shdr dynamic = {0};
    Elf64_Shdr names;
    if (!read_file_header(image->file, &header))
        return false;
    for (size_t i = 0; dynamic.sh_type != SHT_DYNAMIC; i++)
        if (!read_section_header(image->file, &header, i, &dynamic))
            return false;
    if (!read_section_header(image->file, &header, dynamic.sh_link, &names))
        return false;

    Elf64_Dyn entry;
    for (size_t i = 0; i < RTSSI_MIN(dynamic.sh_size / sizeof entry, MAX_DYNAMIC_ENTRIES); i++) {
        off_t offset = (off_t)(dynamic.sh_offset + i * sizeof entry);
        if (pread(image->file, &entry, sizeof entry, offset) != sizeof entry)
            return false;
        char name[256] = "";
        off_t name_offset = (off_t)(names.sh_offset + entry.d_un.d_val);
        if (entry.d_tag == DT_NEEDED &&
            pread(image->file, name, sizeof name - 1, name_offset) > 0 && is_wanted(name))
            return true;
    }
    return false;
}
