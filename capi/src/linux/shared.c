/* SPDX-License-Identifier: BSD-3-Clause */
#include "linux/shared.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "linux/constants.h"
#include "linux/files.h"

/* With these the file cannot shrink under a reader, so its mapping cannot raise SIGBUS. */
#define SEALS (F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL)

static void *map(void *address, size_t size, int protection, int flags, int fd)
{
    void *mapped = mmap(address, size, protection, flags | (address ? MAP_FIXED : 0), fd, 0);
    return mapped == MAP_FAILED ? NULL : mapped;
}

void *rtssi_private_map(void *address, size_t size)
{
    return map(address, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE,
               -1);
}

void *rtssi_sparse_map(void *address, size_t size)
{
    return map(address, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
               -1);
}

bool rtssi_move_map(void *from, void *to, size_t size)
{
    return mremap(from, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, to) != MAP_FAILED;
}

static bool is_switched_on(const char *variable)
{
    const char *value = secure_getenv(variable);
    return value && strcmp(value, "1") == 0;
}

bool rtssi_export_is_asked_for(void)
{
    return is_switched_on("RTSSTATS_EXPORT");
}

bool rtssi_keeping_is_asked_for(void)
{
    return is_switched_on("RTSSTATS_KEEP");
}

void *rtssi_map_wiped_by_fork(size_t size)
{
    void *mapped = rtssi_private_map(NULL, size);
    if (mapped)
        madvise(mapped, size, MADV_WIPEONFORK);
    return mapped;
}

void rtssi_unmap(void *address, size_t size)
{
    if (address)
        munmap(address, size);
}

/* Growing a file past this limit would kill the process with SIGXFSZ. */
static bool within_file_size_limit(size_t size)
{
    struct rlimit limit;
    bool within = getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur >= size;
    errno = EFBIG;
    return within;
}

static const char *move_into(int fd, void *address, size_t used, size_t size)
{
    if (!within_file_size_limit(size) || ftruncate(fd, (off_t)size) != 0 ||
        fallocate(fd, 0, 0, (off_t)used) != 0)
        return "fallocate";
    void *copy = map(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd);
    if (!copy)
        return "mmap";
    memcpy(copy, address, used);

    /* This keeps everyone else from writing. Linux before 5.1 lacks it, and readers do without. */
    fcntl(fd, F_ADD_SEALS, F_SEAL_FUTURE_WRITE);
    const char *failed = fcntl(fd, F_ADD_SEALS, SEALS) != 0 ? "F_ADD_SEALS" : NULL;
    if (!failed && !rtssi_move_map(copy, address, size))
        failed = "mremap";
    if (failed)
        munmap(copy, size);
    return failed;
}

/* glibc has no memfd_create() before 2.27. */
static int create_memory_file(const char *name)
{
    /* Linux 6.3 added the third flag, and may be set to refuse a call without it. */
    const unsigned long flags = MFD_CLOEXEC | MFD_ALLOW_SEALING;
    long fd = syscall(SYS_memfd_create, name, flags | MFD_NOEXEC_SEAL);
    return (int)(fd < 0 && errno == EINVAL ? syscall(SYS_memfd_create, name, flags) : fd);
}

const char *rtssi_shared_export(void *address, size_t used, size_t size, const char *name,
                                rtssi_shared_file *file)
{
    int fd = create_memory_file(name);
    if (fd < 0)
        return "memfd_create";
    struct stat status;
    const char *failed = fstat(fd, &status) != 0 ? "fstat" : move_into(fd, address, used, size);
    if (failed) {
        int cause = errno;
        close(fd);
        errno = cause;
        return failed;
    }
    *file = (rtssi_shared_file){fd, status.st_dev, status.st_ino};
    return NULL;
}

void rtssi_shared_close(const rtssi_shared_file *file)
{
    /* A daemon may have closed all descriptors, and the number may now be of something else. */
    struct stat status;
    if (fstat(file->fd, &status) == 0 && status.st_dev == file->device &&
        status.st_ino == file->inode)
        close(file->fd);
}

struct search {
    size_t max_size;
    rtssi_shared_taker *take;
    void *context;
};

static rtssi_shared_found map_if_sound(int fd, size_t max_size)
{
    int seals = fcntl(fd, F_GET_SEALS);
    struct statfs system;
    struct stat status;
    /* Huge pages can run out, which would raise SIGBUS too. */
    if (seals < 0 || (seals & SEALS) != SEALS || fstatfs(fd, &system) != 0 ||
        system.f_type != TMPFS_MAGIC)
        return (rtssi_shared_found){.fault = "it is not sealed against a change of size"};
    if (fstat(fd, &status) != 0 || status.st_size <= 0 || (uint64_t)status.st_size > max_size)
        return (rtssi_shared_found){.fault = "it is shorter than a header or longer than 64 MiB"};
    size_t size = (size_t)status.st_size;
    void *address = map(NULL, size, PROT_READ, MAP_SHARED, fd);
    return (rtssi_shared_found){address, size, address ? NULL : "it cannot be mapped"};
}

static bool offer(int fd, void *context)
{
    struct search *search = context;
    rtssi_shared_found found = map_if_sound(fd, search->max_size);
    if (!search->take(&found, search->context))
        rtssi_unmap(found.address, found.size);
    return false;
}

rtss_status rtssi_shared_find(const rtssi_process *process, const char *path, size_t max_size,
                              rtssi_shared_taker *take, void *context, rtss_error *error)
{
    struct search search = {max_size, take, context};
    return rtssi_visit_open_files(process, path, offer, &search, error);
}
