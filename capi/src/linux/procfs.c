/* SPDX-License-Identifier: BSD-3-Clause */
#include "linux/procfs.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FIRST_CAPACITY 16384

bool rtssi_read_text(int directory, const char *path, char *text, size_t capacity)
{
    int fd = openat(directory, path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    size_t length = 0;
    ssize_t got = 0;
    while (length + 1 < capacity && (got = read(fd, text + length, capacity - length - 1)) > 0)
        length += (size_t)got;
    int cause = errno;
    close(fd);
    errno = cause;
    text[length] = '\0';
    return got >= 0;
}

static char *read_to_end(int fd, size_t *length)
{
    char *text = NULL;
    size_t capacity = 0;
    ssize_t got = 0;
    *length = 0;
    do {
        *length += (size_t)got;
        if (*length + 1 >= capacity) {
            capacity = capacity ? 2 * capacity : FIRST_CAPACITY;
            char *grown = realloc(text, capacity);
            got = -1;
            if (!grown)
                break;
            text = grown;
        }
        got = read(fd, text + *length, capacity - *length - 1);
    } while (got > 0);
    if (got == 0) {
        text[*length] = '\0';
        return text;
    }
    int cause = errno;
    free(text);
    errno = cause;
    return NULL;
}

char *rtssi_read_whole(int directory, const char *path, size_t *length)
{
    int fd = openat(directory, path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    char *text = read_to_end(fd, length);
    int cause = errno;
    close(fd);
    errno = cause;
    return text;
}

static bool visit_lines(int fd, bool (*visit)(char *line, void *context), void *context)
{
    char buffer[PATH_MAX + 256];
    size_t length = 0;
    bool is_too_long = false;
    ssize_t got;
    while ((got = read(fd, buffer + length, sizeof buffer - length)) > 0) {
        char *line = buffer;
        char *filled = buffer + length + got;
        for (char *end; (end = memchr(line, '\n', (size_t)(filled - line))); line = end + 1) {
            *end = '\0';
            if (!is_too_long && visit(line, context))
                return true;
            is_too_long = false;
        }
        length = (size_t)(filled - line);
        memmove(buffer, line, length);
        if (length == sizeof buffer) {
            is_too_long = true;
            length = 0;
        }
    }
    return false;
}

bool rtssi_any_line(int directory, const char *path, bool (*visit)(char *line, void *context),
                    void *context)
{
    int fd = openat(directory, path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool found = visit_lines(fd, visit, context);
    close(fd);
    return found;
}

struct lookup {
    const char *key;
    rtssi_proc_value value;
};

static bool take_value(char *line, void *context)
{
    struct lookup *lookup = context;
    size_t length = strlen(lookup->key);
    if (strncmp(line, lookup->key, length) != 0)
        return false;
    (void)snprintf(lookup->value.text, sizeof lookup->value.text, "%s", line + length);
    return true;
}

rtssi_proc_value rtssi_read_value(int directory, const char *path, const char *key)
{
    struct lookup lookup = {.key = key};
    rtssi_any_line(directory, path, take_value, &lookup);
    return lookup.value;
}

uint64_t rtssi_read_number(const char *path, const char *key, int base)
{
    uint64_t number;
    rtssi_proc_value value = rtssi_read_value(AT_FDCWD, path, key);
    return rtssi_parse_number(value.text, base, &number) ? number : 0;
}

bool rtssi_parse_number(const char *text, int base, uint64_t *number)
{
    if (!text)
        return false;
    char *end;
    *number = strtoull(text, &end, base);
    return end != text;
}

const char *rtssi_skip_words(const char *text, int count)
{
    if (!text)
        return NULL;
    text += strspn(text, " \t");
    for (int i = 0; i < count; i++) {
        size_t length = strcspn(text, " \t\n");
        if (length == 0)
            return NULL;
        text += length;
        text += strspn(text, " \t");
    }
    return text;
}

/* As getdents64(2) writes it. opendir(3) would allocate. */
struct directory_entry {
    uint64_t inode;
    int64_t next;
    unsigned short length;
    unsigned char type;
    char name[];
};

bool rtssi_any_numbered_entry(int directory, bool (*visit)(int number, void *context),
                              void *context)
{
    _Alignas(uint64_t) char buffer[2048];
    long filled;
    while ((filled = syscall(SYS_getdents64, directory, buffer, sizeof buffer)) > 0) {
        for (long at = 0; at < filled;) {
            const struct directory_entry *entry = (const void *)(buffer + at);
            uint64_t number;
            if (rtssi_parse_number(entry->name, 10, &number) && number <= INT_MAX &&
                visit((int)number, context))
                return true;
            at += entry->length;
        }
    }
    return false;
}
