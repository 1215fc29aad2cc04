/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/go/layout.h"

#include "core/util.h"
#include "go_layouts.inc"

const rtssi_go_layout *rtssi_go_layout_of(const char *version)
{
    for (const rtssi_go_layout *each = layouts; each < layouts + RTSSI_COUNT(layouts); each++) {
        size_t length = strlen(each->release);
        if (strncmp(version, each->release, length) == 0 &&
            (version[length] < '0' || version[length] > '9'))
            return each;
    }
    return NULL;
}
