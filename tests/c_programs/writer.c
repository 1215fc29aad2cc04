/* SPDX-License-Identifier: BSD-3-Clause */
/* Export a recorder with three GCs, print "ready", and stay until the input ends. */
#include "recording.h"

int main(void)
{
    rtss_recorder *recorder = create_exported("writer");
    record_series(recorder, 1, 3);
    OK(rtss_record_set(recorder, RTSS_USER_COUNTER(7), -7));
    puts("ready");
    fflush(stdout);
    getchar();
    rtss_recorder_destroy(recorder);
    return 0;
}
