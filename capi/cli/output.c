/* SPDX-License-Identifier: BSD-3-Clause */
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "format/destination.h"

static int take_output(const command *cmd, const option *self, const char *value)
{
    output *out = self->target;
    out->path = strcmp(value, "-") == 0 ? NULL : value;
    if (!out->path && cmd->takes_a_command)
        return usage_error(cmd, "standard output is the command's own, so -o takes a file");
    return EXIT_DONE;
}

option output_option(output *target)
{
    return (option){.name = "output",
                    .letter = 'o',
                    .value_name = "FILE",
                    .help = "Write to FILE",
                    .take = take_output,
                    .target = target};
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

int output_check(const output *out)
{
    if (!out->path || rtssi_destination_is_writable(out->path))
        return EXIT_DONE;
    return report_write_error(out->path);
}

int output_check_spares(const output *out, const char *input)
{
    struct stat written;
    struct stat read;
    if (!out->path || stat(out->path, &written) != 0 || stat(input, &read) != 0 ||
        !S_ISREG(read.st_mode) || !is_same_file(&written, &read))
        return EXIT_DONE;
    say("%s is the input too, and would be lost: write to another file", out->path);
    return EXIT_BAD_INPUT;
}

/* Wait for our turn, and end the last line if a job was killed while it wrote that. */
static int begin_appending(output *out)
{
    int descriptor = fileno(out->file);
    struct stat file;
    if (fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode))
        return EXIT_DONE;
    /* Unlike flock(2), this also excludes jobs that share one descriptor, and works over NFS. */
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    out->reader = open(out->path, O_RDONLY | O_CLOEXEC);
    out->has_reader = out->reader >= 0;
    if (!out->has_reader || fcntl(descriptor, F_SETLKW, &whole) != 0)
        return report_write_error(out->path);
    char last;
    off_t size = lseek(descriptor, 0, SEEK_END);
    if (size > 0 && pread(out->reader, &last, 1, size - 1) == 1 && last != '\n')
        fputc('\n', out->file);
    return EXIT_DONE;
}

int output_open(output *out)
{
    if (out->file)
        return EXIT_DONE;
    if (!out->path) {
        out->file = stdout;
        return EXIT_DONE;
    }
    /* With O_APPEND, writing goes on at the start of a file that someone has emptied. */
    int inherited = rtssi_destination_descriptor(out->path);
    int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY | (out->appends ? 0 : O_TRUNC);
    int descriptor =
        inherited >= 0 ? fcntl(inherited, F_DUPFD_CLOEXEC, 0) : open(out->path, flags, 0666);
    out->is_own = inherited < 0 && !out->appends;
    out->file = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    if (!out->file)
        return report_write_error(out->path);
    return out->appends ? begin_appending(out) : EXIT_DONE;
}

bool output_is_empty(const output *out)
{
    struct stat file;
    return fstat(fileno(out->file), &file) == 0 && S_ISREG(file.st_mode) && file.st_size == 0;
}

bool output_empty(const output *out)
{
    return out->file && out->is_own && ftruncate(fileno(out->file), 0) == 0;
}

bool output_starts_with(const output *out, const char *bytes, size_t length)
{
    char *start = malloc(length);
    bool is_same = start && out->has_reader &&
                   pread(out->reader, start, length, 0) == (ssize_t)length &&
                   memcmp(start, bytes, length) == 0;
    free(start);
    return is_same;
}

int output_close(output *out, int status)
{
    if (!out->file)
        return status;
    bool failed = fflush(out->file) != 0 || ferror(out->file);
    failed |= out->path && fclose(out->file) != 0;
    out->file = NULL;
    if (out->has_reader)
        close(out->reader);
    out->has_reader = false;
    return failed && errno != EPIPE && status == EXIT_DONE ? report_write_error(out->path) : status;
}

const char *output_default_format(const output *out)
{
    if (!out->path)
        return "table";
    const char *extension = strrchr(out->path, '.');
    return extension && strcasecmp(extension, ".csv") == 0 ? "csv" : "json";
}
