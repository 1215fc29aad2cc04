/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/profile/sample.h"

#include "runtimes/ghc/threads/running.h"

/* Haskell code keeps this much of the C stack to itself, so the scheduler's frames lie beyond. */
#define C_STACK_WORDS 2048
#define LINE_SIZE 64
#define LIMIT_OFFSET (UINT64_C(8) * (GHC_STACK_HEADER + GHC_RESERVED_STACK_WORDS))

void rtssi_ghc_copier_update(rtssi_ghc_copier *c)
{
    const rtssi_ghc_capabilities *all = &c->program->capabilities;
    for (; c->capability_count < all->count; c->capability_count++)
        c->capabilities[c->capability_count] = all->addresses[c->capability_count];
}

void rtssi_ghc_copier_note_haskell(rtssi_ghc_copier *c, uint64_t instruction)
{
    c->haskell[instruction / LINE_SIZE % RTSSI_GHC_KNOWN_LINES] = instruction / LINE_SIZE;
}

static uint64_t follow(const rtssi_stopped_thread *thread, uint64_t address)
{
    uint64_t word;
    return rtssi_thread_read(thread, address, &word, 1) == 1 ? word : 0;
}

static bool is_code(const rtssi_ghc_copier *c, uint64_t address)
{
    const rtssi_region *region = rtssi_map_region_at(rtssi_target_map(c->program->target), address);
    return region && region->executable;
}

typedef struct chunk {
    uint64_t header[GHC_STACK_HEADER];
    rtssi_ghc_chunk bounds;
} chunk;

static bool read_chunk(const rtssi_ghc_copier *c, const rtssi_stopped_thread *thread,
                       uint64_t address, chunk *into)
{
    if (address % 8 != 0 ||
        rtssi_thread_read(thread, address, into->header, GHC_STACK_HEADER) != GHC_STACK_HEADER)
        return false;
    into->bounds = rtssi_ghc_chunk_at(address, (uint32_t)into->header[GHC_STACK_SIZE]);
    uint64_t saved = into->header[GHC_STACK_POINTER];
    return is_code(c, into->header[0]) && saved >= into->bounds.start && saved <= into->bounds.end;
}

static size_t copy_words(const rtssi_stopped_thread *thread, const chunk *from, uint64_t pointer,
                         uint64_t *words, size_t room)
{
    uint64_t count = (from->bounds.end - pointer) / 8;
    bool fits = pointer >= from->bounds.start && pointer < from->bounds.end && count <= room;
    return fits && rtssi_thread_read(thread, pointer, words, (size_t)count) == count ? (size_t)count
                                                                                     : 0;
}

/* A chunk that is not the last ends with the address of the next. */
static void copy_stack(const rtssi_ghc_copier *c, const rtssi_stopped_thread *thread,
                       const chunk *top, uint64_t pointer, rtssi_ghc_sample *s)
{
    chunk now = *top;
    for (size_t i = 0, used = 0; i < RTSSI_GHC_SAMPLED_CHUNKS; i++) {
        s->lengths[i] =
            copy_words(thread, &now, pointer, s->words + used, RTSSI_GHC_SAMPLED_WORDS - used);
        used += s->lengths[i];
        if (s->lengths[i] == 0 || is_code(c, s->words[used - 1]) ||
            !read_chunk(c, thread, s->words[used - 1], &now) || now.header[0] != top->header[0])
            return;
        pointer = now.header[GHC_STACK_POINTER];
    }
}

/* The first capability that one of the words leads to, or 0. */
static uint64_t find_capability(const rtssi_ghc_copier *c, const uint64_t *words, size_t count)
{
    uint32_t known = c->capability_count;
    for (size_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < known; j++)
            if (words[i] == c->capabilities[j] ||
                words[i] == c->capabilities[j] + GHC_CAP_REGISTERS)
                return c->capabilities[j];
    return 0;
}

/* A GC is counted in its generation before it frees old blocks, and in `gcs` at its very end. */
static bool is_collecting(const rtssi_ghc_program *program, const rtssi_stopped_thread *thread)
{
    const rtssi_ghc_generations *generations = &program->generations;
    union {
        rtssi_ghc_generations_copy copy;
        uint64_t words[sizeof(rtssi_ghc_generations_copy) / 8];
    } raw;
    size_t count = (size_t)generations->count * generations->size / 8;
    return rtssi_thread_read(thread, generations->address, raw.words, count) == count &&
           (rtssi_ghc_is_collecting(generations, &raw.copy) ||
            rtssi_ghc_count_collections(generations, &raw.copy) ==
                (uint32_t)follow(thread, program->stats_address) + 1);
}

/* C code may have moved the registers of the Haskell code that called it to its stack. */
static void copy_from_c(const rtssi_ghc_copier *c, const rtssi_stopped_thread *thread,
                        rtssi_ghc_sample *s)
{
    const rtssi_registers *r = &thread->registers;
    uint64_t words[C_STACK_WORDS];
    size_t count = rtssi_thread_read(thread, rtssi_stack_pointer(r), words, C_STACK_WORDS);
    s->is_collecting = is_collecting(c->program, thread);
    if (is_code(c, rtssi_link_register(r)))
        s->calls[s->call_count++] = rtssi_link_register(r);
    for (size_t i = 0; i < count && s->call_count < RTSSI_GHC_SAMPLED_CALLS; i++)
        if (is_code(c, words[i]))
            s->calls[s->call_count++] = words[i];

    uint64_t capability = find_capability(c, r->words, r->count);
    capability = capability ? capability : find_capability(c, words, count);
    s->has_capability = capability != 0;
    uint64_t tso =
        capability && !s->lengths[0] ? follow(thread, capability + GHC_CAP_CURRENT_TSO) : 0;
    chunk top;
    if (tso && read_chunk(c, thread, follow(thread, tso + UINT64_C(8) * GHC_TSO_STACK), &top))
        copy_stack(c, thread, &top, rtssi_ghc_find_stack_pointer(&top.bounds, r, words, count), s);
}

size_t rtssi_ghc_copy_sample(const rtssi_ghc_copier *c, const rtssi_stopped_thread *thread,
                             rtssi_ghc_sample *s)
{
    const rtssi_registers *r = &thread->registers;
    memset(s, 0, offsetof(rtssi_ghc_sample, words));
    s->instruction = rtssi_instruction_pointer(r);
    chunk top;
    if (read_chunk(c, thread, GHC_SP_LIMIT(r) - LIMIT_OFFSET, &top))
        copy_stack(c, thread, &top, GHC_SP(r), s);
    /* C code need not have changed those registers, and only its name will tell. */
    uint64_t line = s->instruction / LINE_SIZE;
    if (c->haskell[line % RTSSI_GHC_KNOWN_LINES] != line)
        copy_from_c(c, thread, s);
    size_t size = offsetof(rtssi_ghc_sample, words);
    for (size_t i = 0; i < RTSSI_GHC_SAMPLED_CHUNKS; i++)
        size += s->lengths[i] * sizeof *s->words;
    return size;
}
