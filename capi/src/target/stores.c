/* SPDX-License-Identifier: BSD-3-Clause */
#include "target/stores.h"

#ifdef __aarch64__

#define LOOK_BACK 32

/* "adrp xN, page", "add xM, xN, offset", and at the instruction a store of xM. */
uint64_t rtssi_stored_address(rtssi_target *target, uint64_t instruction)
{
    uint32_t code[LOOK_BACK + 1];
    uint64_t start = instruction - LOOK_BACK * sizeof *code;
    if (!rtssi_target_peek(target, start, code, sizeof code))
        return 0;
    uint32_t wanted = code[LOOK_BACK] & 31;
    uint64_t offset = 0;
    for (size_t i = LOOK_BACK; i-- > 0;) {
        uint32_t word = code[i];
        bool is_store = (word & 0x0a400000) == 0x08000000;
        if ((word & 31) != wanted || is_store)
            continue;
        if ((word & 0x9f000000) == 0x90000000) {
            uint64_t pages = (word >> 5 & 0x7ffff) << 2 | (word >> 29 & 3);
            return (((start + i * sizeof *code) >> 12) + (pages ^ 0x100000) - 0x100000) * 4096 +
                   offset;
        }
        if ((word & 0xffc00000) != 0x91000000)
            break;
        offset += word >> 10 & 0xfff;
        wanted = word >> 5 & 31;
    }
    return 0;
}

#else

#define LOAD_SIZE 7 /* "lea offset(%rip), register", or the same with "mov". */
#define LONGEST_STORE 8

/* The store ends with the address; or it takes a register, which the instruction before has set. */
uint64_t rtssi_stored_address(rtssi_target *target, uint64_t instruction)
{
    unsigned char code[LOAD_SIZE + LONGEST_STORE];
    const unsigned char *end = code + sizeof code;
    if (!rtssi_target_peek(target, instruction - sizeof code, code, sizeof code))
        return 0;
    for (const unsigned char *store = code + LOAD_SIZE; store + 3 < end; store++) {
        const unsigned char *load = store - LOAD_SIZE;
        size_t displacement = store[2] >> 6 == 2 ? 4 : store[2] >> 6;
        size_t size = 3 + (size_t)((store[2] & 7) == 4) + displacement;
        if ((store[0] & 0xf8) != 0x48 || store[1] != 0x89 || store + size != end ||
            (load[0] & 0xf8) != 0x48 || (load[2] & 0xc7) != 0x05 ||
            (load[2] & 0x38) != (store[2] & 0x38))
            continue;
        uint64_t operand = instruction - size + (uint64_t)(int64_t)(int32_t)rtssi_load32(load + 3);
        return load[1] == 0x8d   ? operand
               : load[1] == 0x8b ? rtssi_target_follow(target, operand)
                                 : 0;
    }
    return rtssi_load32(end - 4);
}

#endif
