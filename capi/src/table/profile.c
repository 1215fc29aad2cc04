/* SPDX-License-Identifier: BSD-3-Clause */
#include "table/profile.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/array.h"
#include "table/table.h"

#define LONGEST_CYCLE 12
#define NODE_COST 96 /* With its slots in the index. */
#define ROW_COST 128
#define CUT_FRAME "[more frames]"

typedef struct rtssi_profile_node {
    uint32_t frame, callee; /* The callee is a place among the nodes, or RTSSI_NO_PLACE. */
    uint64_t samples;
    double weight;
} node;

void rtssi_profile_push(rtssi_profile_stack *s, uint32_t frame)
{
    s->is_cut |= frame && s->depth == RTSSI_MAX_PROFILE_DEPTH;
    if (!frame || s->is_cut)
        return;
    s->frames[s->depth++] = frame;
    const uint32_t *end = s->frames + s->depth;
    for (size_t length = 1; length <= LONGEST_CYCLE && 2 * length <= s->depth; length++) {
        if (memcmp(end - length, end - 2 * length, length * sizeof *end) == 0) {
            s->depth -= length;
            return;
        }
    }
}

static uint64_t key_of(uint32_t callee, uint32_t frame)
{
    return (uint64_t)callee << 32 | frame;
}

/* RTSSI_NO_PLACE if memory ran out. */
static uint32_t node_for(rtssi_profile *p, uint32_t callee, uint32_t frame)
{
    uint32_t place = rtssi_index_find(&p->index, key_of(callee, frame));
    if (place != RTSSI_NO_PLACE)
        return place;
    if (!RTSSI_RESERVE(p->nodes, p->capacity, p->count + 1) ||
        !rtssi_index_add(&p->index, key_of(callee, frame), (uint32_t)p->count)) {
        p->texts.lacks_memory = true;
        return RTSSI_NO_PLACE;
    }
    p->room -= NODE_COST;
    p->nodes[p->count] = (node){.frame = frame, .callee = callee};
    return (uint32_t)p->count++;
}

static bool is_row(const node *n)
{
    return n->weight > 0;
}

/* Without room, a stack is cut to the longest that has been cut before, or to one frame. */
static uint32_t find_without_room(rtssi_profile *p, const rtssi_profile_stack *stack, uint32_t cut)
{
    uint32_t at = node_for(p, RTSSI_NO_PLACE, stack->frames[0]);
    uint32_t best = stack->depth > 1 ? node_for(p, at, cut) : at;
    for (size_t i = 1; i < stack->depth; i++) {
        at = rtssi_index_find(&p->index, key_of(at, stack->frames[i]));
        if (at == RTSSI_NO_PLACE)
            break;
        uint32_t row = i + 1 == stack->depth && !stack->is_cut
                           ? at
                           : rtssi_index_find(&p->index, key_of(at, cut));
        best = row != RTSSI_NO_PLACE && is_row(&p->nodes[row]) ? row : best;
    }
    return best;
}

static uint32_t find_with_room(rtssi_profile *p, const rtssi_profile_stack *stack, uint32_t cut)
{
    uint32_t at = RTSSI_NO_PLACE;
    size_t length = ROW_COST;
    for (size_t i = 0; i < stack->depth; i++) {
        at = node_for(p, at, stack->frames[i]);
        length += strlen(rtssi_text_at(&p->texts, stack->frames[i])) + strlen(" < ");
    }
    at = stack->is_cut ? node_for(p, at, cut) : at;
    if (at != RTSSI_NO_PLACE && !is_row(&p->nodes[at]))
        p->room -= (int64_t)length;
    return at;
}

void rtssi_profile_add(rtssi_profile *p, const rtssi_profile_stack *stack, uint64_t samples,
                       double weight)
{
    uint32_t cut = rtssi_texts_add(&p->texts, CUT_FRAME);
    uint32_t at = p->room > 0 ? find_with_room(p, stack, cut) : find_without_room(p, stack, cut);
    if (p->texts.lacks_memory)
        return;
    p->nodes[at].samples += samples;
    p->nodes[at].weight += weight;
    p->samples += samples;
    p->weight += weight;
}

static void set_frames(rtssi_profile *p, const node *outermost, rtss_table *table)
{
    uint32_t frames[RTSSI_MAX_PROFILE_DEPTH + 1] = {outermost->frame};
    size_t depth = 1;
    for (uint32_t at = outermost->callee; at != RTSSI_NO_PLACE; at = p->nodes[at].callee)
        frames[depth++] = p->nodes[at].frame;
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    while (out && depth-- > 0)
        fprintf(out, "%s%s", rtssi_text_at(&p->texts, frames[depth]), depth ? " < " : "");
    if (out && fclose(out) == 0)
        rtssi_table_set_text(table, "frames", text);
    else
        p->texts.lacks_memory = true;
    free(text);
}

void rtssi_profile_fill(rtssi_profile *p, const uint64_t *bytes, rtss_table *table)
{
    rtssi_table_set(table, "total_samples", p->samples);
    for (size_t i = 0; i < p->count; i++) {
        const node *n = &p->nodes[i];
        if (!is_row(n))
            continue;
        rtssi_table_add_row(table);
        set_frames(p, n, table);
        rtssi_table_set(table, "samples", n->samples);
        rtssi_table_set_real(table, "share", n->weight / p->weight);
        if (bytes)
            rtssi_table_set(table, "bytes", (uint64_t)((double)*bytes * (n->weight / p->weight)));
    }
    rtssi_table_sort(table, bytes ? "bytes" : "samples");
    if (p->room <= 0)
        rtssi_table_note(table,
                         "There were too many different stacks to keep, so some end in "
                         "%s. The total share of their callers is too low.",
                         CUT_FRAME);
}

void rtssi_profile_release(rtssi_profile *p)
{
    rtssi_texts_release(&p->texts);
    rtssi_index_release(&p->index);
    free(p->nodes);
}
