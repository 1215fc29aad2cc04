/* SPDX-License-Identifier: BSD-3-Clause */
/* A core file. It is also offered as its own program, so that it can pass the check of that. */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include <rtsstats/rtsstats.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int file = memfd_create("core", 0);
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    rtss_source *source = NULL;
    if (write(file, data, size) == (ssize_t)size)
        rtss_open_core(path, path, NULL, &source, NULL);
    rtss_close(source);
    close(file);
    return 0;
}
