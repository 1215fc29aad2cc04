/* SPDX-License-Identifier: BSD-3-Clause */
#include "linux/cgroup.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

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

/* Whether a list with commas, which ends at `end` or with its line, has the memory controller. */
static bool lists_memory(const char *list, char end)
{
    const char stops[] = {',', '\n', end, '\0'};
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

static bool copy_word(const char *word, char *to, size_t capacity)
{
    return word && snprintf(to, capacity, "%.*s", (int)strcspn(word, " "), word) < (int)capacity;
}

void rtssi_cgroups_find(rtssi_cgroups *cgroups)
{
    cgroups->version = 0;
    FILE *mounts = fopen("/proc/self/mountinfo", "re");
    if (!mounts)
        return;
    char *line = NULL;
    size_t capacity = 0;
    /* Where both versions are mounted, a controller that version 1 has is not in version 2. */
    while (cgroups->version != 1 && getline(&line, &capacity, mounts) > 0) {
        rtssi_cgroups found = {.version = mount_version(line)};
        if (found.version != 0 && found.version != cgroups->version &&
            copy_word(rtssi_skip_words(line, MOUNT_ROOT), found.root, sizeof found.root) &&
            copy_word(rtssi_skip_words(line, MOUNT_POINT), found.mount_point,
                      sizeof found.mount_point))
            *cgroups = found;
    }
    if (cgroups->version != 0 && strcmp(cgroups->root, "/") == 0)
        cgroups->root[0] = '\0';
    free(line);
    (void)fclose(mounts);
}

/* Cut the memory cgroup's path out of lines of the form ID:CONTROLLERS:PATH. */
static char *find_cgroup(char *text, int version)
{
    char *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *controllers = strchr(line, ':');
        char *path = controllers ? strchr(++controllers, ':') : NULL;
        if (path && (version == 2 ? path == controllers : lists_memory(controllers, ':')))
            return path + 1;
    }
    return NULL;
}

/* The cgroup's path below the mount point, or NULL if our mount does not reach it. */
static char *below_mount(const rtssi_cgroups *cgroups, char *cgroup)
{
    size_t length = strlen(cgroups->root);
    if (!cgroup || strncmp(cgroup, cgroups->root, length) != 0)
        return NULL;
    char *below = cgroup + length;
    return (*below == '/' || *below == '\0') && strncmp(below, "/..", 3) != 0 ? below : NULL;
}

bool rtssi_cgroups_memory_limit(const rtssi_cgroups *cgroups, const rtssi_process *process,
                                uint64_t *bytes)
{
    char text[4096];
    if (cgroups->version == 0 || !rtssi_process_text(process, "cgroup", text, sizeof text))
        return false;
    char *cgroup = below_mount(cgroups, find_cgroup(text, cgroups->version));
    const char *file = cgroups->version == 2 ? "memory.max" : "memory.limit_in_bytes";

    *bytes = NO_LIMIT;
    while (cgroup) {
        char path[PATH_MAX];
        char value[32];
        uint64_t limit;
        (void)snprintf(path, sizeof path, "%s%s/%s", cgroups->mount_point, cgroup, file);
        if (rtssi_read_text(AT_FDCWD, path, value, sizeof value) &&
            rtssi_parse_number(value, 10, &limit))
            *bytes = RTSSI_MIN(*bytes, limit);
        char *last_slash = strrchr(cgroup, '/');
        if (!last_slash)
            break;
        *last_slash = '\0';
    }
    return *bytes < NO_LIMIT;
}
