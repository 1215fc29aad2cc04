/* SPDX-License-Identifier: BSD-3-Clause */
#include "linux/descriptors.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>

#include "linux/files.h"

/* The words of a line of /proc/net/tcp. */
enum {
    LOCAL = 1,
    REMOTE = 2,
    INODE = 9,
};

typedef struct search {
    uint64_t inode;
    const char *protocol;
    char *text;
    size_t capacity;
} search;

typedef struct endpoint {
    char text[INET6_ADDRSTRLEN + 16];
    unsigned long port;
} endpoint;

/* The kernel prints an address as 32-bit numbers in hexadecimal, and then a colon and the port. */
static endpoint parse_endpoint(const char *word)
{
    uint32_t parts[4] = {0};
    size_t digits = strspn(word, "0123456789ABCDEF");
    for (size_t i = 0; i < RTSSI_MIN(digits / 8, RTSSI_COUNT(parts)); i++) {
        char part[9] = "";
        memcpy(part, word + 8 * i, 8);
        parts[i] = (uint32_t)strtoul(part, NULL, 16);
    }
    char address[INET6_ADDRSTRLEN] = "";
    bool is_long = digits > 8;
    inet_ntop(is_long ? AF_INET6 : AF_INET, parts, address, sizeof address);
    endpoint e = {.port =
                      word[digits] == ':' ? strtoul(word + digits + 1, NULL, 16) & UINT16_MAX : 0};
    (void)snprintf(e.text, sizeof e.text, "%s%s%s:%lu", is_long ? "[" : "", address,
                   is_long ? "]" : "", e.port);
    return e;
}

static bool take_line(char *line, void *context)
{
    const search *s = context;
    uint64_t inode;
    line += strspn(line, " ");
    if (!rtssi_parse_number(rtssi_skip_words(line, INODE), 10, &inode) || inode != s->inode)
        return false;
    endpoint local = parse_endpoint(rtssi_skip_words(line, LOCAL));
    endpoint remote = parse_endpoint(rtssi_skip_words(line, REMOTE));
    if (remote.port)
        (void)snprintf(s->text, s->capacity, "%s from %s to %s", s->protocol, local.text,
                       remote.text);
    else
        (void)snprintf(s->text, s->capacity, "%s listening on %s", s->protocol, local.text);
    return true;
}

void rtssi_describe_descriptor(const rtssi_process *process, int descriptor, char *text,
                               size_t capacity)
{
    static const char *const lists[][2] = {
        {"net/tcp", "TCP"}, {"net/tcp6", "TCP"}, {"net/udp", "UDP"}, {"net/udp6", "UDP"}};
    char name[32];
    rtssi_link link = {""};
    (void)snprintf(name, sizeof name, "fd/%d", descriptor);
    rtssi_read_link(process->directory, rtssi_process_path(process, name).text, &link);
    bool is_socket = strncmp(link.text, "socket:[", 8) == 0;
    (void)snprintf(text, capacity, "%s",
                   is_socket                              ? "a socket"
                   : strncmp(link.text, "pipe:[", 6) == 0 ? "a pipe"
                                                          : link.text);
    search s = {.text = text, .capacity = capacity};
    for (size_t i = 0;
         i < RTSSI_COUNT(lists) && is_socket && rtssi_parse_number(link.text + 8, 10, &s.inode);
         i++) {
        s.protocol = lists[i][1];
        if (rtssi_any_line(process->directory, lists[i][0], take_line, &s))
            return;
    }
}
