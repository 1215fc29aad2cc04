/* SPDX-License-Identifier: BSD-3-Clause */
#include "top/fleet.h"

#include <stdlib.h>

#include "core/array.h"
#include "core/index.h"
#include "core/pace.h"
#include "linux/listing.h"
#include "source/open.h"

#define SEARCH_EVERY_NS (3 * RTSSI_SECOND)
#define LONGEST_SEARCH_NS (300 * RTSSI_MS)
#define LONGEST_WAIT_NS (300 * RTSSI_SECOND)
/* We look half as often as `serve`, since drawing takes its share of the processor too. */
#define SAMPLE_HZ 50
/* A gap of over two seconds is not observed, so a quiet process too needs a look within that. */
#define QUIET_GAP_NS (1200 * RTSSI_MS)
#define QUIET_CHECK_NS (500 * RTSSI_MS)

bool fleet_add(fleet *f, rtss_source *source, const char *command)
{
    watched *w = watched_new(source, command);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the members are pointers. */
    if (!w || !RTSSI_RESERVE(f->members, f->capacity, f->count + 1)) {
        watched_free(w);
        return false;
    }
    f->members[f->count++] = w;
    return true;
}

void fleet_sample(fleet *f, const watched *kept)
{
    size_t left = 0;
    for (size_t i = 0; i < f->count; i++) {
        watched *w = f->members[i];
        watched_sample(w);
        if (w->error.status == RTSS_ERR_NO_PROCESS && w != kept)
            watched_free(w);
        else
            f->members[left++] = w;
    }
    f->count = left;
}

static int by_pid(const void *left, const void *right)
{
    const stranger *a = left;
    const stranger *b = right;
    return (a->pid > b->pid) - (a->pid < b->pid);
}

static stranger recall(const fleet *f, int pid, const char *command)
{
    stranger new = {.pid = pid, .command_key = rtssi_key_of_text(0, command, strlen(command))};
    const stranger *known =
        f->strangers ? bsearch(&new, f->strangers, f->stranger_count, sizeof new, by_pid) : NULL;
    return known && known->command_key == new.command_key ? *known : new;
}

/* False if it stays a stranger. */
static bool try_to_open(fleet *f, stranger *s, const char *command)
{
    rtss_source *source;
    rtss_status status = rtssi_open_pid_for(RTSSI_FOR_WATCHING, s->pid, &f->options, &source, NULL);
    if (status == RTSS_OK && fleet_add(f, source, command))
        return true;
    s->is_unreadable = status != RTSSI_NOT_HERE && status != RTSS_ERR_NO_PROCESS;
    s->wait_ns = RTSSI_MIN(RTSSI_MAX(3 * s->wait_ns, RTSSI_SECOND), LONGEST_WAIT_NS);
    s->retry_ns = rtssi_clock(CLOCK_MONOTONIC) + s->wait_ns;
    return false;
}

void fleet_search(fleet *f)
{
    int64_t start_ns = rtssi_clock(CLOCK_MONOTONIC);
    if (start_ns < f->next_search_ns)
        return;
    f->next_search_ns = start_ns + SEARCH_EVERY_NS;
    rtssi_index members = {0};
    bool has_memory = true;
    for (size_t i = 0; i < f->count && has_memory; i++)
        has_memory = rtssi_index_add(&members, (uint64_t)f->members[i]->pid, 0);

    stranger *strangers = NULL;
    size_t count = 0;
    size_t capacity = 0;
    rtssi_listing listing = {0};
    while (has_memory && rtssi_listing_next(&listing) > 0) {
        if (rtssi_index_find(&members, (uint64_t)listing.pid) != RTSSI_NO_PLACE)
            continue;
        stranger s = recall(f, listing.pid, listing.command);
        if (s.retry_ns <= start_ns && rtssi_clock(CLOCK_MONOTONIC) - start_ns > LONGEST_SEARCH_NS)
            f->next_search_ns = start_ns;
        else if (s.retry_ns <= start_ns && try_to_open(f, &s, listing.command))
            continue;
        has_memory = RTSSI_RESERVE(strangers, capacity, count + 1);
        if (has_memory)
            strangers[count++] = s;
    }
    rtssi_listing_close(&listing);
    rtssi_index_release(&members);
    free(f->strangers);
    f->strangers = strangers;
    f->stranger_count = count;
}

int64_t fleet_look(fleet *f)
{
    size_t busy = 0;
    int64_t now_ns = rtssi_clock(CLOCK_MONOTONIC);
    for (size_t i = 0; i < f->count; i++) {
        watched *w = f->members[i];
        if (!w->is_busy && now_ns - w->looked_ns < QUIET_GAP_NS)
            continue;
        w->looked_ns = now_ns;
        busy += rtssi_source_look(w->source) && w->is_busy;
    }
    return busy > 0 ? rtssi_pace_gap(rtssi_pace_period(SAMPLE_HZ, 2 * busy)) : QUIET_CHECK_NS;
}

size_t fleet_count_unreadable(const fleet *f)
{
    size_t count = 0;
    for (size_t i = 0; i < f->stranger_count; i++)
        count += f->strangers[i].is_unreadable;
    return count;
}

void fleet_release(fleet *f)
{
    for (size_t i = 0; i < f->count; i++)
        watched_free(f->members[i]);
    free(f->members);
    free(f->strangers);
}
