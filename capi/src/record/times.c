/* SPDX-License-Identifier: BSD-3-Clause */
#include "record/times.h"

#include <sys/resource.h>

static int64_t timeval_ns(struct timeval time)
{
    return time.tv_sec * RTSSI_SECOND + time.tv_usec * RTSSI_US;
}

rtssi_times rtssi_all_times_since(const rtssi_times *origin)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    rtssi_times times = rtssi_times_since(origin);
    times.user_ns = timeval_ns(usage.ru_utime) - origin->user_ns;
    times.system_ns = timeval_ns(usage.ru_stime) - origin->system_ns;
    return times;
}
