/* SPDX-License-Identifier: BSD-3-Clause */
/* ELF headers, and the search of machine code for GHC's statistics. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "source/ghc/find.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int file = memfd_create("image", 0);
    if (file < 0 || write(file, data, size) != (ssize_t)size)
        abort();
    rtssi_image image = {.file = file, .base = 0x400000, .budget = 16 * RTSSI_MIB};
    rtssi_ghc_runtime runtime = {0};
    if (rtssi_image_load(&image) == RTSSI_IMAGE_OK && rtssi_ghc_search_x86_64(&image, &runtime)) {
        uint64_t address = runtime.gc_allocated_bytes;
        if (rtssi_ghc_parse_release(runtime.version) == 0 ||
            (address != 0 && (address < image.bss_start || address >= image.bss_end)))
            abort();
    }
    close(file);
    return 0;
}
