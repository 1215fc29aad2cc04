/* SPDX-License-Identifier: BSD-3-Clause */
#include "target/debug_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "linux/files.h"
#include "target/symbols.h"

#define DEBUG_FOLDER "/usr/lib/debug"
#define NOTE_HEADER 16 /* Three numbers, and the name "GNU". */
#define BLOCK_SIZE ((size_t)16 * 1024)

typedef struct build_id {
    unsigned char note[NOTE_HEADER + 64];
    size_t length; /* 0 if there is none. */
} build_id;

static build_id build_id_of(const rtssi_image *image)
{
    build_id id;
    id.length = rtssi_image_read_section(image, ".note.gnu.build-id", id.note, sizeof id.note);
    id.length = id.length > NOTE_HEADER + 1 ? id.length : 0;
    return id;
}

/* The name of the debug file, and its checksum. */
typedef struct debuglink {
    char name[NAME_MAX + 9];
    uint32_t checksum;
} debuglink;

static debuglink debuglink_of(const rtssi_image *image)
{
    debuglink link = {"", 0};
    size_t length =
        rtssi_image_read_section(image, ".gnu_debuglink", link.name, sizeof link.name - 1);
    if (length <= sizeof link.checksum || strchr(link.name, '/'))
        return (debuglink){"", 0};
    link.checksum = rtssi_load32(link.name + length - sizeof link.checksum);
    return link;
}

static uint32_t crc32_of(int file)
{
    uint32_t table[256];
    for (uint32_t i = 0; i < RTSSI_COUNT(table); i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320 : 0);
    }
    uint32_t crc = UINT32_MAX;
    unsigned char block[BLOCK_SIZE];
    ssize_t got;
    for (off_t at = 0; (got = pread(file, block, sizeof block, at)) > 0; at += got)
        for (ssize_t i = 0; i < got; i++)
            crc = crc >> 8 ^ table[(crc ^ block[i]) & 0xff];
    return ~crc;
}

/* An unstripped copy has the very same code. */
static bool has_same_code(const rtssi_image *image, const rtssi_image *other)
{
    rtssi_span ours;
    rtssi_span theirs;
    if (!rtssi_image_section(other, ".text", &theirs) || theirs.start == theirs.end ||
        (rtssi_image_section(image, ".text", &ours) && ours.end != theirs.end))
        return false;
    unsigned char blocks[2][BLOCK_SIZE];
    for (uint64_t at = theirs.start; at < theirs.end; at += BLOCK_SIZE) {
        size_t length = (size_t)RTSSI_MIN(theirs.end - at, BLOCK_SIZE);
        if (rtssi_image_read(image, at, blocks[0], length) != length ||
            rtssi_image_read(other, at, blocks[1], length) != length ||
            memcmp(blocks[0], blocks[1], length) != 0)
            return false;
    }
    return true;
}

/* Closes the file unless it is of the same build, and then returns -1. */
static int keep_if_same_build(const rtssi_image *image, int file)
{
    rtssi_image other = {.file = file, .base = image->base};
    if (file < 0)
        return -1;
    build_id ours = build_id_of(image);
    build_id theirs = build_id_of(&other);
    debuglink link = debuglink_of(image);
    bool is_same =
        ours.length && theirs.length
            ? ours.length == theirs.length && memcmp(ours.note, theirs.note, ours.length) == 0
            : (link.name[0] && link.checksum == crc32_of(file)) ||
                  (rtssi_image_load(&other) == RTSSI_IMAGE_OK && has_same_code(image, &other));
    if (!is_same)
        close(file);
    return is_same ? file : -1;
}

/* The file may be in the target's container, or outside it where we run. */
static int try_path(const rtssi_image *image, const char *path)
{
    int file = keep_if_same_build(image, rtssi_target_open_file(image->target, path));
    return file >= 0 ? file : keep_if_same_build(image, rtssi_open_regular(AT_FDCWD, path));
}

int rtssi_find_debug_file(const rtssi_image *image, const rtssi_module *module)
{
    char path[PATH_MAX];
    int file = -1;
    build_id id = build_id_of(image);
    if (id.length) {
        int used =
            snprintf(path, sizeof path, DEBUG_FOLDER "/.build-id/%02x/", id.note[NOTE_HEADER]);
        for (size_t i = NOTE_HEADER + 1; i < id.length; i++)
            used += snprintf(path + used, 3, "%02x", id.note[i]);
        memcpy(path + used, ".debug", sizeof ".debug");
        file = try_path(image, path);
    }
    static const char *const around_folder[][2] = {{"", ""}, {"", ".debug/"}, {DEBUG_FOLDER, ""}};
    debuglink link = debuglink_of(image);
    for (size_t i = 0; i < RTSSI_COUNT(around_folder) && file < 0 && link.name[0]; i++)
        if (snprintf(path, sizeof path, "%s%.*s%s%s", around_folder[i][0],
                     (int)(module->file_name - module->path), module->path, around_folder[i][1],
                     link.name) < (int)sizeof path &&
            strcmp(path, module->path) != 0)
            file = try_path(image, path);
    return file;
}

rtss_status rtssi_open_debug_file(const rtssi_image *image, const char *path, int *file,
                                  rtss_error *error)
{
    *file = rtssi_open_regular(AT_FDCWD, path);
    if (*file < 0)
        return rtssi_refuse_path(path, error);
    *file = keep_if_same_build(image, *file);
    return *file >= 0 ? RTSS_OK : RTSSI_NOT_HERE;
}
