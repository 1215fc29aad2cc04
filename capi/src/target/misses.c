/* SPDX-License-Identifier: BSD-3-Clause */
#include "target/misses.h"

#include <stdatomic.h>
#include <sys/stat.h>

#include "core/index.h"
#include "core/util.h"

static _Atomic size_t next_slot;
static _Atomic uint64_t misses[256];

uint64_t rtssi_miss_key(int file, const void *bytes, size_t size)
{
    struct stat s;
    if (file < 0 || fstat(file, &s) != 0)
        return 0;
    const uint64_t identity[] = {s.st_dev, s.st_ino, (uint64_t)s.st_size,
                                 (uint64_t)s.st_ctim.tv_sec, (uint64_t)s.st_ctim.tv_nsec};
    return rtssi_key_of_text(rtssi_key_of_text(0, bytes, size), (const char *)identity,
                             sizeof identity);
}

void rtssi_miss_remember(uint64_t key)
{
    if (key != 0)
        misses[next_slot++ % RTSSI_COUNT(misses)] = key;
}

bool rtssi_miss_is_known(uint64_t key)
{
    for (size_t i = 0; key != 0 && i < RTSSI_COUNT(misses); i++)
        if (misses[i] == key)
            return true;
    return false;
}
