/* SPDX-License-Identifier: BSD-3-Clause */
/* On seeded random graphs, the dominators equal those that removing each node in turn shows. */
#include <stdlib.h>

#include "check.h"
#include "core/graph.h"

#define MOST 48
#define GRAPHS 3000

static uint64_t seed = 1;
static bool has_edge[MOST][MOST]; /* Between nodes as the search numbers them. */

static uint32_t random_below(uint32_t limit)
{
    seed = seed * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(seed >> 33) % limit;
}

/* Act out a depth-first search: each step finds a new node, meets an old one, or goes back. */
static void make_graph(rtssi_graph *graph)
{
    uint32_t count = 2 + random_below(MOST - 1);
    uint32_t eagerness = 1 + random_below(6);
    memset(has_edge, 0, sizeof has_edge);
    CHECK(rtssi_graph_add_node(graph, (rtssi_node){0}));
    for (uint32_t at = 0; graph->node_count < count || at != 0;) {
        uint32_t choice = random_below(eagerness + 4);
        uint32_t known = (uint32_t)graph->node_count;
        if (choice < 2) {
            uint32_t old = random_below(known);
            has_edge[at][old] = true;
            CHECK(rtssi_graph_add_edge(graph, at, old));
        } else if (choice < 4 || known == count) {
            at = graph->nodes[at].parent;
        } else {
            has_edge[at][known] = true;
            CHECK(rtssi_graph_add_node(graph, (rtssi_node){.parent = at}));
            at = known;
        }
    }
}

static void reach_without(uint32_t removed, uint32_t count, bool *is_reached)
{
    uint32_t queue[MOST] = {0};
    memset(is_reached, 0, MOST);
    is_reached[0] = true;
    for (uint32_t next = 0, end = 1; next < end; next++)
        for (uint32_t to = 0; to < count; to++)
            if (has_edge[queue[next]][to] && to != removed && !is_reached[to]) {
                is_reached[to] = true;
                queue[end++] = to;
            }
}

int main(void)
{
    for (int i = 0; i < GRAPHS; i++) {
        rtssi_graph graph = {0};
        make_graph(&graph);
        uint32_t count = (uint32_t)graph.node_count;
        /* A node's dominators are its ancestors in the search, so the last of them is the nearest.
         */
        uint32_t expected[MOST] = {0};
        for (uint32_t removed = 1; removed < count; removed++) {
            bool is_reached[MOST];
            reach_without(removed, count, is_reached);
            for (uint32_t node = 1; node < count; node++)
                if (node != removed && !is_reached[node])
                    expected[node] = removed;
        }
        uint32_t *dominators = rtssi_graph_dominators(&graph);
        CHECK(dominators && memcmp(dominators, expected, count * sizeof *expected) == 0);
        free(dominators);
        rtssi_graph_release(&graph);
    }
    return 0;
}
