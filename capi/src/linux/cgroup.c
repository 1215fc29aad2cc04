/* SPDX-License-Identifier: BSD-3-Clause */
#include "linux/cgroup.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>

#include "linux/procfs.h"

/* Version 1 writes "no limit" as the largest multiple of the page size. */
#define NO_LIMIT (UINT64_C(1) << 62)

/* The words of a line of mountinfo. Those after the " - " are counted from there. */
enum {
    MOUNT_ROOT = 3,
    MOUNT_POINT = 4,
    MOUNT_TYPE = 1,
    MOUNT_OPTIONS = 3,
};

/* Whether a list with commas, which stops at `end`, has the memory controller. */
static bool lists_memory(const char *list, char end)
{
    const char stops[] = {',', end, '\0'};
    for (; list; list++) {
        size_t length = strcspn(list, stops);
        if (length == strlen("memory") && strncmp(list, "memory", length) == 0)
            return true;
        list += length;
        if (*list != ',')
            break;
    }
    return false;
}

static int mount_version(const char *line)
{
    const char *rest = strstr(line, " - ");
    const char *type = rtssi_skip_words(rest, MOUNT_TYPE);
    if (type && strncmp(type, "cgroup2 ", strlen("cgroup2 ")) == 0)
        return 2;
    if (type && strncmp(type, "cgroup ", strlen("cgroup ")) == 0)
        return lists_memory(rtssi_skip_words(rest, MOUNT_OPTIONS), ' ') ? 1 : 0;
    return 0;
}

/* mountinfo has a blank or a backslash in octal. systemd's names for cgroups are full of \x2d. */
static bool copy_path(const char *word, char *to, size_t capacity)
{
    for (size_t i = 0; word && i < capacity; i++) {
        if (*word == ' ' || *word == '\0') {
            to[i] = '\0';
            return true;
        }
        to[i] = *word++;
        if (to[i] == '\\' && strspn(word, "01234567") >= 3) {
            to[i] = (char)((word[0] - '0') << 6 | (word[1] - '0') << 3 | (word[2] - '0'));
            word += 3;
        }
    }
    return false;
}

static bool consider_mount(char *line, void *context)
{
    rtssi_cgroups *best = context;
    rtssi_cgroups found = {.version = mount_version(line)};
    if (found.version == 0 ||
        !copy_path(rtssi_skip_words(line, MOUNT_ROOT), found.root, sizeof found.root) ||
        !copy_path(rtssi_skip_words(line, MOUNT_POINT), found.mount_point,
                   sizeof found.mount_point))
        return false;
    /* Where both versions are mounted, a controller that version 1 has is not in version 2. */
    bool is_better = best->version == 0 || found.version < best->version;
    bool covers_it = strcmp(found.mount_point, best->mount_point) == 0;
    if (is_better || covers_it)
        *best = found;
    return false;
}

void rtssi_cgroups_find(rtssi_cgroups *cgroups)
{
    *cgroups = (rtssi_cgroups){0};
    rtssi_any_line(AT_FDCWD, "/proc/self/mountinfo", consider_mount, cgroups);
    if (strcmp(cgroups->root, "/") == 0)
        cgroups->root[0] = '\0';
}

/* The cgroup's path below the mount point, or NULL if our mount does not reach it. */
static char *below_mount(const rtssi_cgroups *cgroups, char *cgroup)
{
    size_t length = strlen(cgroups->root);
    if (strncmp(cgroup, cgroups->root, length) != 0)
        return NULL;
    char *below = cgroup + length;
    return (*below == '/' || *below == '\0') && strncmp(below, "/..", 3) != 0 ? below : NULL;
}

/* This cuts up `cgroup`, which may be NULL. */
static uint64_t tightest_limit(const rtssi_cgroups *cgroups, char *cgroup)
{
    const char *file = cgroups->version == 2 ? "memory.max" : "memory.limit_in_bytes";

    uint64_t tightest = NO_LIMIT;
    while (cgroup) {
        char path[PATH_MAX];
        char value[32];
        uint64_t limit;
        (void)snprintf(path, sizeof path, "%s%s/%s", cgroups->mount_point, cgroup, file);
        if (rtssi_read_text(AT_FDCWD, path, value, sizeof value) &&
            rtssi_parse_number(value, 10, &limit))
            tightest = RTSSI_MIN(tightest, limit);
        char *last_slash = strrchr(cgroup, '/');
        if (!last_slash)
            break;
        *last_slash = '\0';
    }
    return tightest;
}

struct search {
    const rtssi_cgroups *cgroups;
    uint64_t limit;
};

/* A line is ID:CONTROLLERS:PATH, and version 2 lists no controllers. */
static bool take_limit(char *line, void *context)
{
    struct search *search = context;
    char *controllers = strchr(line, ':');
    char *path = controllers ? strchr(++controllers, ':') : NULL;
    if (!path ||
        !(search->cgroups->version == 2 ? path == controllers : lists_memory(controllers, ':')))
        return false;
    search->limit = tightest_limit(search->cgroups, below_mount(search->cgroups, path + 1));
    return true;
}

bool rtssi_cgroups_memory_limit(const rtssi_cgroups *cgroups, const rtssi_process *process,
                                uint64_t *bytes)
{
    struct search search = {cgroups, NO_LIMIT};
    rtssi_proc_path path = rtssi_process_path(process, "cgroup");
    if (cgroups->version != 0)
        rtssi_any_line(process->directory, path.text, take_limit, &search);
    *bytes = search.limit;
    return search.limit < NO_LIMIT;
}
