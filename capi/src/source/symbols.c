/* SPDX-License-Identifier: BSD-3-Clause */
/* The symbol tables of an image's file. Only ticky counters need them. */
#include <elf.h>
#include <stdlib.h>
#include <unistd.h>

#include "source/image.h"

#define MAX_TABLE_SIZE (1024 * RTSSI_MIB)

/* A section's bytes and a NUL, or NULL. */
static void *read_section(int file, const Elf64_Shdr *section)
{
    size_t size = (size_t)section->sh_size;
    char *bytes = section->sh_size <= MAX_TABLE_SIZE ? malloc(size + 1) : NULL;
    if (bytes && pread(file, bytes, size, (off_t)section->sh_offset) == (ssize_t)size) {
        bytes[size] = '\0';
        return bytes;
    }
    free(bytes);
    return NULL;
}

static void visit_table(const rtssi_image *image, const Elf64_Shdr *table,
                        const Elf64_Shdr *strings, rtssi_symbol_visitor *visit, void *context)
{
    Elf64_Sym *symbols = read_section(image->file, table);
    char *names = symbols ? read_section(image->file, strings) : NULL;
    for (size_t i = 0; names && i < table->sh_size / sizeof *symbols; i++)
        if (symbols[i].st_shndx != SHN_UNDEF && symbols[i].st_name < strings->sh_size &&
            ELF64_ST_TYPE(symbols[i].st_info) == STT_OBJECT)
            visit(names + symbols[i].st_name, image->bias + symbols[i].st_value, context);
    free(names);
    free(symbols);
}

void rtssi_image_visit_objects(const rtssi_image *image, rtssi_symbol_visitor *visit, void *context)
{
    Elf64_Ehdr header;
    if (pread(image->file, &header, sizeof header, 0) != sizeof header ||
        header.e_shentsize != sizeof(Elf64_Shdr))
        return;
    Elf64_Shdr list = {.sh_offset = header.e_shoff, .sh_size = header.e_shnum * sizeof list};
    Elf64_Shdr *sections = read_section(image->file, &list);
    const Elf64_Shdr *best = NULL;
    for (size_t i = 0; sections && i < header.e_shnum; i++)
        if (sections[i].sh_type == SHT_SYMTAB || (sections[i].sh_type == SHT_DYNSYM && !best))
            best = &sections[i];
    if (best && best->sh_link < header.e_shnum)
        visit_table(image, best, &sections[best->sh_link], visit, context);
    free(sections);
}
