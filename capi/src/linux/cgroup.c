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

/* The start of the path of one cgroup's files. */
typedef struct folder {
    int version;
    const char *mount_point, *cgroup;
} folder;

/* The number after `key` in the file that has one of these names, by the version. */
static bool read_number(folder f, const char *name_in_1, const char *name_in_2, const char *key,
                        uint64_t *number)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s%s/%s", f.mount_point, f.cgroup,
                   f.version == 1 ? name_in_1 : name_in_2);
    return rtssi_parse_number(rtssi_read_value(AT_FDCWD, path, key).text, 10, number);
}

static uint64_t limit_of(folder f)
{
    uint64_t limit;
    return read_number(f, "memory.limit_in_bytes", "memory.max", "", &limit) ? limit : NO_LIMIT;
}

/* The kernel drops cached files that are not in use before it runs out. */
static uint64_t room_of(folder f)
{
    uint64_t limit = limit_of(f);
    uint64_t used = 0;
    uint64_t cached = 0;
    read_number(f, "memory.usage_in_bytes", "memory.current", "", &used);
    read_number(f, "memory.stat", "memory.stat",
                f.version == 1 ? "total_inactive_file " : "inactive_file ", &cached);
    used -= RTSSI_MIN(used, cached);
    return limit - RTSSI_MIN(limit, used);
}

/* For the least that `measure` gives of a cgroup and those above it. */
struct search {
    const rtssi_cgroups *cgroups;
    uint64_t (*measure)(folder f);
    uint64_t least;
};

/* This cuts up `cgroup`, which may be NULL. */
static void measure_upwards(struct search *search, char *cgroup)
{
    while (cgroup) {
        uint64_t value = search->measure(
            (folder){search->cgroups->version, search->cgroups->mount_point, cgroup});
        search->least = RTSSI_MIN(search->least, value);
        char *last_slash = strrchr(cgroup, '/');
        if (!last_slash)
            break;
        *last_slash = '\0';
    }
}

/* A line is ID:CONTROLLERS:PATH, and version 2 lists no controllers. */
static bool take_cgroup(char *line, void *context)
{
    struct search *search = context;
    char *controllers = strchr(line, ':');
    char *path = controllers ? strchr(++controllers, ':') : NULL;
    if (!path ||
        !(search->cgroups->version == 2 ? path == controllers : lists_memory(controllers, ':')))
        return false;
    measure_upwards(search, below_mount(search->cgroups, path + 1));
    return true;
}

bool rtssi_cgroups_memory_limit(const rtssi_cgroups *cgroups, const rtssi_process *process,
                                uint64_t *bytes)
{
    struct search search = {cgroups, limit_of, NO_LIMIT};
    rtssi_proc_path path = rtssi_process_path(process, "cgroup");
    if (cgroups->version != 0)
        rtssi_any_line(process->directory, path.text, take_cgroup, &search);
    *bytes = search.least;
    return search.least < NO_LIMIT;
}

uint64_t rtssi_memory_room(void)
{
    rtssi_cgroups cgroups;
    rtssi_cgroups_find(&cgroups);
    struct search search = {&cgroups, room_of,
                            1024 * rtssi_read_number("/proc/meminfo", "MemAvailable:", 10)};
    if (cgroups.version != 0)
        rtssi_any_line(AT_FDCWD, "/proc/self/cgroup", take_cgroup, &search);
    return search.least;
}
