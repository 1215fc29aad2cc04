/* SPDX-License-Identifier: BSD-3-Clause */
/* The algorithm is Lengauer and Tarjan's, in its simple form, which takes O(m log n) time. */
#include "core/graph.h"

#include <stdlib.h>

#include "core/array.h"

#define NONE UINT32_MAX

bool rtssi_graph_add_node(rtssi_graph *graph, rtssi_node node)
{
    if (graph->node_count >= NONE - 1 ||
        !RTSSI_RESERVE(graph->nodes, graph->node_capacity, graph->node_count + 1))
        return false;
    graph->nodes[graph->node_count++] = node;
    return true;
}

bool rtssi_graph_add_edge(rtssi_graph *graph, uint32_t from, uint32_t to)
{
    if (graph->edge_count >= NONE - 1 ||
        !RTSSI_RESERVE(graph->edges, graph->edge_capacity, graph->edge_count + 1))
        return false;
    graph->edges[graph->edge_count++] = (rtssi_edge){from, to};
    return true;
}

void rtssi_graph_release(rtssi_graph *graph)
{
    free(graph->nodes);
    free(graph->edges);
    *graph = (rtssi_graph){0};
}

typedef struct state {
    uint32_t semi;     /* Its semidominator. */
    uint32_t ancestor; /* In the forest of the nodes that are done, whose paths get shortened. */
    uint32_t best;     /* The node with the lowest semidominator on the way to that ancestor. */
    uint32_t bucket;   /* The first of the nodes whose semidominator it is. */
    uint32_t edge;     /* The first edge to it. The `to` of each edge is then the next. */
} state;

/* The best node on the way up from `node` through those that are done, which start at `first_done`.
 */
static uint32_t best_above(state *states, uint32_t node, uint32_t first_done)
{
    if (node < first_done)
        return node;
    /* The links are reversed on the way up, so that a path of millions needs no stack. */
    uint32_t below = NONE;
    uint32_t at = node;
    while (states[at].ancestor >= first_done) {
        uint32_t above = states[at].ancestor;
        states[at].ancestor = below;
        below = at;
        at = above;
    }
    while (below != NONE) {
        state *lower = &states[below];
        uint32_t next = lower->ancestor;
        if (states[states[at].best].semi < states[lower->best].semi)
            lower->best = states[at].best;
        lower->ancestor = states[at].ancestor;
        at = below;
        below = next;
    }
    return states[node].best;
}

/* While a node waits in a bucket, its place in `dominators` links it to the next. */
static void empty_bucket(state *states, uint32_t owner, uint32_t first_done, uint32_t *dominators)
{
    for (uint32_t node = states[owner].bucket, next; node != NONE; node = next) {
        next = dominators[node];
        uint32_t best = best_above(states, node, first_done);
        dominators[node] = states[best].semi < states[node].semi ? best : owner;
    }
    states[owner].bucket = NONE;
}

static void find_dominators(rtssi_graph *graph, state *states, uint32_t *dominators)
{
    uint32_t count = (uint32_t)graph->node_count;
    for (uint32_t node = 0; node < count; node++)
        states[node] = (state){node, graph->nodes[node].parent, node, NONE, NONE};
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        state *to = &states[graph->edges[i].to];
        graph->edges[i].to = to->edge;
        to->edge = i;
    }
    for (uint32_t node = count - 1; node > 0; node--) {
        uint32_t parent = graph->nodes[node].parent;
        uint32_t semi = parent;
        for (uint32_t i = states[node].edge; i != NONE; i = graph->edges[i].to) {
            uint32_t other = states[best_above(states, graph->edges[i].from, node + 1)].semi;
            semi = other < semi ? other : semi;
        }
        states[node].semi = semi;
        dominators[node] = states[semi].bucket;
        states[semi].bucket = node;
        empty_bucket(states, parent, node, dominators);
    }
    dominators[0] = 0;
    for (uint32_t node = 1; node < count; node++)
        if (dominators[node] != states[node].semi)
            dominators[node] = dominators[dominators[node]];
}

uint32_t *rtssi_graph_dominators(rtssi_graph *graph)
{
    state *states = calloc(graph->node_count + 1, sizeof *states);
    uint32_t *dominators = states ? calloc(graph->node_count + 1, sizeof *dominators) : NULL;
    if (dominators && graph->node_count > 0)
        find_dominators(graph, states, dominators);
    free(states);
    free(graph->edges);
    graph->edges = NULL;
    graph->edge_count = graph->edge_capacity = 0;
    return dominators;
}
