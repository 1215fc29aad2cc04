/* SPDX-License-Identifier: BSD-3-Clause */
/* Read many ticky files in one process. For each, print its figures or the message, on one line. */
#include <inttypes.h>

#include <rtsstats/ticky.h>

#include "check.h"

int main(void)
{
    char path[4096];
    while (fgets(path, sizeof path, stdin)) {
        path[strcspn(path, "\n")] = '\0';
        rtss_ticky *ticky;
        rtss_error error = RTSS_ERROR_INIT;
        rtss_status status = rtss_ticky_read_file(path, &ticky, &error);
        CHECK(status == (ticky ? RTSS_OK : RTSS_ERR_BAD_DATA));
        const rtss_ticky_counter *c;
        for (size_t i = 0; (c = rtss_ticky_counter_at(ticky, i)); i++)
            printf("%" PRIu64 " %" PRIu64 " %" PRIu64 ";", c->entries, c->alloc, c->allocd);
        puts(ticky ? "" : error.message);
        rtss_ticky_free(ticky);
    }
    return 0;
}
