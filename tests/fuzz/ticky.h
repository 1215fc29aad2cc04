/* SPDX-License-Identifier: BSD-3-Clause */
/* What the three ticky targets do with whatever a parser has accepted. */
#ifndef FUZZ_TICKY_H
#define FUZZ_TICKY_H

#include <stdlib.h>
#include <sys/mman.h>

#include "format/ticky.h"
#include "ticky/model.h"

static inline void require(bool holds)
{
    if (!holds)
        abort();
}

/* Our own report of it must give the same figures back. */
static inline void write_and_read(const rtss_ticky *ticky, FILE *file)
{
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
    rtss_ticky *again;
    require(rtss_ticky_write_report(ticky, fileno(file), NULL) == RTSS_OK);
    require(rtss_ticky_read_file(path, &again, NULL) == RTSS_OK);
    require(again->counter_count == ticky->counter_count);
    for (size_t i = 0; i < ticky->counter_count; i++) {
        const rtss_ticky_counter *a = &ticky->counters[i];
        const rtss_ticky_counter *b = &again->counters[i];
        require(a->entries == b->entries && a->alloc == b->alloc && a->allocd == b->allocd &&
                a->arity == b->arity);
    }
    require(rtssi_ticky_diff(file, "json", ticky, again, &(rtssi_ticky_query){0}));
    rtss_ticky_free(again);
}

static inline void use_and_free(rtss_ticky *ticky, rtss_status status)
{
    if (rtssi_ticky_finish(ticky, status, &ticky, NULL) != RTSS_OK)
        return;
    FILE *file = fdopen(memfd_create("report", 0), "w");
    require(file);
    if (ticky->counter_count > 0)
        write_and_read(ticky, file);
    require(rtssi_ticky_show(file, "csv", ticky, &(rtssi_ticky_query){.by_module = true}));
    (void)fclose(file);
    rtss_ticky_free(ticky);
}

#endif
