/* SPDX-License-Identifier: BSD-3-Clause */
#include "source/runtime.h"

#define LIST_RUNTIME(runtime) &(runtime),
#define SKIP_OWN_READER(runtime, reader)

const rtssi_runtime *const rtssi_runtimes[] = {RTSSI_EACH_RUNTIME(LIST_RUNTIME, SKIP_OWN_READER)
                                                   NULL};

const rtssi_runtime *rtssi_runtime_of(uint64_t code)
{
    const rtssi_runtime *const *runtime = rtssi_runtimes;
    while (*runtime && (*runtime)->code != code)
        runtime++;
    return *runtime;
}
