/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/profile/cpu.h"

#include "runtimes/ghc/code/frames.h"
#include "runtimes/ghc/profile/sample.h"
#include "table/table.h"
#include "target/live.h"
#include "target/sampler.h"

/* Code can be named only while the process lives, so the first samples are collected early. */
#define FIRST_WAIT_NS (5 * RTSSI_MS)
#define LONGEST_WAIT_NS (100 * RTSSI_MS)

_Static_assert(sizeof(rtssi_ghc_sample) <= RTSSI_MAX_SAMPLE_SIZE, "a sample must fit");

typedef struct job {
    rtssi_ghc_session *session;
    rtssi_ghc_copier copier;
} job;

static size_t copy_sample(const rtssi_stopped_thread *thread, void *sample, void *context)
{
    return rtssi_ghc_copy_sample(&((job *)context)->copier, thread, sample);
}

static uint32_t named(rtssi_ghc_session *s, const char *text)
{
    return rtssi_texts_add(&s->profile.texts, text);
}

/* The Haskell code that has called C: an address in it that is no info pointer. 0 if none has. */
static uint32_t find_caller(rtssi_ghc_session *s, const rtssi_ghc_sample *sample)
{
    for (size_t i = 0; i < sample->call_count; i++) {
        rtssi_ghc_frame frame = rtssi_ghc_frame_at(s, sample->calls[i]);
        bool is_unfounded = frame.is_guessed && !sample->lengths[0];
        if (frame.is_haskell && !is_unfounded &&
            !rtssi_ghc_info_at(&s->heap->infos, sample->calls[i]))
            return frame.text;
    }
    return 0;
}

/* The runtime's own frames are left out. False if the stack's end was not reached. */
static bool push_callers(rtssi_ghc_session *s, const rtssi_ghc_sample *sample,
                         rtssi_profile_stack *stack)
{
    rtssi_ghc_memory memory = rtssi_ghc_cached_memory(s->heap);
    const uint64_t *end = sample->words;
    uint64_t last = 0;
    for (size_t i = 0; i < RTSSI_GHC_SAMPLED_CHUNKS; i++) {
        const uint64_t *top = end;
        end += sample->lengths[i];
        const uint64_t *at = rtssi_ghc_first_frame(&memory, top, end);
        if (at == end)
            break;
        for (uint64_t size; at < end && (size = rtssi_ghc_frame_size(&memory, at, end));
             at += size) {
            rtssi_ghc_frame frame = rtssi_ghc_frame_at(s, last = *at);
            rtssi_profile_push(stack, frame.is_haskell ? frame.text : 0);
        }
    }
    const rtssi_ghc_info *info = rtssi_ghc_info_at(&s->heap->infos, last);
    return info && info->type == GHC_STOP_FRAME;
}

static void take_sample(const void *copy, void *context)
{
    job *j = context;
    rtssi_ghc_session *s = j->session;
    const rtssi_ghc_sample *sample = copy;
    rtssi_ghc_frame innermost = rtssi_ghc_frame_at(s, sample->instruction);
    /* Without symbols, some of the runtime's own code is taken for that of the last module. */
    bool is_in_runtime = sample->has_capability && !sample->lengths[0];
    innermost.is_haskell &= !(is_in_runtime && sample->is_collecting);
    if (innermost.is_haskell)
        rtssi_ghc_copier_note_haskell(&j->copier, sample->instruction);
    uint32_t caller = innermost.is_haskell || is_in_runtime ? 0 : find_caller(s, sample);
    rtssi_profile_stack stack = {.depth = 0};
    if (innermost.is_haskell || caller || sample->lengths[0]) {
        rtssi_profile_push(&stack, innermost.text);
        rtssi_profile_push(&stack, caller);
        stack.is_cut |= !push_callers(s, sample, &stack);
    } else {
        rtssi_profile_push(&stack, !sample->has_capability ? innermost.text
                                   : sample->is_collecting ? named(s, "[GC]")
                                                           : named(s, "[scheduler]"));
    }
    rtssi_profile_add(&s->profile, &stack, 1, 1);
}

rtss_status rtssi_ghc_profile_cpu(rtssi_ghc_session *s, rtss_table *table, rtss_error *error)
{
    job j = {.session = s, .copier = {.program = s->heap->program}};
    rtssi_sampler sampler = {.process = rtssi_target_process(s->heap->target),
                             .copy = copy_sample,
                             .context = &j,
                             .span_ns = s->span_ns};
    rtssi_ghc_copier_update(&j.copier);
    rtss_status status = rtssi_sampler_begin(&sampler, error);
    for (int64_t wait_ns = FIRST_WAIT_NS; status == RTSS_OK && rtssi_ghc_session_wait(s, wait_ns);
         wait_ns = RTSSI_MIN(wait_ns + FIRST_WAIT_NS, LONGEST_WAIT_NS)) {
        rtssi_ghc_copier_update(&j.copier);
        rtssi_cache_clear(&s->heap->cache);
        status = rtssi_sampler_collect(&sampler, take_sample, error);
    }
    /* The last samples of a process that has ended may be of the program that it became. */
    rtssi_sampler_end(&sampler, status == RTSS_OK && !s->has_ended ? take_sample : NULL);
    if (status != RTSS_OK)
        return status;
    if (sampler.refusal && !s->has_ended)
        return rtssi_thread_explain(sampler.process, sampler.refused_thread, sampler.refusal,
                                    error);
    rtssi_table_set(table, "cpu_ns", (uint64_t)sampler.cpu_ns);
    rtssi_table_set(table, "paused_ns", (uint64_t)sampler.paused_ns);
    if (s->profile.samples == 0)
        rtssi_table_note(table, "No thread was running at any look. `rtsstats stacks` shows what "
                                "the threads wait for.");
    return rtssi_ghc_session_fill(s, NULL, table, error);
}
