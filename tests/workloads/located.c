/* SPDX-License-Identifier: BSD-3-Clause */
/* Data in the shape of a node of GHC 9.6's info table map, as static closures are by chance. */
#include <stdint.h>

/* NOLINTNEXTLINE(readability-identifier-naming): GHC.Base.map. */
extern const char base_GHCziBase_map_info[];

__attribute__((used, retain)) static struct {
    const void *next;
    const char *strings;
    uint64_t count;
    const void *info;
    uint32_t offsets[8];
} lookalike = {
    .strings = "\x48\xff\xc3\xff\x65", /* inc %rbx; jmp *(%rbp) */
    .count = 1,
    .info = base_GHCziBase_map_info,
};
