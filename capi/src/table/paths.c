/* SPDX-License-Identifier: BSD-3-Clause */
#include "table/paths.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/array.h"
#include "table/table.h"

#define MAX_DEPTH 12
#define MAX_STEPS 500000
#define MAX_PATH 4096
/* A step with this many times as many objects as any above it is a collection of its own. */
#define FAN_OUT 4

static bool add_step(rtssi_paths *paths, rtssi_step step, const char *name)
{
    step.name = strdup(name);
    if (!step.name || !RTSSI_RESERVE(paths->steps, paths->capacity, paths->count + 1)) {
        free(step.name);
        paths->lacks_memory = true;
        return false;
    }
    paths->steps[paths->count++] = step;
    return true;
}

/* A name folds into its parent if that has it too, and into an earlier step with the same parent's
 * name. */
static uint32_t find_fold(const rtssi_paths *paths, uint32_t parent, uint64_t key)
{
    const rtssi_step *steps = paths->steps;
    if (steps[parent].key == key)
        return parent;
    for (uint32_t at = parent; at != RTSSI_FIRST_STEP; at = steps[at].parent)
        if (steps[at].key == key && steps[steps[at].parent].key == steps[parent].key)
            return at;
    return RTSSI_NO_PLACE;
}

uint32_t rtssi_paths_step(rtssi_paths *paths, uint32_t parent, const char *name, uint64_t key,
                          bool must_show)
{
    if (paths->lacks_memory || (paths->count == 0 && !add_step(paths, (rtssi_step){0}, "")))
        return RTSSI_FIRST_STEP;
    uint64_t pair = key + parent;
    uint32_t step = rtssi_index_find(&paths->index, pair);
    if (step != RTSSI_NO_PLACE)
        return step;
    if (paths->index.count >= MAX_STEPS)
        return parent;
    uint32_t depth = paths->steps[parent].depth + 1;
    step = name[0] ? find_fold(paths, parent, key) : parent;
    if (step == RTSSI_NO_PLACE) {
        bool is_new =
            depth <= MAX_DEPTH + (unsigned)must_show &&
            add_step(paths, (rtssi_step){.key = key, .parent = parent, .depth = depth}, name);
        step = is_new ? (uint32_t)paths->count - 1 : parent;
    }
    paths->lacks_memory |= !rtssi_index_add(&paths->index, pair, step);
    return step;
}

/* A path may end where it is still one of a few objects, or where a collection starts. */
static bool may_end_at(const rtssi_paths *paths, const rtssi_step *step)
{
    uint64_t most_above = 0;
    for (uint32_t at = step->parent; at != RTSSI_FIRST_STEP; at = paths->steps[at].parent)
        most_above = RTSSI_MAX(most_above, paths->steps[at].count);
    return most_above < FAN_OUT || step->count / FAN_OUT >= most_above;
}

static void add_row(const rtssi_paths *paths, const rtssi_step *last, uint64_t total_bytes,
                    rtss_table *table)
{
    const char *names[MAX_DEPTH + 1] = {0};
    for (const rtssi_step *step = last; step->depth > 0; step = &paths->steps[step->parent])
        names[step->depth - 1] = step->name;
    char path[MAX_PATH] = "(smaller paths)";
    size_t length = 0;
    for (uint32_t i = 0; i < last->depth && length < sizeof path; i++)
        length +=
            (size_t)snprintf(path + length, sizeof path - length, "%s%s", i ? " > " : "", names[i]);
    rtssi_table_add_row(table);
    rtssi_table_set_text(table, "path", path);
    rtssi_table_set(table, "bytes", last->bytes);
    rtssi_table_set_real(table, "share", (double)last->bytes / (double)total_bytes);
    if (last->depth > 0)
        rtssi_table_set(table, "count", last->count);
    if (last->depth > 0 && RTSSI_IS_WORTH_A_ROW(last->held_bytes, last->bytes))
        rtssi_table_set_text(table, "holds", last->holds);
}

static void move_up(const rtssi_step *step, rtssi_step *above)
{
    uint64_t own_bytes = step->bytes - step->moved_bytes;
    if (RTSSI_MAX(own_bytes, step->held_bytes) > above->held_bytes) {
        above->holds = own_bytes >= step->held_bytes ? step->name : step->holds;
        above->held_bytes = RTSSI_MAX(own_bytes, step->held_bytes);
    }
    above->bytes += step->bytes;
    above->moved_bytes += step->bytes;
}

void rtssi_paths_to_table(rtssi_paths *paths, bool each_step, uint64_t total_bytes,
                          rtss_table *table)
{
    uint64_t shown = 0;
    for (size_t i = 0; i < paths->count; i++)
        shown += paths->steps[i].bytes;
    /* A step comes after its parent, so it has had its children's leftovers by its turn. */
    for (size_t i = paths->count; i-- > 1;) {
        const rtssi_step *step = &paths->steps[i];
        if (RTSSI_IS_WORTH_A_ROW(step->bytes, shown) && (each_step || may_end_at(paths, step)))
            add_row(paths, step, total_bytes, table);
        else
            move_up(step, &paths->steps[each_step ? RTSSI_FIRST_STEP : step->parent]);
    }
    if (paths->count > 0 && paths->steps[RTSSI_FIRST_STEP].bytes > 0)
        add_row(paths, &paths->steps[RTSSI_FIRST_STEP], total_bytes, table);
    rtssi_table_sort(table, "bytes");
}

void rtssi_paths_release(rtssi_paths *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        free(paths->steps[i].name);
    free(paths->steps);
    rtssi_index_release(&paths->index);
    *paths = (rtssi_paths){0};
}
