/* SPDX-License-Identifier: BSD-3-Clause */
/* Reading the kernel's small text files. Nothing here allocates. */
#ifndef RTSSI_PROCFS_H
#define RTSSI_PROCFS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Read as much of a file as fits, with a final NUL. On failure, errno says why. */
bool rtssi_read_text(int directory, const char *path, char *text, size_t capacity);

/* What follows `key` on the first line that starts with it, or NULL. */
const char *rtssi_text_after(const char *text, const char *key);

/* The number at the start of `text`, after blanks; `text` may be NULL. */
bool rtssi_parse_number(const char *text, int base, uint64_t *number);

/* `text` less its first `count` words, or NULL if it has too few. */
const char *rtssi_skip_words(const char *text, int count);

/* Call `visit` for each entry of an open directory whose name is a number, until it is true. */
bool rtssi_any_numbered_entry(int directory, bool (*visit)(int number, void *context),
                              void *context);

#endif
