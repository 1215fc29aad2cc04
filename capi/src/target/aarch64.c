/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * aarch64. No instruction holds a whole address: `adrp` puts a page's address in a register, and
 * later instructions add to that. So the decoder runs through the code in a straight line and
 * remembers the last address that was built in each register.
 */
#include <elf.h>

#include "target/processor.h"

#define INSTRUCTION_SIZE 4
#define PAGE_MASK UINT64_C(0xfff)
#define REGISTERS 32
#define STACK_OR_ZERO 31 /* The register with this number never holds an address of ours. */

/* The 64-bit form of each instruction: the bits that identify it, and their value. */
#define IS_ADRP(word) (((word)&0x9f000000) == 0x90000000)
#define IS_ADD_IMMEDIATE(word) (((word)&0xff800000) == 0x91000000)
#define IS_MOV_REGISTER(word) (((word)&0xffe0ffe0) == 0xaa0003e0)
#define IS_LDR_IMMEDIATE(word) (((word)&0xffc00000) == 0xf9400000)
#define IS_LDP(word) (((word)&0xffc00000) == 0xa9400000)
/* A load or store of any width, with an offset: of one register, and of a pair. */
#define IS_ACCESS(word) (((word)&0x3b000000) == 0x39000000)
#define IS_PAIR_ACCESS(word) (((word)&0x3f800000) == 0x29000000)

static uint32_t bits(uint32_t word, unsigned lowest, unsigned count)
{
    return word >> lowest & ((1U << count) - 1);
}

static uint64_t sign_extend(uint64_t value, unsigned width)
{
    uint64_t sign = UINT64_C(1) << (width - 1);
    return (value ^ sign) - sign;
}

static uint32_t destination_of(uint32_t word)
{
    return bits(word, 0, 5);
}

static uint32_t base_of(uint32_t word)
{
    return bits(word, 5, 5);
}

static uint64_t page_of_adrp(uint32_t word, uint64_t address)
{
    uint64_t pages = sign_extend(bits(word, 5, 19) << 2 | bits(word, 29, 2), 21);
    return (address & ~PAGE_MASK) + (pages << 12);
}

static uint64_t addend_of(uint32_t word)
{
    return (uint64_t)bits(word, 10, 12) << (bits(word, 22, 1) ? 12 : 0);
}

typedef struct machine {
    const rtssi_image *image;
    uint64_t registers[REGISTERS]; /* 0 where no address is known. */
    rtssi_references *found;       /* NULL within the lead-in. */
} machine;

static void report(machine *m, rtssi_reference reference)
{
    if (m->found)
        rtssi_add_reference(m->found, reference);
}

static void take_address(machine *m, uint32_t reg, uint64_t address)
{
    m->registers[reg] = address;
    if (address)
        report(m, (rtssi_reference){RTSSI_TAKES_ADDRESS, address, reg == 0});
}

/* Code reaches another file's variable by loading its address from the global offset table. */
static void load_word(machine *m, uint32_t reg, uint64_t address)
{
    report(m, (rtssi_reference){.action = RTSSI_LOADS_WORD, .address = address});
    take_address(m, reg, rtssi_image_linked_pointer(m->image, address));
}

/*
 * A load from the stack is not taken to change a register. An early return restores them all that
 * way, while the code after it still has the old values.
 */
static void execute(machine *m, uint32_t word, uint64_t address)
{
    uint32_t reg = destination_of(word);
    uint64_t base = m->registers[base_of(word)];
    if (IS_ADRP(word)) {
        m->registers[reg] = page_of_adrp(word, address);
    } else if (IS_ADD_IMMEDIATE(word) && base) {
        take_address(m, reg, base + addend_of(word));
    } else if (IS_MOV_REGISTER(word) && m->registers[bits(word, 16, 5)]) {
        take_address(m, reg, m->registers[bits(word, 16, 5)]);
    } else if (IS_LDR_IMMEDIATE(word) && base) {
        load_word(m, reg, base + UINT64_C(8) * bits(word, 10, 12));
    } else if (IS_LDP(word) && base) {
        uint64_t first = base + 8 * sign_extend(bits(word, 15, 7), 7);
        load_word(m, reg, first);
        load_word(m, bits(word, 10, 5), first + 8);
    }
    m->registers[STACK_OR_ZERO] = 0;
}

static size_t first_aligned(uint64_t address)
{
    return (size_t)(-address % INSTRUCTION_SIZE);
}

static void decode(const rtssi_code *code, rtssi_references *found)
{
    machine m = {.image = code->image};
    for (size_t i = first_aligned(code->address); i + INSTRUCTION_SIZE <= code->length;
         i += INSTRUCTION_SIZE) {
        m.found = i >= code->first ? found : NULL;
        execute(&m, rtssi_load32(code->bytes + i), code->address + i);
    }
}

/* Each `adrp` is completed by the next instruction. An access to a pair takes a third. */
static void list_accesses(const rtssi_code *code, rtssi_references *found)
{
    uint32_t words[3];
    for (size_t i = first_aligned(code->address); i + sizeof words <= code->length;
         i += INSTRUCTION_SIZE) {
        memcpy(words, code->bytes + i, sizeof words);
        if (!IS_ADRP(words[0]) || base_of(words[1]) != destination_of(words[0]))
            continue;
        uint64_t page = page_of_adrp(words[0], code->address + i);
        if (IS_ACCESS(words[1]))
            rtssi_add_access(code, found, page + (bits(words[1], 10, 12) << bits(words[1], 30, 2)));
        if (!IS_ADD_IMMEDIATE(words[1]))
            continue;
        uint64_t address = page + addend_of(words[1]);
        rtssi_add_access(code, found, address);
        if (IS_PAIR_ACCESS(words[2]) && base_of(words[2]) == destination_of(words[1]))
            rtssi_add_access(code, found, address + (bits(words[2], 31, 1) ? 8 : 4));
    }
}

/* Whether one of the instructions after the `adrp` at `at` adds this offset to its page. */
static bool is_completed(const rtssi_chunk *chunk, size_t at, uint64_t offset)
{
    uint32_t reg = destination_of(rtssi_load32(chunk->bytes + at));
    size_t end = RTSSI_MIN(chunk->length, at + RTSSI_MAX_MATCH_LENGTH);
    for (size_t i = at + INSTRUCTION_SIZE; i + INSTRUCTION_SIZE <= end; i += INSTRUCTION_SIZE) {
        uint32_t word = rtssi_load32(chunk->bytes + i);
        if (IS_ADD_IMMEDIATE(word) && base_of(word) == reg && addend_of(word) == offset)
            return true;
    }
    return false;
}

static const unsigned char *match_use(const rtssi_chunk *chunk, const void *wanted)
{
    uint64_t target = rtssi_load64(wanted);
    const unsigned char *last = NULL;
    for (size_t i = first_aligned(chunk->address);
         i < chunk->starts && i + INSTRUCTION_SIZE <= chunk->length; i += INSTRUCTION_SIZE) {
        uint32_t word = rtssi_load32(chunk->bytes + i);
        if (IS_ADRP(word) && page_of_adrp(word, chunk->address + i) == (target & ~PAGE_MASK) &&
            is_completed(chunk, i, target & PAGE_MASK))
            last = chunk->bytes + i;
    }
    return last;
}

const rtssi_processor rtssi_aarch64 = {
    .name = "aarch64",
    .machine = EM_AARCH64,
    .lead_in = 4096, /* In GHC's runtime, an adrp lay 1,296 bytes before the use of its page. */
    .match_use = match_use,
    .decode = decode,
    .list_accesses = list_accesses,
};
