/* SPDX-License-Identifier: BSD-3-Clause */
/* ELF headers and symbols, and the search of machine code for GHC's statistics. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtimes/ghc/anchors.h"
#include "runtimes/ghc/layout.h"
#include "target/symbols.h"

static void take_name(rtssi_symbols *symbols, const rtssi_symbol *symbol, void *context)
{
    (void)context;
    if (strlen(rtssi_symbol_name(symbols, symbol)) >= sizeof symbols->window)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int file = memfd_create("image", 0);
    if (file < 0 || write(file, data, size) != (ssize_t)size)
        abort();
    rtssi_image image = {.file = file, .base = 0x400000, .budget = 16 * RTSSI_MIB};
    rtssi_ghc_anchors anchors = {0};
    if (rtssi_image_load(&image) == RTSSI_IMAGE_OK && rtssi_ghc_find_anchors(&image, &anchors)) {
        uint64_t address = anchors.gc_allocated_bytes;
        if (rtssi_ghc_parse_release(anchors.version) == 0 ||
            (address != 0 && (address < image.bss_start || address >= image.bss_end)))
            abort();
    }
    rtssi_symbols symbols;
    if (rtssi_symbols_open(&symbols, &image))
        rtssi_symbols_visit(&symbols, take_name, NULL);
    close(file);
    return 0;
}
