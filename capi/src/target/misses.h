/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The searches of whole files that have found nothing. Many processes run one program, and each is
 * searched again in case it has loaded a runtime. Any thread may use these.
 */
#ifndef RTSSI_MISSES_H
#define RTSSI_MISSES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* It stands for some bytes and for a file until that changes. 0 if the file cannot be told. */
uint64_t rtssi_miss_key(int file, const void *bytes, size_t size);

/* A later miss may push it out. */
void rtssi_miss_remember(uint64_t key);

bool rtssi_miss_is_known(uint64_t key);

#endif
