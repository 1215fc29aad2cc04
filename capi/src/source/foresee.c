/* SPDX-License-Identifier: BSD-3-Clause */
#include "source/foresee.h"

#include "source/attach.h"

static rtss_status ask_runtimes(rtssi_target *target, const rtssi_request *request, void *context,
                                rtss_error *error)
{
    (void)error;
    const rtssi_runtime **found = context;
    uint32_t wanted = request->options.recorder ? RTSS_RUNTIME_NATIVE : request->options.runtime;
    for (const rtssi_runtime *const *each = rtssi_runtimes; *each && !*found; each++)
        if ((wanted == 0 || wanted == (*each)->code) && (*each)->launch.is_in_program &&
            (*each)->launch.is_in_program(target))
            *found = *each;
    return *found ? RTSS_OK : RTSSI_NOT_HERE;
}

const rtssi_runtime *rtssi_runtime_in_program(int64_t pid, const rtss_options *options)
{
    rtssi_request request = {.purpose = RTSSI_FOR_LISTING, .options = *options};
    const rtssi_runtime *found = NULL;
    rtssi_target *target;
    rtss_error ignored = RTSS_ERROR_INIT;
    rtssi_attach(pid, &request, ask_runtimes, (void *)&found, &target, &ignored);
    rtssi_target_close(target);
    return found;
}
