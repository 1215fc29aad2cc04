/* SPDX-License-Identifier: BSD-3-Clause */
#include "linux/cgroup.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

#include "core/util.h"
#include "linux/procfs.h"

/* Version 1 writes "no limit" as the largest multiple of the page size. */
#define NO_LIMIT (UINT64_C(1) << 62)
#define MIB (UINT64_C(1) << 20)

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

/* Past memory.high, the kernel slows a cgroup almost to a halt. Version 1 has no such limit. */
static uint64_t limit_of(folder f)
{
    uint64_t limit;
    uint64_t high;
    if (!read_number(f, "memory.limit_in_bytes", "memory.max", "", &limit))
        limit = NO_LIMIT;
    bool has_high = f.version == 2 && read_number(f, "", "memory.high", "", &high);
    return has_high ? RTSSI_MIN(limit, high) : limit;
}

static uint64_t statistic(folder f, const char *key_in_1, const char *key_in_2)
{
    uint64_t bytes;
    const char *key = f.version == 1 ? key_in_1 : key_in_2;
    return read_number(f, "memory.stat", "memory.stat", key, &bytes) ? bytes : 0;
}

/* Before it runs out, the kernel drops the cached files that no program has mapped. */
static uint64_t use_of(folder f)
{
    uint64_t used = 0;
    read_number(f, "memory.usage_in_bytes", "memory.current", "", &used);
    uint64_t active = statistic(f, "total_active_file ", "active_file ");
    uint64_t mapped = statistic(f, "total_mapped_file ", "file_mapped ");
    uint64_t cached =
        statistic(f, "total_inactive_file ", "inactive_file ") + active - RTSSI_MIN(active, mapped);
    return used - RTSSI_MIN(used, cached);
}

static uint64_t room_of(folder f)
{
    uint64_t limit = limit_of(f);
    uint64_t used = limit < NO_LIMIT ? use_of(f) : 0;
    return limit - RTSSI_MIN(limit, used);
}

static uint64_t our_share_of(folder f)
{
    uint64_t room = room_of(f);
    uint64_t used = limit_of(f) - room;
    return room - RTSSI_MIN(room / 2, used);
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

bool rtssi_cgroups_memory_limit(const rtssi_cgroups *cgroups, int directory, const char *path,
                                uint64_t *bytes)
{
    struct search search = {cgroups, limit_of, NO_LIMIT};
    if (cgroups->version != 0)
        rtssi_any_line(directory, path, take_cgroup, &search);
    *bytes = search.least;
    return search.least < NO_LIMIT;
}

static uint64_t least_for_us(uint64_t (*measure)(folder f), uint64_t on_machine)
{
    rtssi_cgroups cgroups;
    rtssi_cgroups_find(&cgroups);
    struct search search = {&cgroups, measure, on_machine};
    if (cgroups.version != 0)
        rtssi_any_line(AT_FDCWD, "/proc/self/cgroup", take_cgroup, &search);
    return search.least;
}

static uint64_t room_on_machine(void)
{
    uint64_t kib;
    rtssi_proc_value value = rtssi_read_value(AT_FDCWD, "/proc/meminfo", "MemAvailable:");
    return rtssi_parse_number(value.text, 10, &kib) ? 1024 * kib : NO_LIMIT;
}

uint64_t rtssi_memory_room(void)
{
    return least_for_us(room_of, room_on_machine());
}

bool rtssi_has_room(const char *what, uint64_t need, rtssi_room_refusal *refusal)
{
    uint64_t share = least_for_us(our_share_of, room_on_machine() / 2);
    if (need <= share)
        return true;
    (void)snprintf(
        refusal->text, sizeof refusal->text,
        "%.200s needs about %" PRIu64 " MiB of memory, and more than %" PRIu64
        " MiB could get a program here killed: run rtsstats outside this cgroup, as from "
        "the host or a sidecar, or raise the limit",
        what, (need + MIB - 1) / MIB, share / MIB);
    return false;
}
