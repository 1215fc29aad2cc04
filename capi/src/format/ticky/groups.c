/* SPDX-License-Identifier: BSD-3-Clause */
#include <stdlib.h>
#include <string.h>

#include "format/ticky.h"

void rtssi_ticky_add_figures(rtss_ticky_counter *sum, const rtss_ticky_counter *counter)
{
    sum->entries += counter->entries;
    sum->alloc += counter->alloc;
    sum->allocd += counter->allocd;
}

rtss_ticky_counter rtssi_ticky_total(const rtss_ticky *ticky)
{
    rtss_ticky_counter total = {0};
    const rtss_ticky_counter *counter;
    for (size_t i = 0; (counter = rtss_ticky_counter_at(ticky, i)); i++)
        rtssi_ticky_add_figures(&total, counter);
    return total;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const rtss_ticky_counter *)a)->name, ((const rtss_ticky_counter *)b)->name);
}

bool rtssi_ticky_group(const rtss_ticky *ticky, const char *filter,
                       void (*rename)(const char *name, char *renamed), rtssi_ticky_groups *groups)
{
    const rtss_ticky_counter *counter;
    size_t count = 0;
    size_t text_size = 1;
    for (; (counter = rtss_ticky_counter_at(ticky, count)); count++)
        text_size += strlen(counter->name) + 2;
    *groups = (rtssi_ticky_groups){calloc(count + 1, sizeof *groups->rows), 0, malloc(text_size)};
    if (!groups->rows || !groups->names)
        return false;

    rtss_ticky_counter *rows = groups->rows;
    char *name = groups->names;
    size_t kept = 0;
    for (size_t i = 0; (counter = rtss_ticky_counter_at(ticky, i)); i++) {
        if (filter && !strstr(counter->name, filter))
            continue;
        rename(counter->name, name);
        rows[kept].name = name;
        rtssi_ticky_add_figures(&rows[kept++], counter);
        name += strlen(name) + 1;
    }
    qsort(rows, kept, sizeof *rows, by_name);
    for (size_t i = 0; i < kept; i++) {
        if (groups->count > 0 && by_name(&rows[groups->count - 1], &rows[i]) == 0)
            rtssi_ticky_add_figures(&rows[groups->count - 1], &rows[i]);
        else
            rows[groups->count++] = rows[i];
    }
    return true;
}

void rtssi_ticky_groups_free(rtssi_ticky_groups *groups)
{
    free(groups->rows);
    free(groups->names);
}
