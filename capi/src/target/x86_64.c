/* SPDX-License-Identifier: BSD-3-Clause */
/* x86-64. Instructions differ in length, so each byte is tried as the start of one. */
#include <elf.h>

#include "target/lanes.h"
#include "target/processor.h"

#define INSTRUCTION_SIZE 7 /* The longest of those below. */
#define MOVE_REACH 24

enum {
    MOV_IMMEDIATE = 0xb8, /* mov $imm32, %reg: the register is in the low three bits. */
    REX_W = 0x48,
    REX_R = 0x04,
    JUMP = 0xe9,
    LEA = 0x8d,
    MOV_LOAD = 0x8b,
    MOV_STORE = 0x89,
    MODRM_REG = 0x38,
    MODRM_RIP_RELATIVE = 0x05,
    MODRM_DIRECT = 0xc0,
    RDI = 7,
};

/* False unless the instruction refers to an address. `reg` is the register that it fills. */
static bool decode_one(const unsigned char *code, uint64_t address, rtssi_reference *found,
                       unsigned *reg)
{
    if ((code[0] & ~7) == MOV_IMMEDIATE) {
        *found =
            (rtssi_reference){.action = RTSSI_TAKES_ADDRESS, .address = rtssi_load32(code + 1)};
        *reg = code[0] & 7U;
        return true;
    }
    if ((code[0] & ~REX_R) != REX_W || (code[1] != LEA && code[1] != MOV_LOAD) ||
        (code[2] & ~MODRM_REG) != MODRM_RIP_RELATIVE)
        return false;
    int64_t displacement = (int32_t)rtssi_load32(code + 3);
    *found = (rtssi_reference){.action = code[1] == LEA ? RTSSI_TAKES_ADDRESS : RTSSI_LOADS_WORD,
                               .address = address + INSTRUCTION_SIZE + (uint64_t)displacement};
    *reg = (code[0] & REX_R ? 8U : 0U) | (code[2] & MODRM_REG) >> 3U;
    return true;
}

/* Position-independent code keeps an address that it needs twice in another register. */
static bool reaches_rdi(unsigned reg, const unsigned char *code, size_t length)
{
    const unsigned char move_to_rdi[] = {REX_W | (reg & 8 ? REX_R : 0), MOV_STORE,
                                         (unsigned char)(MODRM_DIRECT | (reg & 7) << 3 | RDI)};
    return reg == RDI ||
           memmem(code, RTSSI_MIN(length, MOVE_REACH), move_to_rdi, sizeof move_to_rdi);
}

static void decode(const rtssi_code *code, rtssi_references *found)
{
    for (size_t i = code->first; i + INSTRUCTION_SIZE <= code->length; i++) {
        rtssi_reference reference;
        unsigned reg;
        if (!decode_one(code->bytes + i, code->address + i, &reference, &reg))
            continue;
        reference.is_first_argument = reference.action == RTSSI_TAKES_ADDRESS &&
                                      reaches_rdi(reg, code->bytes + i, code->length - i);
        rtssi_add_reference(found, reference);
    }
}

/* An instruction that ends in an immediate value is reported that many bytes too low. */
static void list_accesses(const rtssi_code *code, rtssi_references *found)
{
    const size_t size = 1 + sizeof(int32_t); /* The byte that says how, and the displacement. */
    for (size_t i = code->first; i + size <= code->length; i++) {
        int64_t displacement = (int32_t)rtssi_load32(code->bytes + i + 1);
        if ((code->bytes[i] & ~MODRM_REG) == MODRM_RIP_RELATIVE)
            rtssi_add_access(code, found, code->address + i + size + (uint64_t)displacement);
    }
}

/* An address is either given in full, or relative to the end of its instruction. */
static void visit_operands(const rtssi_code *code, rtssi_span wanted, rtssi_operand_visitor *visit,
                           void *context)
{
    for (size_t i = code->first; i + sizeof(int32_t) <= code->length; i++) {
        uint64_t site = code->address + i;
        uint64_t operand = rtssi_load32(code->bytes + i);
        uint64_t relative = site + sizeof(int32_t) + (uint64_t)(int64_t)(int32_t)operand;
        if (operand - wanted.start < wanted.end - wanted.start)
            visit(site, operand, context);
        else if (relative - wanted.start < wanted.end - wanted.start && i > 0 &&
                 (code->bytes[i - 1] == JUMP ||
                  (code->bytes[i - 1] & ~MODRM_REG) == MODRM_RIP_RELATIVE))
            visit(site, relative, context);
    }
}

/* Whether any of 16 places may take the address, going by two bytes of each form of that. */
static bool may_take_address(const unsigned char *code, uint64_t address, uint64_t target)
{
    const rtssi_lanes places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    unsigned char displacement = (unsigned char)(target - address - INSTRUCTION_SIZE);
    rtssi_lanes second = RTSSI_LANES_AT(code + 1);
    rtssi_lanes by_mov = (rtssi_lanes)((second == (unsigned char)target) &
                                       (RTSSI_LANES_AT(code + 2) == (unsigned char)(target >> 8)));
    rtssi_lanes by_lea =
        (rtssi_lanes)((second == LEA) & (RTSSI_LANES_AT(code + 3) + places == displacement));
    rtssi_lanes either = by_mov | by_lea;
    return rtssi_any_lane(&either);
}

static const unsigned char *match_use(const rtssi_chunk *chunk, const void *wanted)
{
    uint64_t target = rtssi_load64(wanted);
    size_t whole = chunk->length < INSTRUCTION_SIZE ? 0 : chunk->length - INSTRUCTION_SIZE + 1;
    size_t end = RTSSI_MIN(chunk->starts, whole);
    for (size_t start; end > 0; end = start) {
        start = end - RTSSI_MIN(end, RTSSI_LANES);
        if (start > 0 && !may_take_address(chunk->bytes + start, chunk->address + start, target))
            continue;
        for (size_t i = end; i-- > start;) {
            rtssi_reference found;
            unsigned reg;
            if (decode_one(chunk->bytes + i, chunk->address + i, &found, &reg) &&
                found.action == RTSSI_TAKES_ADDRESS && found.address == target)
                return chunk->bytes + i;
        }
    }
    return NULL;
}

const rtssi_processor rtssi_x86_64 = {
    .name = "x86-64",
    .machine = EM_X86_64,
    .match_use = match_use,
    .decode = decode,
    .list_accesses = list_accesses,
    .visit_operands = visit_operands,
};
