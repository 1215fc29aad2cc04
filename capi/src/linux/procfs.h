/* SPDX-License-Identifier: BSD-3-Clause */
/* Reading the kernel's small text files. Only rtssi_read_whole() allocates. */
#ifndef RTSSI_PROCFS_H
#define RTSSI_PROCFS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rtssi_proc_path {
    char text[64];
} rtssi_proc_path;

/* Read as much of a file as fits, with a final NUL. On failure, errno says why. */
bool rtssi_read_text(int directory, const char *path, char *text, size_t capacity);

/* All of a file and a final NUL, for the caller to free. NULL with errno set after a failure. */
char *rtssi_read_whole(int directory, const char *path, size_t *length);

/*
 * Call `visit` for each line of a file of any size, less its newline, until it is true. A line
 * that is longer than any path, such as a list of a thousand groups, is passed over.
 */
bool rtssi_any_line(int directory, const char *path, bool (*visit)(char *line, void *context),
                    void *context);

/* What follows `key` on the first line that starts with it; "" if none does. */
typedef struct rtssi_proc_value {
    char text[288]; /* Enough for a pid in each of the 33 levels of namespace. */
} rtssi_proc_value;
rtssi_proc_value rtssi_read_value(int directory, const char *path, const char *key);
/* The number that such a value starts with; 0 if there is none. */
uint64_t rtssi_read_number(const char *path, const char *key, int base);

/* The number at the start of `text`, after blanks; `text` may be NULL. */
bool rtssi_parse_number(const char *text, int base, uint64_t *number);

/* `text` less its first `count` words, or NULL if it has too few. */
const char *rtssi_skip_words(const char *text, int count);

/* Call `visit` for each entry of an open directory whose name is a number, until it is true. */
bool rtssi_any_numbered_entry(int directory, bool (*visit)(int number, void *context),
                              void *context);

#endif
