/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Between two GCs, each word of the nursery is allocated at most once. So the writes to a few words
 * that are chosen at random are a fair sample of the bytes, and each stands for a known number of
 * them. What the runtime has counted beyond that was allocated in some other way.
 *
 * A hit is read too late for the Haskell stack to be trusted, so there are no callers.
 */
#include "runtimes/ghc/profile/allocation.h"

#include <stdlib.h>

#include "runtimes/ghc/profile/nursery.h"
#include "table/table.h"
#include "target/live.h"
#include "target/stores.h"
#include "target/watchpoints.h"

/* The watchpoints move about once for each GC, within these limits. */
#define SHORTEST_TURN_NS (4 * RTSSI_MS)
#define LONGEST_TURN_NS (40 * RTSSI_MS)
#define TURN_NS_PER_THREAD (400 * RTSSI_US)
/* Each hit costs the program microseconds, or dozens in a virtual machine, so fewer words are
 * watched above this rate. */
#define MOST_HITS_PER_SECOND 1000.0
#define LEAST_WORDS 0.02
/* The lists of threads and blocks are renewed this often, or less if that takes long. */
#define RENEWAL_NS (50 * RTSSI_MS)
#define RENEWAL_PER_COST 200
/* New objects are written just below the heap pointer, or with LLVM's code just above it too. */
#define REACH_OF_HP UINT64_C(1024)
#define LONGEST_UPDATE 512
#define MAX_SAMPLES_IN_TURN 64
/* What is left over counts as unseen if it is beyond this share, and beyond the error. */
#define LEAST_UNSEEN 0.02

/* The time for which the watchpoints stay on the same words. */
typedef struct turn {
    uint64_t addresses[RTSSI_MAX_WATCHPOINTS];
    size_t words;
    double mean_words; /* Of such turns. */
    double weight;     /* The bytes that a hit stands for. */
    int64_t start_ns;
    uint32_t first_gcs;
    uint64_t hits, allocations;
} turn;

typedef struct job {
    rtssi_ghc_session *session;
    rtssi_watchpoints watch;
    rtssi_ghc_nursery nursery;
    rtssi_index worths; /* For each instruction that has hit, how many words it stands for. */
    uint64_t random;
    double hit_rate; /* For each second and watched word, of late. */
    double credit;   /* Words that are due to be watched, as only whole ones can be. */
    double variance; /* Of the estimate of all bytes. */
    /* The GCs, plain and as the weights assume. They differ, since hits slow the program down. */
    double cycles, watched_cycles;

    turn last, now; /* The first hits of a turn may be collected with those of the last. */
    uint32_t gcs;
    /* Hits of one function on one word may be of one object of a loop, so they are one sample. */
    struct {
        uint64_t address;
        uint32_t frame;
        double weight;
    } samples[MAX_SAMPLES_IN_TURN];
    size_t sample_count;
} job;

/* The hits. */

/* The runtime writes a thunk's result into the thunk, which may be new. */
static bool is_update(rtssi_ghc_heap *heap, uint64_t instruction)
{
    for (uint64_t at = instruction / 8 * 8; instruction - at < LONGEST_UPDATE; at -= 8) {
        const rtssi_ghc_info *info = rtssi_ghc_info_at(&heap->infos, at);
        if (info)
            return info->type == GHC_UPDATE_FRAME;
    }
    return false;
}

/* A thunk's second word is not written when it is made, so its first counts for both. */
static uint32_t worth_of(job *j, uint64_t instruction)
{
    rtssi_ghc_heap *heap = j->session->heap;
    uint32_t worth = rtssi_index_find(&j->worths, instruction);
    if (worth != RTSSI_NO_PLACE)
        return worth;
    const rtssi_ghc_info *info =
        rtssi_ghc_info_at(&heap->infos, rtssi_stored_address(heap->target, instruction));
    worth = info && (info->family == GHC_THUNK || info->family == GHC_THUNK_SELECTOR) ? 2 : 1;
    if (!rtssi_ghc_frame_at(j->session, instruction).is_haskell && is_update(heap, instruction))
        worth = 0;
    j->session->profile.texts.lacks_memory |= !rtssi_index_add(&j->worths, instruction, worth);
    return worth;
}

static bool is_allocating(const job *j, const rtssi_hit *hit)
{
    const rtssi_ghc_capabilities *all = &j->session->heap->program->capabilities;
    for (uint32_t i = 0; i < all->count; i++)
        if (GHC_BASE(&hit->registers) == all->addresses[i] + GHC_CAP_REGISTERS)
            return GHC_HP(&hit->registers) - hit->address + REACH_OF_HP < 2 * REACH_OF_HP;
    return false;
}

static void end_samples(job *j)
{
    for (size_t i = 0; i < j->sample_count; i++) {
        rtssi_profile_stack stack = {.frames = {j->samples[i].frame}, .depth = 1};
        rtssi_profile_add(&j->session->profile, &stack, 1, j->samples[i].weight);
        j->variance += j->samples[i].weight * j->samples[i].weight;
    }
    j->sample_count = 0;
}

static uint32_t count_gcs(job *j)
{
    const rtssi_ghc_program *program = j->session->heap->program;
    rtssi_target_peek(program->target, program->stats_address, &j->gcs, sizeof j->gcs);
    return j->gcs;
}

static turn *turn_of(job *j, uint64_t address)
{
    for (size_t i = 0; i < j->now.words; i++)
        if (j->now.addresses[i] == address)
            return &j->now;
    return &j->last;
}

/* A word is allocated once for each GC. Any further writes change a mutable object there. */
static bool may_allocate_more(job *j, const turn *t)
{
    return t->allocations < t->words * (j->gcs - t->first_gcs + UINT64_C(1)) ||
           t->allocations < t->words * (count_gcs(j) - t->first_gcs + UINT64_C(2));
}

static void take_hit(const rtssi_hit *hit, void *context)
{
    job *j = context;
    turn *t = turn_of(j, hit->address);
    t->hits++;
    uint32_t worth = is_allocating(j, hit) ? worth_of(j, hit->instruction) : 0;
    if (worth == 0 || !may_allocate_more(j, t))
        return;
    t->allocations++;
    if (j->sample_count == MAX_SAMPLES_IN_TURN)
        end_samples(j);
    uint32_t frame = rtssi_ghc_frame_at(j->session, hit->instruction).text;
    size_t i = 0;
    while (i < j->sample_count &&
           (j->samples[i].address != hit->address || j->samples[i].frame != frame))
        i++;
    if (i == j->sample_count) {
        j->samples[j->sample_count++].weight = 0;
        j->samples[i].address = hit->address;
        j->samples[i].frame = frame;
    }
    j->samples[i].weight += worth * t->weight;
}

/* The turns. */

/* This is SplitMix64. */
static uint64_t next_random(job *j)
{
    uint64_t bits = j->random += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static void start_turn(job *j)
{
    size_t slots = RTSSI_MAX(j->watch.slots, 1);
    double words = RTSSI_MAX(MOST_HITS_PER_SECOND / (j->hit_rate + 1), LEAST_WORDS);
    words = RTSSI_MIN(words, (double)slots);
    j->credit += words;
    j->last = j->now;
    j->now = (turn){.words = RTSSI_MIN((size_t)j->credit, slots),
                    .mean_words = words,
                    .weight = (double)j->nursery.bytes / words,
                    .first_gcs = count_gcs(j)};
    j->credit -= (double)j->now.words;
    for (size_t i = 0; i < j->now.words; i++)
        j->now.addresses[i] = rtssi_ghc_nursery_word(&j->nursery, next_random(j));
    rtssi_watchpoints_move(&j->watch, j->now.addresses);
    j->now.start_ns = rtssi_clock(CLOCK_MONOTONIC);
}

static int64_t turn_length(const job *j)
{
    int64_t ns = (int64_t)((double)RTSSI_SECOND / (j->hit_rate + 1));
    ns = RTSSI_MIN(RTSSI_MAX(ns, SHORTEST_TURN_NS), LONGEST_TURN_NS);
    return RTSSI_MAX(ns, (int64_t)j->watch.count * TURN_NS_PER_THREAD);
}

static void collect(job *j)
{
    rtssi_watchpoints_collect(&j->watch, take_hit, j);
    end_samples(j);
    double gcs = j->now.first_gcs - j->last.first_gcs;
    j->cycles += gcs;
    j->watched_cycles += gcs * (double)j->last.words / j->last.mean_words;
    double seconds = (double)(j->now.start_ns - j->last.start_ns + 1) / RTSSI_SECOND;
    if (j->last.words > 0)
        j->hit_rate += ((double)j->last.hits / seconds / (double)j->last.words - j->hit_rate) / 16;
}

static rtss_status renew_if_due(job *j, int64_t *due_ns, rtss_error *error)
{
    if (rtssi_clock(CLOCK_MONOTONIC) < *due_ns)
        return RTSS_OK;
    int64_t used_ns = rtssi_clock(CLOCK_THREAD_CPUTIME_ID);
    if (!rtssi_ghc_find_nursery(j->session->heap, &j->nursery))
        return RTSSI_FAIL_MEMORY(error);
    used_ns = rtssi_clock(CLOCK_THREAD_CPUTIME_ID) - used_ns;
    *due_ns = rtssi_clock(CLOCK_MONOTONIC) + RTSSI_MAX(RENEWAL_NS, used_ns * RENEWAL_PER_COST);
    return rtssi_watchpoints_update(&j->watch, error);
}

static rtss_status watch_in_turns(job *j, rtss_error *error)
{
    int64_t renewal_ns = 0;
    rtss_status status = renew_if_due(j, &renewal_ns, error);
    start_turn(j);
    for (bool goes_on = true; goes_on && status == RTSS_OK;) {
        goes_on = rtssi_ghc_session_wait(j->session, turn_length(j));
        if (j->session->has_ended) /* Its last hits cannot be told apart any more. */
            break;
        start_turn(j);
        collect(j);
        status = renew_if_due(j, &renewal_ns, error);
    }
    return status;
}

/* The table. */

/* The runtime counts only at a GC, so its total may be out by a nursery. */
static void add_unseen(job *j, uint64_t total, rtss_table *table)
{
    rtssi_profile *profile = &j->session->profile;
    double scale = j->watched_cycles > 0 ? j->cycles / j->watched_cycles : 1;
    double unseen = (double)total - scale * profile->weight;
    double beyond_nursery = unseen - (double)j->nursery.bytes;
    if (total > 0 && (profile->samples == 0 ||
                      (unseen > LEAST_UNSEEN * (double)total && beyond_nursery > 0 &&
                       beyond_nursery * beyond_nursery > 4 * scale * scale * j->variance))) {
        rtssi_profile_stack stack = {.frames = {rtssi_texts_add(&profile->texts, "[not seen]")},
                                     .depth = 1};
        rtssi_profile_add(profile, &stack, 0, unseen / scale);
        rtssi_table_note(table,
                         "About %.0f%% of the bytes were not seen: arrays, stacks, and "
                         "large and pinned objects cannot be sampled.",
                         100 * unseen / (double)total);
    } else if (total > 0) {
        rtssi_table_note(table, "Arrays and large and pinned objects cannot be sampled. Here they "
                                "were too few to measure.");
    }
    if (j->watch.refusal)
        rtssi_table_note(table,
                         "Some threads could not be watched (%s), so what they allocated "
                         "was not seen.",
                         strerror(j->watch.refusal));
}

static rtss_status fill(job *j, rtss_table *table, rtss_error *error)
{
    rtssi_ghc_session *s = j->session;
    uint64_t total =
        s->last.allocated_bytes - RTSSI_MIN(s->first.allocated_bytes, s->last.allocated_bytes);
    rtssi_table_set(table, "total_bytes", total);
    if (total == 0)
        rtssi_table_note(table, "The program allocated too little to cause a GC, and only a GC "
                                "counts the bytes.");
    add_unseen(j, total, table);
    return rtssi_ghc_session_fill(s, &total, table, error);
}

rtss_status rtssi_ghc_profile_allocation(rtssi_ghc_session *session, rtss_table *table,
                                         rtss_error *error)
{
    rtssi_ghc_heap *heap = session->heap;
    if (heap->program->capabilities.count == 0)
        return rtssi_ghc_heap_refuse(heap, "its capabilities were not found", error);
    job j = {.session = session,
             .watch = {.process = rtssi_target_process(heap->target)},
             .random = (uint64_t)session->start_ns,
             .hit_rate = MOST_HITS_PER_SECOND / RTSSI_MAX_WATCHPOINTS};
    rtss_status status = watch_in_turns(&j, error);
    rtssi_watchpoints_release(&j.watch);
    if (status == RTSS_OK)
        status = fill(&j, table, error);
    rtssi_index_release(&j.worths);
    free(j.nursery.runs);
    return status;
}
